//! The cells that are counted together, and the kinds of join that they need.

use std::ops::Range;

use crate::split::colour::{Colour, Lattice};
use crate::split::units::{Level, Ranked};

/// The ranges are the same for every r0, so that tiles can share their probes. The tile's cells are
/// those in the ranges whose keys are not above r0's.
pub(super) struct Tile<'a> {
    pub level: &'a Level,
    /// The level's place in the grid.
    pub level_index: usize,
    pub r0: Ranked,
    /// r1, c0 and c1, which are *axes* 0 to 2.
    pub ranges: [Range<usize>; 3],
}

impl<'a> Tile<'a> {
    /// All in an axis's range.
    pub fn range(&self, axis: usize) -> &'a [Ranked] {
        &self.level.lists()[axis][self.ranges[axis].clone()]
    }

    /// Those of them that go with r0.
    pub fn sets(&self, axis: usize) -> &'a [Ranked] {
        Level::within(self.range(axis), self.r0)
    }

    pub fn cells(&self) -> u64 {
        self.level.cells(self.r0, &self.ranges)
    }
}

/// A kind of join. The split has one for each colour. The sweep joins only what has the first row and
/// the first column, and has four for each colour, by whether its lanes or its probes have those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Kind {
    /// 0 for black, whose lanes are c0, and 1 for white. To the sweep, black is the heavier colour.
    pub colour: usize,
    /// In the sweep: whether the lanes' rows, and their columns, are the odd ones.
    pub is_late: [bool; 2],
}

/// The four sets of a join.
#[derive(Clone, Copy)]
pub(super) enum Role {
    LaneRows,
    ProbeRows,
    LaneColumns,
    ProbeColumns,
}

impl Kind {
    /// Black's come first.
    pub fn all(level: &Level) -> Vec<Self> {
        let of_colour = if level.necklaces().is_some() { 4 } else { 1 };
        let kind = |index: usize| {
            let own = index % of_colour;
            Self { colour: index / of_colour, is_late: [own & 2 != 0, own & 1 != 0] }
        };
        (0..2 * of_colour).map(kind).collect()
    }

    pub fn lattices(self, level: &Level) -> Colour {
        if level.necklaces().is_none() {
            let [black, white] = Colour::both(level);
            return if self.colour == 0 { black } else { white };
        }
        let [row, column] = self.is_late.map(usize::from);
        let lattice = |row, column| Lattice::new(level.n, self.queens(level), row, column);
        Colour { lanes: lattice(row, column), probes: lattice(1 - row, 1 - column) }
    }

    /// The axis of a tile from which a role's sets come. The lanes' rows are r0.
    pub fn axis(self, role: Role) -> usize {
        match role {
            Role::LaneRows | Role::ProbeRows => 0,
            Role::LaneColumns => 1 + self.colour,
            Role::ProbeColumns => 2 - self.colour,
        }
    }

    /// The sets that some of a level's list give a role, in their order, and with their keys.
    pub fn sets(self, level: &Level, role: Role, list: &[Ranked]) -> Vec<Ranked> {
        let Some(circle) = level.necklaces().map(|it| it.circle) else { return list.to_vec() };
        let own = |set| if self.colour == 0 { set } else { circle.other(set) };
        let turns =
            list.iter().flat_map(|it| circle.turns(own(it.set)).map(|set| Ranked { set, ..*it }));
        turns.filter(|it| !self.leads(role) || it.set & 1 == 1).collect()
    }

    /// The most sets that one of a level's list gives a role.
    pub fn sets_each(self, level: &Level, role: Role) -> usize {
        match level.necklaces() {
            None => 1,
            Some(_) if self.leads(role) => self.queens(level) as usize,
            Some(necklaces) => necklaces.circle.0 as usize,
        }
    }

    /// Whether the role has the first row or column.
    fn leads(self, role: Role) -> bool {
        match role {
            Role::LaneRows => !self.is_late[0],
            Role::ProbeRows => self.is_late[0],
            Role::LaneColumns => !self.is_late[1],
            Role::ProbeColumns => self.is_late[1],
        }
    }

    /// Those on each lattice, in the sweep.
    fn queens(self, level: &Level) -> u32 {
        if self.colour == 0 { level.black[0] } else { level.n / 2 - level.black[0] }
    }
}
