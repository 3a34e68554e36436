//! The pigeonhole principle, which a search takes factorial time to discover.

use super::lines::Lines;
use super::state::State;

/// Whether some k rows, or k columns, have their open squares on fewer than k lines of another
/// direction.
pub(super) fn has_too_few_lines(lines: &Lines, state: &State) -> bool {
    [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3)].into_iter().any(|(from, to)| {
        let mut matching = Matching {
            lines,
            state,
            to,
            partners: vec![None; lines.line_count()],
            tried_for: vec![None; lines.line_count()],
        };
        let wanted = &lines.directions()[from];
        let mut unfilled = state.unfilled().filter(|(line, _)| wanted.contains(line));
        !unfilled.all(|(line, _)| matching.add(line, line))
    })
}

/// Pairs lines with lines of the direction `to` that they cross on an open square, by Kuhn's method.
struct Matching<'a> {
    lines: &'a Lines,
    state: &'a State<'a>,
    to: usize,
    partners: Vec<Option<usize>>,
    tried_for: Vec<Option<usize>>,
}

impl Matching<'_> {
    /// Finds `line` a partner, and others a new one if need be, to make room for `newcomer`.
    fn add(&mut self, line: usize, newcomer: usize) -> bool {
        let Self { lines, state, to, .. } = *self;
        let mut crossing = state.open_on(line).map(|spot| lines.through(spot)[to]);
        let free = crossing.clone().find(|&other| self.partners[other].is_none());
        let found = free.or_else(|| {
            crossing.find(|&other| {
                self.tried_for[other].replace(newcomer) != Some(newcomer)
                    && self.partners[other].is_some_and(|partner| self.add(partner, newcomer))
            })
        });
        found.map(|other| self.partners[other] = Some(line)).is_some()
    }
}
