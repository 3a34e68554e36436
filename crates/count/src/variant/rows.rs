//! Flat boards, row by row: a walk chooses the rows that get a queen and places the first few, and
//! the vector search places the rest. That is the plain engine's loop with another step, which can skip
//! rows, wrap, leap as a knight, and place a queen's image under the half turn.

use queens_board::bits;

use super::graph::Graph;
use super::graph::Set;
use super::step::Stride;
use super::tree::Tree;
use super::units::Units;
use crate::MAX_N;
use crate::dfs::search::Search;
use crate::dfs::search::State;
use crate::run::{Meter, Stopped, Unit};
use crate::simd::Supported;

/// A subtree goes to the vector search once this bounds its nodes: a few hundredths of a second.
/// Tests lower it, so that their small boards reach the walk too.
const SEARCH_NODES: f64 = if cfg!(test) { 1e3 } else { 1e9 };

/// Some squares of each row, with bit c for column c.
type Squares = [u32; MAX_N as usize];

/// A graph's vertices as squares. A pair under the half turn is its square below the middle.
pub(super) struct Layout {
    sides: [u32; 2],
    squares: Vec<(usize, u32)>,
    /// For each row and column, the squares that a queen there rules out.
    attacked: Vec<[Squares; MAX_N as usize]>,
}

impl Layout {
    pub fn new(graph: &Graph) -> Self {
        let [_, height, width] = graph.places.task.geometry.sides;
        let lowest =
            graph.places.squares.iter().filter_map(|&square| graph.places.task.orbit(square).max());
        let squares = lowest.map(|square| (square.row as usize, square.column)).collect();
        let mut layout =
            Self { sides: [height, width], squares, attacked: vec![[[0; _]; _]; height as usize] };
        for (vertex, attacked) in graph.attacked.iter().enumerate() {
            let (row, column) = layout.squares[vertex];
            layout.attacked[row][column as usize] = layout.squares_of(attacked);
        }
        layout
    }

    fn squares_of(&self, vertices: &Set) -> Squares {
        let mut rows = [0; _];
        for (row, column) in vertices.iter().map(|vertex| self.squares[vertex]) {
            rows[row] |= 1 << column;
        }
        rows
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    open: Squares,
    /// The rows that must get a queen.
    chosen: u32,
    wanted: u32,
}

impl Node {
    fn open_rows(&self) -> u32 {
        (0..).zip(self.open).fold(0, |rows, (row, open)| rows | u32::from(open != 0) << row)
    }

    /// The node in which `row` is the next to get a queen.
    fn choosing(mut self, row: u32) -> Self {
        self.chosen |= 1 << row;
        let decided = if self.chosen.count_ones() == self.wanted { MAX_N } else { row };
        for empty in bits::ones(bits::first(decided) & !self.chosen) {
            self.open[empty as usize] = 0;
        }
        self
    }
}

/// `LEAPS` is 1 if the piece has the knight's moves, and else 0. [`Stride`] explains the others.
pub(super) struct Rows<'a, const WRAPS: bool, const TURNS: bool, const LEAPS: usize> {
    units: &'a Units,
    layout: &'a Layout,
    search: Search<LEAPS, Stride<WRAPS, TURNS>>,
}

impl<'a, const WRAPS: bool, const TURNS: bool, const LEAPS: usize> Rows<'a, WRAPS, TURNS, LEAPS> {
    pub fn new(units: &'a Units, layout: &'a Layout, kernel: Supported) -> Self {
        Self { units, layout, search: Search::idle(kernel) }
    }

    /// Whether the vector search sees every attack among these rows. It does not see a knight's
    /// move from the last row round to the first, or from an image across the middle.
    fn can_search(&self, rows: u32) -> bool {
        let (first, last, height) = (rows.trailing_zeros(), rows.ilog2(), self.layout.sides[0]);
        LEAPS == 0 || !(WRAPS && first + height - last <= 2 || TURNS && 2 * first == height)
    }

    /// The most nodes that any row of the search would have, if no diagonal mattered.
    fn nodes(node: &Node, rows: u32, columns: u32) -> f64 {
        let (mut nodes, mut most) = (1.0f64, 0.0f64);
        for (placed, row) in (0..).zip(bits::ones(rows)) {
            let taken = f64::from(placed << u32::from(TURNS)) / f64::from(columns);
            nodes *= f64::from(node.open[row as usize].count_ones()) * (1.0 - taken).max(0.0);
            most = most.max(nodes);
        }
        most
    }
}

impl<const WRAPS: bool, const TURNS: bool, const LEAPS: usize> Tree
    for Rows<'_, WRAPS, TURNS, LEAPS>
{
    type Node = Node;

    fn root(&self, unit: Unit) -> (Node, u32, f64) {
        let (free, start) = self.units.get(unit);
        let open = self.layout.squares_of(&free);
        (Node { open, chosen: 0, wanted: start.wanted }, start.weight, self.units.cost(unit))
    }

    fn children(&mut self, node: &Node) -> Option<Vec<Node>> {
        let (rows, wanted) = (node.open_rows(), node.wanted);
        let columns = node.open.iter().fold(0, |columns, open| columns | open).count_ones();
        if node.chosen & !rows != 0 || rows.count_ones().min(columns) < wanted {
            return Some(Vec::new());
        }
        if wanted <= 1 {
            return None;
        }
        if rows.count_ones() > wanted {
            let choices =
                bits::ones(rows & !node.chosen).take((rows.count_ones() - wanted + 1) as _);
            return Some(choices.map(|row| node.choosing(row)).collect());
        }
        if self.can_search(rows) && Self::nodes(node, rows, columns) <= SEARCH_NODES {
            return None;
        }
        let row = rows.trailing_zeros() as usize;
        let place = |column: u32| {
            let attacked = &self.layout.attacked[row][column as usize];
            let open = std::array::from_fn(|row| node.open[row] & !attacked[row]);
            Node { open, chosen: rows & (rows - 1), wanted: wanted - 1 }
        };
        Some(bits::ones(node.open[row]).map(place).collect())
    }

    fn finish(&mut self, node: &Node, _meter: &Meter) -> Result<u128, Stopped> {
        match node.wanted {
            0 => return Ok(1),
            1 => return Ok(node.open.iter().map(|open| u128::from(open.count_ones())).sum()),
            _ => {}
        }
        let rows: Vec<u32> = bits::ones(node.open_rows()).collect();
        let open = |at: usize| node.open[rows[at] as usize];
        let steps =
            (1..rows.len()).map(|at| Stride::new(self.layout.sides, &rows[..=at], open(at)));
        self.search.aim(open(0), steps);
        self.search.add_with_path(State::default(), [0; LEAPS]);
        Ok(self.search.finish()[rows.len() - 1])
    }
}
