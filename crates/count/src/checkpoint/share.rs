//! The ways to divide a count: into shards, or into ranges of units.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::run::{Plan, Unit};
use crate::{Counter, Error};

/// The units that one checkpoint is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Share {
    /// All of them.
    #[default]
    Whole,
    /// Those of one shard.
    Shard(Shard),
    /// Those of one range.
    Range(UnitRange),
}

impl Share {
    /// The shard, if it is one.
    pub fn shard(self) -> Option<Shard> {
        if let Self::Shard(shard) = self { Some(shard) } else { None }
    }

    /// The range, if it is one.
    pub fn range(self) -> Option<UnitRange> {
        if let Self::Range(range) = self { Some(range) } else { None }
    }

    /// Its units, in ascending order. A range must lie within the plan.
    pub(super) fn units(self, plan: &dyn Plan) -> Vec<Unit> {
        match self {
            Self::Whole => (0..plan.units()).collect(),
            Self::Shard(Shard { index, shards }) => {
                let dealt = (0..).zip(plan.shards(shards));
                dealt.filter_map(|(unit, holder)| (holder + 1 == index).then_some(unit)).collect()
            }
            Self::Range(range) => range.units().collect(),
        }
    }

    /// The key and the value by which a file names it. The whole count needs none.
    pub(super) fn field(self) -> Option<(&'static str, String)> {
        let shard = self.shard().map(|shard| ("shard", shard.to_string()));
        shard.or(self.range().map(|range| ("range", range.to_string())))
    }

    /// The share that a file's fields name, if they name one.
    pub(super) fn of_fields<'a>(field: impl Fn(&'static str) -> Option<&'a str>) -> Option<Self> {
        let shard = field("shard").and_then(|text| text.parse().ok()).map(Self::Shard);
        shard.or(field("range").and_then(|text| text.parse().ok()).map(Self::Range))
    }
}

impl From<Shard> for Share {
    fn from(shard: Shard) -> Self {
        Self::Shard(shard)
    }
}

impl From<Option<Shard>> for Share {
    fn from(shard: Option<Shard>) -> Self {
        shard.map_or(Self::Whole, Self::Shard)
    }
}

impl From<UnitRange> for Share {
    fn from(range: UnitRange) -> Self {
        Self::Range(range)
    }
}

impl fmt::Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.field() {
            Some((key, value)) => write!(formatter, "{key} {value}"),
            None => formatter.write_str("the whole count"),
        }
    }
}

/// One of K fixed shares of a count's units, written `I/K` with I from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shard {
    shards: u32,
    index: u32,
}

impl Shard {
    /// The most shares that a count can be divided into.
    pub const MAX_SHARDS: u32 = 1_000_000;

    /// Share number `index`, from 1, of `shards`.
    ///
    /// # Errors
    ///
    /// Fails unless 1 ≤ `index` ≤ `shards` ≤ [`MAX_SHARDS`](Self::MAX_SHARDS).
    pub fn new(index: u32, shards: u32) -> Result<Self, Error> {
        let is_valid = (1..=shards).contains(&index) && shards <= Self::MAX_SHARDS;
        is_valid.then_some(Self { shards, index }).ok_or_else(malformed_shard)
    }

    /// Which share this is, from 1.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many shares there are.
    pub fn shards(self) -> u32 {
        self.shards
    }
}

fn malformed_shard() -> Error {
    Error::InvalidRequest(format!(
        "a shard is I/K, such as 3/16, with I from 1 to K and K at most {}",
        Shard::MAX_SHARDS
    ))
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number = |part: &str| part.trim().parse().map_err(|_| malformed_shard());
        let (index, shards) = text.split_once('/').ok_or_else(malformed_shard)?;
        Self::new(number(index)?, number(shards)?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.shards)
    }
}

/// Neighbouring units, written `A..B`. They are numbered from 0, and both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct UnitRange {
    pub(super) first: Unit,
    pub(super) last: Unit,
}

impl UnitRange {
    /// The units from `first` to `last`.
    ///
    /// # Errors
    ///
    /// Fails if `first` is above `last`.
    pub fn new(first: u32, last: u32) -> Result<Self, Error> {
        let backwards = || format!("the range runs backwards; write {last}..{first}");
        let range = (first <= last).then_some(Self { first, last });
        range.ok_or_else(|| Error::InvalidRequest(backwards()))
    }

    /// Its units.
    pub fn units(self) -> RangeInclusive<u32> {
        self.first..=self.last
    }

    pub(super) fn check_within(self, plan: &dyn Plan) -> Result<(), Error> {
        let units = match plan.units() {
            units if self.last < units => return Ok(()),
            0 => "no units".into(),
            units => format!("the units 0..{}", units - 1),
        };
        Err(Error::InvalidRequest(format!(
            "there is no unit {}: this count has {units}",
            self.last
        )))
    }
}

impl FromStr for UnitRange {
    type Err = Error;

    /// Also reads `A..=B`, and one number for a range of one unit.
    fn from_str(text: &str) -> Result<Self, Error> {
        let cause = "a range of units is A..B, such as 0..99, from 0 and with both ends included";
        let number =
            |part: &str| part.trim().parse().map_err(|_| Error::InvalidRequest(cause.into()));
        let (first, last) =
            text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
        Self::new(number(first)?, number(last)?)
    }
}

impl fmt::Display for UnitRange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}..{}", self.first, self.last)
    }
}

impl Counter {
    /// Cuts the count into this many ranges of about equal work, or into single units if it has fewer.
    /// The cuts follow the engine's estimates of time, so another release may choose others.
    ///
    /// # Errors
    ///
    /// As for [`check`](Self::check), and if `ranges` is 0.
    pub fn ranges(&self, ranges: u32) -> Result<Vec<UnitRange>, Error> {
        if ranges == 0 {
            return Err(Error::InvalidRequest("a count needs at least one range".into()));
        }
        Ok(equal_ranges(self.for_part().job()?.plan.as_ref(), ranges))
    }
}

/// The cost of all units. It is above 0, so that it can be divided by.
pub fn whole_cost(plan: &dyn Plan) -> f64 {
    (0..plan.units()).map(|unit| plan.cost(unit)).sum::<f64>().max(f64::MIN_POSITIVE)
}

fn equal_ranges(plan: &dyn Plan, ranges: u32) -> Vec<UnitRange> {
    let (units, mut next) = (plan.units(), 0);
    let mut cost_left = whole_cost(plan);
    let cut = |ranges_after: u32| {
        let (first, mut cost) = (next, plan.cost(next));
        let fair_cost = cost_left / f64::from(ranges_after + 1);
        next += 1;
        // A unit goes to the range that its middle falls in, but each later range must get one.
        while next < units - ranges_after
            && (ranges_after == 0 || cost + plan.cost(next) / 2.0 <= fair_cost)
        {
            cost += plan.cost(next);
            next += 1;
        }
        cost_left -= cost;
        UnitRange { first, last: next - 1 }
    };
    (0..ranges.min(units)).rev().map(cut).collect()
}
