//! How far the files have come with each share of a count.

use std::collections::BTreeMap;

use super::Shard;
use super::ledger::{Ledger, Source};
use crate::run::Plan;

/// The units of one shard, or of the whole.
#[derive(Clone, Copy, Default)]
pub struct Share<'a> {
    pub shard: Option<Shard>,
    pub units: usize,
    /// Those that no file has, and their cost.
    pub units_left: usize,
    pub cost_left: f64,
    pub cost: f64,
    /// Of the files that are for this share.
    pub fullest_file: Option<&'a Source>,
}

/// The shares that have any units, by their index, when the count is cut into some number of them.
pub type Division<'a> = BTreeMap<Option<u32>, Share<'a>>;

/// The division for each number of shards that a file has.
pub fn divisions<'a>(plan: &dyn Plan, ledger: &'a Ledger) -> BTreeMap<Option<u32>, Division<'a>> {
    let mut divisions = BTreeMap::new();
    for source in ledger.sources() {
        let shards = source.shard.map(Shard::shards);
        let division = divisions.entry(shards).or_insert_with(|| divide(plan, ledger, shards));
        if let Some(share) = division.get_mut(&source.shard.map(Shard::index))
            && share.fullest_file.is_none_or(|fullest| fullest.records < source.records)
        {
            share.fullest_file = Some(source);
        }
    }
    divisions
}

fn divide<'a>(plan: &dyn Plan, ledger: &Ledger, shards: Option<u32>) -> Division<'a> {
    let mut division = Division::new();
    for (unit, shard) in Shard::of_units(plan, shards) {
        let (share, cost) = (division.entry(shard.map(Shard::index)).or_default(), plan.cost(unit));
        share.shard = shard;
        share.units += 1;
        share.cost += cost;
        if ledger.value(unit).is_none() {
            share.units_left += 1;
            share.cost_left += cost;
        }
    }
    division
}

/// The shares that lack a unit, of the division whose runs would have the fewest units to count.
pub fn unfinished<'a>(divisions: &BTreeMap<Option<u32>, Division<'a>>) -> Vec<Share<'a>> {
    let to_count = |share: &Share| {
        share.units.saturating_sub(share.fullest_file.map_or(0, |file| file.records))
    };
    let choices = divisions.values().map(|division| {
        division.values().filter(|share| share.units_left > 0).copied().collect::<Vec<_>>()
    });
    choices.min_by_key(|shares| shares.iter().map(to_count).sum::<usize>()).unwrap_or_default()
}
