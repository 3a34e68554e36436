//! Sorts probes into the groups of the filter.

use std::ops::Range;

use super::arrays::Placements;
use crate::simd::{BitRoutine, Bits};
use crate::split::filter::Group;

/// Probes by group. Within a group they keep their order.
pub(super) struct Sorted {
    pub probes: Placements,
    pub groups: Vec<Range<u32>>,
}

/// Each group takes its probes from its parent, so the probes go down the tree a vector at a time.
pub(super) struct Sort<'a> {
    pub groups: &'a [Group],
    /// The first has the probes, and the others are scratch space. All are left empty.
    pub by_depth: &'a mut Vec<Placements>,
}

impl BitRoutine for Sort<'_> {
    type Output = Sorted;

    #[inline(always)]
    fn run<B: Bits>(self, simd: B) -> Sorted {
        let Self { groups, by_depth } = self;
        let probes = Placements::with_room(by_depth[0].len());
        let mut sorted = Sorted { probes, groups: vec![0..0; groups.len()] };
        // The group at each depth that may still lose probes to a child.
        let mut open = vec![0];
        for index in 1..=groups.len() {
            let depth = groups.get(index).map_or(0, |group| group.depth);
            for (closed, own) in open.drain(depth..).zip(&mut by_depth[depth..]) {
                let start = sorted.probes.len() as u32;
                sorted.probes.extend(simd, own, 0..own.len());
                sorted.groups[closed] = start..sorted.probes.len() as u32;
                own.truncate(0);
            }
            if let Some(group) = groups.get(index) {
                by_depth.resize_with(by_depth.len().max(depth + 1), Placements::default);
                let (ancestors, own) = by_depth.split_at_mut(depth);
                own[0].take_from(simd, &mut ancestors[depth - 1], group.diagonal);
                open.push(index);
            }
        }
        sorted
    }
}
