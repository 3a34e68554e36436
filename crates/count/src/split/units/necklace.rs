//! The sweep's levels, whose lists have whole necklaces.
//!
//! Let n = 2m, and read the rows round a circle. Moving the cut between the last row and the first
//! turns a set of the m even or odd rows, and its *necklace* is all of its turns. The same goes for the
//! columns. A *block* is four necklaces: the heavier colour's rows u and columns x of the lanes, and
//! its rows v and columns y of the probes. Its sum is that of heavy · light over all their sets, with
//! the lanes on the even or on the odd rows, and on the even or on the odd columns.
//!
//! Sixteen symmetries carry blocks to blocks with the same sum: swapping lanes and probes, swapping
//! rows and columns, and reflecting either. Where the colours have as many queens, so does swapping
//! those. The first two let u be a necklace with the greatest key, and the others thin out the lists.
//! In a `Level`, the lists of r0, r1, c0 and c1 are those of u, v, x and y.

use std::ops::Range;

use queens_board::bits;

use super::level::{Symmetry, is_possible, subsets};
use super::{Level, Ranked, Set, WEIGHT_SCALE, bound};

/// The sets of this many places, read round a circle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Circle(pub u32);

/// Some of the ways to change a necklace, with bit i for way i. Bit 0 of a way reflects the necklace,
/// and bit 1 swaps the colours.
type Group = u8;
const TRIVIAL: Group = 0b0001;
const MIRROR: Group = 0b0011;
const MIRROR_AND_SWAP: Group = 0b1111;

/// The groups that can leave a necklace as it is, in the order of the keys. Necklaces with no symmetry
/// come last, so that they are u for nearly all the work, and share one list of v.
const STABILISERS: [Group; 5] = [MIRROR_AND_SWAP, MIRROR, 0b0101, 0b1001, TRIVIAL];

impl Circle {
    /// The set after the cut has moved on by one place.
    pub fn turn(self, set: Set) -> Set {
        set >> 1 | (set & 1) << (self.0 - 1)
    }

    /// The places that the other colour has.
    pub fn other(self, set: Set) -> Set {
        set ^ bits::first(self.0)
    }

    /// The set's necklace, from the set itself on.
    pub fn turns(self, set: Set) -> impl Iterator<Item = Set> + Clone {
        std::iter::successors(Some(set), move |&last| {
            Some(self.turn(last)).filter(|&next| next != set)
        })
    }

    /// The least set of each necklace that the group makes of this one.
    fn images(self, set: Set, group: Group) -> impl Iterator<Item = Set> {
        bits::ones(group).map(move |way| {
            let set = if way & 1 == 1 { bits::reversed(set, self.0) } else { set };
            self.turns(if way & 2 == 2 { self.other(set) } else { set }).fold(Set::MAX, Set::min)
        })
    }

    /// The part of the group that leaves the necklace of this least set as it is.
    fn stabiliser(self, set: Set, group: Group) -> Group {
        let ways = bits::ones(group).zip(self.images(set, group));
        ways.filter(|&(_, image)| image == set).map(|(way, _)| 1 << way).sum()
    }
}

/// What the lists of one of the sweep's levels stand for.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Necklaces {
    pub circle: Circle,
    /// For u, v, x and y: the list has one necklace of each family that this group makes.
    groups: [Group; 4],
    /// For v, x and y: how many sets the necklaces before each place have.
    sets_before: [Vec<u32>; 3],
}

impl Necklaces {
    /// What the values of `plain_levels` are too large by.
    pub const PLAIN_SCALE: u32 = 8;

    /// For each number of queens, a level for each stabiliser of u, and for y that are not and that
    /// are their own mirror image. What leaves u as it is thins out v, and what leaves y thins out x.
    pub(super) fn levels(n: u32) -> Vec<Level> {
        let (circle, mut levels) = (Circle(n / 2), Vec::new());
        for queens in (circle.0.div_ceil(2)..=circle.0).filter(|&it| is_possible(n, [it; 2])) {
            let group = if 2 * queens == circle.0 { MIRROR_AND_SWAP } else { MIRROR };
            let ranked = |set| {
                let stabiliser = circle.stabiliser(set, group);
                let rank = STABILISERS.iter().position(|&it| it == stabiliser).expect("a subgroup");
                let family = circle.images(set, group).fold(Set::MAX, Set::min);
                Ranked { key: (rank as u64) << 32 | u64::from(family), set }
            };
            let is_least = |set: Set, group| circle.images(set, group).all(|image| set <= image);
            let mut all = Vec::from_iter(
                subsets(circle.0, queens).filter(|&set| is_least(set, TRIVIAL)).map(ranked),
            );
            all.sort_unstable();

            for of_u in STABILISERS.into_iter().rev() {
                for of_y in [TRIVIAL, MIRROR] {
                    let groups = [group, of_u, of_y, MIRROR];
                    let [mut u, mut v, mut x, mut y] = groups.map(|group| {
                        Vec::from_iter(all.iter().copied().filter(|it| is_least(it.set, group)))
                    });
                    u.retain(|u| circle.stabiliser(u.set, group) == of_u);
                    y.retain(|y| circle.stabiliser(y.set, MIRROR) == of_y);
                    let Some(&greatest) = u.last() else { continue };
                    for list in [&mut v, &mut x, &mut y] {
                        list.retain(|it| it.key <= greatest.key);
                    }
                    if !y.is_empty() {
                        levels.push(Self::level(circle, groups, [u, v, x, y]));
                    }
                }
            }
        }
        levels
    }

    fn level(circle: Circle, groups: [Group; 4], [u, v, x, y]: [Vec<Ranked>; 4]) -> Level {
        let sets_before = [&v, &x, &y].map(|list| {
            let add = |sum: &mut u32, it: &Ranked| {
                *sum += circle.turns(it.set).count() as u32;
                Some(*sum)
            };
            [0].into_iter().chain(list.iter().scan(0, add)).collect()
        });
        let symmetry = Symmetry::Sweeping(Self { circle, groups, sets_before });
        Level {
            n: 2 * circle.0,
            black: [u[0].set.count_ones(); 2],
            rows: [u, v],
            columns: [x, y],
            symmetry,
        }
    }

    /// The level with only these necklaces of u, v, x and y.
    #[cfg(test)]
    pub fn part(&self, lists: [Vec<Ranked>; 4]) -> Level {
        Self::level(self.circle, self.groups, lists)
    }

    /// The most necklaces of v, and of y, in a unit. More make wider tiles, which are faster, but
    /// memory limits those where a set has many placements.
    pub(super) fn in_block(level: &Level) -> [usize; 2] {
        match (level.n, level.black[0]) {
            // Smaller, so that even a shard of so short a count has a few units to share its probes.
            (..=22, ..=6) => [11, 23],
            (n, ..=7) => [510 / n as usize; 2],
            // Smaller, to stay under a core-hour.
            (30, 8) => [9, 9],
            (30, 9) => [4, 5],
            (30, 10) => [2, 3],
            (30, _) => [1, 2],
            // Larger, to keep the units under a million.
            (32, 9) => [16, 16],
            (32, 10) => [8, 8],
            (32, 11..) => [4, 5],
            (_, 8) => [16, 16],
            (_, 9) => [8, 8],
            (_, 10) => [4, 5],
            _ => [2, 3],
        }
    }

    /// The cells of one u and of these ranges of v, x and y.
    pub(super) fn cells(&self, u: Ranked, ranges: [Range<usize>; 3]) -> u64 {
        let sets = ranges
            .iter()
            .zip(&self.sets_before)
            .map(|(range, before)| u64::from(before[range.end] - before[range.start]));
        4 * self.circle.turns(u.set).count() as u64 * sets.product::<u64>()
    }

    /// How many necklaces this one of u, v, x or y stands for. Those are `list` 0 to 3.
    pub fn family(&self, list: usize, necklace: Ranked) -> u32 {
        let group = self.groups[list];
        group.count_ones() / self.circle.stabiliser(necklace.set, group).count_ones()
    }

    /// A block's weight is this, times the `family` of each necklace. `ties` of v, x and y have u's key.
    pub fn weight(&self, ties: usize) -> u32 {
        4 * WEIGHT_SCALE / self.groups[0].count_ones() / (1 + ties as u32)
    }

    /// The same cells with black as the heavier colour and the lanes on the even rows and columns. A
    /// reflection takes them there from the odd ones. A plain level weighs only the ties, so necklaces
    /// with families of other sizes go to other levels.
    pub(super) fn plain_levels(
        &self,
        level: &Level,
        u: Ranked,
        ranges: &[Range<usize>; 3],
    ) -> Vec<(Level, u32)> {
        let (circle, n) = (self.circle, level.n);
        let sets = |necklaces: &[Ranked], parity, is_reflected| {
            let turns =
                necklaces.iter().flat_map(|it| circle.turns(it.set).map(|set| (it.key, set)));
            let plain = |(key, set)| Ranked {
                key: u64::from(key == u.key),
                set: if is_reflected { bits::reversed(set, circle.0) } else { set },
            };
            let mut sets = Vec::from_iter(turns.map(plain));
            sets.sort_by_key(|it| (it.key, bound::spread(n, parity, it.set)));
            sets
        };
        let [vs, xs, ys] = [0, 1, 2].map(|axis| {
            let list = Level::within(&level.lists()[axis][ranges[axis].clone()], u);
            let of_size = |size| {
                (
                    Vec::from_iter(
                        list.iter().copied().filter(|&it| self.family(1 + axis, it) == size),
                    ),
                    size,
                )
            };
            Vec::from_iter([1, 2, 4].map(of_size).into_iter().filter(|(list, _)| !list.is_empty()))
        });
        let (mut levels, of_u) = (Vec::new(), self.family(0, u) * 4 / self.groups[0].count_ones());
        for (v, of_v) in &vs {
            for ((x, of_x), (y, of_y)) in xs.iter().flat_map(|x| ys.iter().map(move |y| (x, y))) {
                for [rows, columns] in [[false, false], [false, true], [true, false], [true, true]]
                {
                    let (rows, columns) = (
                        [sets(&[u], 0, rows), sets(v, 1, rows)],
                        [sets(x, 0, columns), sets(y, 1, columns)],
                    );
                    let plain = Level {
                        n,
                        black: level.black,
                        rows,
                        columns,
                        symmetry: Symmetry::Permuting,
                    };
                    levels.push((plain, of_u * of_v * of_x * of_y));
                }
            }
        }
        levels
    }
}
