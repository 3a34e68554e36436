//! Counts a tile of necklaces, and joins each half-board of it once.
//!
//! A colour's count stays the same when its rows or its columns slide along the board. So when the cut
//! of the rows' circle moves on by one row, only the colour that has that row needs a new table:
//!
//! ```text
//! for each cut of the rows, last to first:
//!     for each v, join the colour that has the first row, for the columns that have the first column
//!     add up heavy · light over every cut of the columns
//! ```
//!
//! A *chain* is one set of v, which turns with u. The two colours' *living* counts have all the chains
//! side by side in each cell. So a cut of the columns is a pair of cells, and its products are a few vectors.

use std::time::Instant;

use super::piece::Others;
use super::table::Table;
use super::tile::{Kind, Role, Tile};
use super::transpose::{gather_bytes, line_of_byte};
use super::workspace::{Extent, Joiner, Order, Seconds, Stock};
use super::{CLASSES, blocks};
use crate::Error;
use crate::simd::{BitRoutine, Bits, Line};
use crate::split::units::{Circle, Necklaces, Ranked, Set, bound};

/// The chains in one cell: as many as one transposition of a table gives.
const CHAINS: usize = CLASSES;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Cell([u16; CHAINS]);

const EMPTY: Cell = Cell([0; _]);

/// One colour's counts at the cut of the rows in hand.
#[derive(Default)]
pub(super) struct Living {
    /// The counts' digits, the lowest first: for each `CHAINS` chains, all the cells. A second digit is
    /// added when a count needs one, which no board does below n = 30, so that none can wrap.
    digits: Vec<Vec<Cell>>,
    /// No digit is greater.
    greatest: u16,
}

impl Living {
    /// What both colours take for so many sets of v, x and y.
    pub fn bytes([v, x, y]: [usize; 3]) -> usize {
        // Each cut of the columns is the first of a cell, and has an entry in the list of cuts.
        2 * x * y * (v.div_ceil(CHAINS) * size_of::<Cell>() + size_of::<[u32; 2]>())
    }

    /// What the cells held stays, since each chain is renewed before it is read.
    fn reset(&mut self, cells: usize) {
        self.digits.resize_with(1, Vec::new);
        let lowest = &mut self.digits[0];
        lowest.reserve_exact(cells.saturating_sub(lowest.len()));
        lowest.resize(cells.max(lowest.len()), EMPTY);
        self.greatest = u8::MAX.into();
    }
}

/// One thread's memory for the sweep.
pub(super) struct Sweeper {
    living: [Living; 2],
    digit_bits: u32,
    columns: Columns,
}

impl Sweeper {
    pub fn new(digit_bits: u32) -> Self {
        Self { living: Default::default(), digit_bits, columns: Columns::default() }
    }

    /// The weighted sum of the tile's blocks, and the time that it took.
    pub fn count(
        &mut self,
        necklaces: &Necklaces,
        order: Order,
        extent: Extent,
        joiner: &mut Joiner,
        table: &mut Table,
    ) -> Result<(u128, Seconds), Error> {
        let (start, tile, circle) = (Instant::now(), order.tile, necklaces.circle);
        let turns = |&v: &Ranked| circle.turns(v.set).map(move |set| (v, set));
        let (of_chains, mut chains): (Vec<Ranked>, Vec<Set>) =
            tile.sets(0).iter().flat_map(turns).unzip();
        self.columns.lay_out(necklaces, tile);
        for (living, cells) in self.living.iter_mut().zip(self.columns.cells) {
            living.reset(cells * chains.len().div_ceil(CHAINS));
        }
        let mut seconds = Seconds { own: start.elapsed().as_secs_f64(), ..Seconds::default() };
        let mut rows = Rows { circle, u: tile.r0, chains: &mut chains, is_late: false };
        let cuts = 2 * circle.turns(tile.r0.set).count();
        if let Extent::Trial(random) = extent {
            self.try_one_kind(random, order, rows, joiner, table, &mut seconds)?;
            let start = Instant::now();
            self.products(joiner, &mut vec![[0; 3]; chains.len()]);
            seconds.own += cuts as f64 * start.elapsed().as_secs_f64();
            return Ok((0, seconds));
        }

        let stocks = joiner.stocks(order, order.recipe.joins.iter(), Others::Wait, &mut seconds)?;
        let (start, mut sums) = (Instant::now(), vec![[0; 3]; of_chains.len()]);
        for cut in 0..cuts {
            // The first cut needs both colours.
            let is_wanted = |stock: &&Stock| {
                let kind = stock.source.joining.kind;
                kind.is_late[0] == rows.is_late
                    && (cut == 0 || rows.is_late || rows.own_u(kind).set & 1 == 1)
            };
            let wanted = Vec::from_iter(stocks.iter().filter(is_wanted));
            let share = 1.0 / (cuts * wanted.len()) as f64;
            for stock in wanted {
                self.renew(order, stock, &rows, extent.part(share), joiner, table)?;
            }
            self.products(joiner, &mut sums);
            rows.move_back();
        }
        seconds.own += start.elapsed().as_secs_f64();

        let weighted = |(sums, &v): (&[u128; 3], &Ranked)| {
            let by_ties = sums.iter().zip(usize::from(v.key == tile.r0.key)..);
            let sum: u128 =
                by_ties.map(|(sum, ties)| sum * u128::from(necklaces.weight(ties))).sum();
            sum * u128::from(necklaces.family(0, tile.r0) * necklaces.family(1, v))
        };
        Ok((sums.iter().zip(&of_chains).map(weighted).sum(), seconds))
    }

    /// Times each colour's join of one of the four kinds at a random cut, as if all were like it.
    fn try_one_kind(
        &mut self,
        random: u64,
        order: Order,
        mut rows: Rows,
        joiner: &mut Joiner,
        table: &mut Table,
        seconds: &mut Seconds,
    ) -> Result<(), Error> {
        let joins = order.recipe.joins.iter().skip(random as usize % 4).step_by(4);
        for stock in joiner.stocks(order, joins, Others::Wait, seconds)? {
            let (kind, tile) = (stock.source.joining.kind, order.tile);
            let us = kind.sets(tile.level, Role::LaneRows, &[tile.r0]);
            let own = us[(random / 4) as usize % us.len()].set;
            rows.u.set = if kind.colour == 0 { own } else { rows.circle.other(own) };
            // The first cut joins the light colour once more.
            let joins = us.len() + usize::from(kind.colour == 1 && !kind.is_late[0]);
            seconds.own += 4.0
                * joins as f64
                * self.renew(order, &stock, &rows, Extent::Trial(random), joiner, table)?;
        }
        seconds.pieces = seconds.pieces.map(|one_kind| 4.0 * one_kind);
        Ok(())
    }

    /// Makes one join, and puts its table into the living counts of the chains that it is for. Gives
    /// the seconds that this took, or after a trial would take.
    fn renew(
        &mut self,
        order: Order,
        stock: &Stock,
        rows: &Rows,
        extent: Extent,
        joiner: &mut Joiner,
        table: &mut Table,
    ) -> Result<f64, Error> {
        let kind = stock.source.joining.kind;
        let part = &self.columns.parts[kind.colour][usize::from(kind.is_late[1])];
        let seconds = joiner.fill(table, order, stock, (rows.own_u(kind), &part.lanes), extent)?;

        let start = Instant::now();
        let r1 = |&v: &Set| stock.source.r1s.iter().position(|it| it.set == rows.own(kind, v));
        let (living, cells) = (&mut self.living[kind.colour], self.columns.cells[kind.colour]);
        for (index, chains) in rows.chains.chunks(CHAINS).enumerate() {
            let r1s = std::array::from_fn(|chain| chains.get(chain).and_then(r1));
            let (first_cell, digit_bits) = (index * cells + part.first_cell, self.digit_bits);
            joiner.kernel.run_bits(Deal { table, r1s, part, living, first_cell, digit_bits });
        }
        Ok(seconds + start.elapsed().as_secs_f64())
    }

    /// Adds heavy · light, over every cut of the columns, to each chain's sums by the ties of x and y.
    fn products(&self, joiner: &Joiner, sums: &mut [[u128; 3]]) {
        let ([heavy, light], columns) = (&self.living, &self.columns);
        let in_32_bits = u32::MAX / (u32::from(heavy.greatest) * u32::from(light.greatest));
        for (one, heavy) in (0..).zip(&heavy.digits) {
            for (other, light) in (0..).zip(&light.digits) {
                for (index, sums) in sums.chunks_mut(CHAINS).enumerate() {
                    let cells =
                        [&heavy[index * columns.cells[0]..], &light[index * columns.cells[1]..]];
                    let more = joiner.kernel.run_bits(Products {
                        columns,
                        cells,
                        in_32_bits: in_32_bits as usize,
                    });
                    for (chain, sums) in sums.iter_mut().enumerate() {
                        for (sum, more) in sums.iter_mut().zip(&more) {
                            *sum += u128::from(more[chain]) << ((one + other) * self.digit_bits);
                        }
                    }
                }
            }
        }
    }
}

/// The heavy colour's rows at one cut of their circle.
struct Rows<'a> {
    circle: Circle,
    u: Ranked,
    /// The set of v that each chain has.
    chains: &'a mut [Set],
    /// Whether the first row is one of v's.
    is_late: bool,
}

impl Rows<'_> {
    /// Makes the last row the first. A colour that does not have it slides, and keeps its counts.
    fn move_back(&mut self) {
        let back = |set: Set| (set << 1 | set >> (self.circle.0 - 1)) & self.circle.other(0);
        match self.is_late {
            true => self.u.set = back(self.u.set),
            false => self.chains.iter_mut().for_each(|v| *v = back(*v)),
        }
        self.is_late = !self.is_late;
    }

    fn own(&self, kind: Kind, heavy: Set) -> Set {
        if kind.colour == 0 { heavy } else { self.circle.other(heavy) }
    }

    fn own_u(&self, kind: Kind) -> Ranked {
        Ranked { set: self.own(kind, self.u.set), ..self.u }
    }
}

/// Where the living counts of a tile are, and which of them each cut of the columns reads.
#[derive(Default)]
struct Columns {
    /// By colour, and by whether its lanes have the odd columns.
    parts: [[Part; 2]; 2],
    /// How many each colour has.
    cells: [usize; 2],
    /// Each cut's cell of the heavy colour, and of the light.
    cuts: Vec<[u32; 2]>,
    terms: Vec<Term>,
}

/// The cells that one kind of join fills: probe class by probe class, with a cell for each lane class.
#[derive(Default)]
struct Part {
    first_cell: usize,
    probes: usize,
    /// In the table's order, which is by spread, so that a line's classes have about as many placements.
    lanes: Vec<Ranked>,
    /// For each of those, its place in the order of the necklaces, which keeps a term's cells together.
    places: Vec<usize>,
}

/// Sets with their places in a part, in order of the sets.
type Places = Vec<(Set, usize)>;

/// A necklace of x and one of y.
struct Term {
    cuts: usize,
    /// How many of the two have u's key.
    ties: usize,
    /// The pairs of necklaces that it stands for.
    family: u32,
}

impl Columns {
    fn lay_out(&mut self, necklaces: &Necklaces, tile: &Tile) {
        let (circle, level) = (necklaces.circle, tile.level);
        // For each colour, kind and role.
        let mut places: [[[Places; 2]; 2]; 2] = Default::default();
        self.cells = [0; 2];
        for kind in Kind::all(level).into_iter().filter(|kind| !kind.is_late[0]) {
            let (colour, late) = (kind.colour, usize::from(kind.is_late[1]));
            let sets = [Role::LaneColumns, Role::ProbeColumns]
                .map(|role| kind.sets(level, role, tile.sets(kind.axis(role))));
            let mut by_spread = Vec::from_iter(sets[0].iter().copied().zip(0..));
            by_spread
                .sort_by_cached_key(|(lane, _)| !bound::spread(level.n, late as u32, lane.set));
            let (lanes, lane_places) = by_spread.into_iter().unzip();
            self.parts[colour][late] = Part {
                first_cell: self.cells[colour],
                probes: sets[1].len(),
                lanes,
                places: lane_places,
            };
            self.cells[colour] += sets[0].len() * sets[1].len();
            places[colour][late] = sets.map(|sets| {
                let mut places = Vec::from_iter(sets.iter().map(|it| it.set).zip(0..));
                places.sort_unstable();
                places
            });
        }

        // For a necklace as a colour's lanes or probes: at each turn, whether it has the first column,
        // and its place in each kind that has it.
        let look_up = |colour: usize, role: usize, necklace: &Ranked| {
            let own = if colour == 0 { necklace.set } else { circle.other(necklace.set) };
            Vec::from_iter(circle.turns(own).map(|set| {
                let place = |list: &Places| {
                    list.binary_search_by_key(&set, |it| it.0).map_or(0, |at| list[at].1)
                };
                (set & 1 == 1, [0, 1].map(|late| place(&places[colour][late][role])))
            }))
        };
        let turns_of = |axis: usize| {
            let both = |it: &Ranked| [look_up(0, axis - 1, it), look_up(1, 2 - axis, it)];
            Vec::from_iter(tile.sets(axis).iter().map(|it| {
                (both(it), usize::from(it.key == tile.r0.key), necklaces.family(1 + axis, *it))
            }))
        };
        let (xs, ys) = (turns_of(1), turns_of(2));
        self.cuts.clear();
        self.terms.clear();
        for ((y, y_ties, y_family), (x, x_ties, x_family)) in
            ys.iter().flat_map(|y| xs.iter().map(move |x| (y, x)))
        {
            // Moves the cut on until the colour has the first column.
            let cell = |colour: usize,
                        turns: [&Vec<(bool, [usize; 2])>; 2],
                        mut at: [usize; 2],
                        mut late: usize| {
                while !turns[late][at[late]].0 {
                    at[late] = if at[late] + 1 == turns[late].len() { 0 } else { at[late] + 1 };
                    late = 1 - late;
                }
                let (part, [lane, probe]) =
                    (&self.parts[colour][late], [0, 1].map(|role| turns[role][at[role]].1[late]));
                (part.first_cell + probe * part.lanes.len() + lane) as u32
            };
            for (j, i) in (0..y[0].len()).flat_map(|j| (0..x[0].len()).map(move |i| (j, i))) {
                // The light colour's lanes have what is left of y's columns.
                let cut = |late| {
                    [
                        cell(0, [&x[0], &y[0]], [i, j], late),
                        cell(1, [&y[1], &x[1]], [j, i], 1 - late),
                    ]
                };
                self.cuts.extend([cut(0), cut(1)]);
            }
            self.terms.push(Term {
                cuts: 2 * x[0].len() * y[0].len(),
                ties: x_ties + y_ties,
                family: x_family * y_family,
            });
        }
    }
}

/// Copies a table into the cells of some chains.
struct Deal<'a> {
    table: &'a Table,
    /// For each chain that the table is for, the place of its v there.
    r1s: [Option<usize>; CHAINS],
    part: &'a Part,
    living: &'a mut Living,
    first_cell: usize,
    digit_bits: u32,
}

impl BitRoutine for Deal<'_> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, simd: B) {
        let Self { table, r1s, part, living, first_cell, digit_bits } = self;
        let Some(&any) = r1s.iter().flatten().next() else { return };
        let rows = r1s.map(|r1| &table.rows_of(r1.unwrap_or(any))[..part.probes]);
        let renewed = r1s.map(|r1| if r1.is_some() { u16::MAX } else { 0 });
        let (lanes, mut turned) = (part.lanes.len(), [Line::ZERO; CLASSES]);
        for higher in &mut living.digits[1..] {
            for Cell(cell) in &mut higher[first_cell..][..part.probes * lanes] {
                cell.iter_mut().zip(renewed).for_each(|(digit, renewed)| *digit &= !renewed);
            }
        }
        for probe in 0..part.probes {
            let first_cell = first_cell + probe * lanes;
            for block in blocks(0..lanes, CLASSES) {
                let first_line = block.start / CLASSES * table.rows;
                let at: [_; CHAINS] =
                    std::array::from_fn(|chain| first_line + usize::from(rows[chain][probe]));
                let lines: [_; CHAINS] = std::array::from_fn(|chain| &table.lines[at[chain]]);
                let (cells, places) =
                    (&mut living.digits[0][first_cell..], &part.places[block.clone()]);
                for chain in (0..CHAINS).filter(|_| probe + 1 < part.probes) {
                    simd.prefetch(
                        table
                            .lines
                            .as_ptr()
                            .wrapping_add(first_line + usize::from(rows[chain][probe + 1])),
                    );
                }
                let halves = &mut turned.as_chunks_mut::<32>().0[..block.len().div_ceil(32)];
                for (half, to) in halves.iter_mut().enumerate() {
                    gather_bytes(simd, |chain| &lines[chain].0.as_chunks().0[half], to);
                }
                for (class, &place) in places.iter().enumerate() {
                    let next = cells.as_ptr().wrapping_add(place + lanes);
                    simd.prefetch(next);
                    simd.prefetch(next.wrapping_byte_add(size_of::<Line>()));
                    let bytes: &[u8; CHAINS] = bytemuck::cast_ref(&turned[line_of_byte(class)]);
                    let Cell(mut cell) = cells[place];
                    for chain in 0..CHAINS {
                        cell[chain] = cell[chain] & !renewed[chain]
                            | u16::from(bytes[chain]) & renewed[chain];
                    }
                    cells[place] = Cell(cell);
                }
                for chain in
                    (0..CHAINS).filter(|&chain| !table.carried.is_empty() && renewed[chain] != 0)
                {
                    for (&place, &more) in
                        places.iter().zip(table.carried.of(at[chain]).into_iter().flatten())
                    {
                        living.add(first_cell + place, chain, more, digit_bits);
                    }
                }
            }
        }
    }
}

impl Living {
    /// Adds to a count that has only its lowest digit so far.
    #[inline(always)]
    fn add(&mut self, cell: usize, chain: usize, more: u64, digit_bits: u32) {
        let mut rest = more + u64::from(self.digits[0][cell].0[chain]);
        for place in 0.. {
            if place == self.digits.len() {
                self.digits.push(vec![EMPTY; self.digits[0].len()]);
            }
            let digit = (rest & ((1 << digit_bits) - 1)) as u16;
            (self.digits[place][cell].0[chain], self.greatest) = (digit, self.greatest.max(digit));
            rest >>= digit_bits;
            if rest == 0 {
                return;
            }
        }
    }
}

/// Gives, by the ties of x and y, each chain's sum of products over every cut of the columns.
struct Products<'a> {
    columns: &'a Columns,
    cells: [&'a [Cell]; 2],
    /// This many products add up within 32 bits. A tile has fewer than 2^26 cuts, so all fit 64.
    in_32_bits: usize,
}

impl BitRoutine for Products<'_> {
    type Output = [[u64; CHAINS]; 3];

    #[inline(always)]
    fn run<B: Bits>(self, simd: B) -> Self::Output {
        let Self { columns, cells: [heavy, light], in_32_bits } = self;
        let (mut sums, mut first) = ([[0; CHAINS]; 3], 0);
        for term in &columns.terms {
            for some in blocks(first..first + term.cuts, in_32_bits) {
                let mut narrow = [0u32; CHAINS];
                for at in some {
                    if let Some(&[one, other]) = columns.cuts.get(at + 32) {
                        for cell in [
                            heavy.as_ptr().wrapping_add(one as usize),
                            light.as_ptr().wrapping_add(other as usize),
                        ] {
                            simd.prefetch(cell);
                            simd.prefetch(cell.wrapping_byte_add(size_of::<Line>()));
                        }
                    }
                    let [one, other] = columns.cuts[at];
                    let (Cell(one), Cell(other)) = (&heavy[one as usize], &light[other as usize]);
                    for chain in 0..CHAINS {
                        // Only the chains that the tile lacks can wrap. They hold anything.
                        narrow[chain] = narrow[chain]
                            .wrapping_add(u32::from(one[chain]).wrapping_mul(other[chain].into()));
                    }
                }
                for (sum, narrow) in sums[term.ties].iter_mut().zip(narrow) {
                    *sum += u64::from(term.family) * u64::from(narrow);
                }
            }
            first += term.cuts;
        }
        sums
    }
}
