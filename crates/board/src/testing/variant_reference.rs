//! The variants by their definitions, with no code in common with the searches.

use std::collections::BTreeSet;

use proptest::prelude::*;

use crate::{Board, Piece, Position, Problem, Shape, Square, Turn, Variant};

/// A layer, a row and a column.
pub type Point = [i32; 3];

/// A problem in the reference's own terms.
#[derive(Clone, Debug)]
pub struct Rules {
    /// The layers, rows and columns.
    sides: Point,
    is_cube: bool,
    wraps: bool,
    leaps: bool,
    /// The quarter turns that must leave a solution as it is: 0, 1 or 2.
    quarter_turns: usize,
    fixed: Vec<Point>,
    /// The points that have no queen.
    pub forbidden: Vec<Point>,
}

/// The board's queens.
pub fn points(board: &Board) -> Vec<Point> {
    board.queens().map(point).collect()
}

fn point(square: Square) -> Point {
    square.axes().map(|at| at as i32)
}

impl Rules {
    /// The rules and the position of a problem. Its number of queens is left to the caller.
    pub fn of(Problem { n, variant, position, .. }: &Problem) -> Self {
        let is_forbidden = |&square: &Square| position.iter().any(|it| it.is_forbidden(square));
        Self {
            sides: variant.shape.sides(*n).map(|side| side as i32),
            is_cube: variant.shape == Shape::Cube,
            wraps: variant.toroidal,
            leaps: variant.piece == Piece::Superqueen,
            quarter_turns: variant
                .symmetry
                .map_or(0, |turn| if turn == Turn::Half { 2 } else { 1 }),
            fixed: position.iter().flat_map(Position::queens).copied().map(point).collect(),
            forbidden: Square::all(*n).filter(is_forbidden).map(point).collect(),
        }
    }

    /// Every solution with so many queens, in lexicographic order.
    pub fn solutions(&self, queens: usize) -> Vec<Vec<Point>> {
        let points = grid([0; 3], self.sides).filter(|point| !self.forbidden.contains(point));
        let free: Vec<_> = points.map(|point| (point, self.attacked(point))).collect();
        let mut all = Vec::new();
        extend(&free.iter().collect::<Vec<_>>(), queens, &mut Vec::new(), &mut all);
        let turn = |[layer, row, column]: Point| match self.quarter_turns {
            0 => [layer, row, column],
            1 => [layer, column, self.sides[1] - 1 - row],
            _ => [layer, self.sides[1] - 1 - row, self.sides[2] - 1 - column],
        };
        all.retain(|solution| {
            let wanted = solution.iter().map(|&queen| turn(queen)).chain(self.fixed.clone());
            wanted.into_iter().all(|point| solution.contains(&point))
        });
        all
    }

    /// The least of the solution's images under rotation and reflection.
    pub fn least_image(&self, solution: &[Point]) -> Vec<Point> {
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let orders = orders.into_iter().take(if self.is_cube { 6 } else { 2 });
        let orders = orders.filter(|order| order.map(|axis| self.sides[axis]) == self.sides);
        let image = |(order, flips): ([usize; 3], Point)| {
            let moved = solution.iter().map(|queen| {
                let at = order.map(|axis| queen[axis]);
                [0, 1, 2].map(|i| if flips[i] == 1 { self.sides[i] - 1 - at[i] } else { at[i] })
            });
            moved.collect::<BTreeSet<_>>().into_iter().collect()
        };
        let motions =
            orders.flat_map(|order| grid([0; 3], [2; 3]).map(move |flips| (order, flips)));
        motions.map(image).min().unwrap()
    }

    fn attacked(&self, from: Point) -> BTreeSet<Point> {
        let mut attacked = BTreeSet::new();
        for step in grid([-2; 3], [3; 3]).filter(|step| self.is_cube || step[0] == 0) {
            let mut lengths = step.map(i32::abs);
            lengths.sort_unstable();
            let repeats = match lengths {
                [_, _, 1] => self.sides[1] * self.sides[2],
                [0, 1, 2] if self.leaps => 1,
                _ => 0,
            };
            attacked.extend((1..=repeats).map(|times| {
                let to = [0, 1, 2].map(|i| from[i] + times * step[i]);
                if self.wraps { [0, 1, 2].map(|i| to[i].rem_euclid(self.sides[i])) } else { to }
            }));
        }
        attacked
    }
}

type Candidate = (Point, BTreeSet<Point>);

fn extend(free: &[&Candidate], queens: usize, placed: &mut Vec<Point>, all: &mut Vec<Vec<Point>>) {
    if placed.len() == queens {
        return all.push(placed.clone());
    }
    for (index, (queen, attacked)) in free.iter().enumerate() {
        let mut later = free[index + 1..].to_vec();
        later.retain(|(point, _)| !attacked.contains(point));
        // Each row holds one queen at most.
        let rows = later.chunk_by(|a, b| a.0[..2] == b.0[..2]).count();
        if placed.len() + 1 + rows >= queens {
            placed.push(*queen);
            extend(&later, queens, placed, all);
            placed.pop();
        }
    }
}

fn grid(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let row = move |a, b| (from[2]..to[2]).map(move |c| [a, b, c]);
    (from[0]..to[0]).flat_map(move |a| (from[1]..to[1]).flat_map(move |b| row(a, b)))
}

/// Random pieces, on boards that wrap or do not.
pub fn moves() -> impl Strategy<Value = Variant> {
    let piece = prop::sample::select(&[Piece::Queen, Piece::Queen, Piece::Superqueen][..]);
    (prop::bool::weighted(0.35), piece)
        .prop_map(|(toroidal, piece)| Variant::default().toroidal(toroidal).piece(piece))
}

/// Random problems that the reference solves quickly: flat boards, positions, and fewer cubes.
pub fn problems() -> impl Strategy<Value = Problem> {
    let turn =
        || prop::option::of(prop::sample::select(&[Turn::Half, Turn::Half, Turn::Quarter][..]));
    let sides = prop_oneof![(0..8u32).prop_map(|n| (n, n)), (0..8u32, 0..8u32)];
    let flat = (sides, moves(), prop::option::weighted(0.8, 0..6u32), turn()).prop_map(
        |((rows, columns), moves, queens, turn)| {
            let turn = turn.filter(|&turn| turn == Turn::Half || rows == columns);
            let shape = Shape::Rectangle { columns };
            Problem::new(rows).with_variant(moves.shape(shape).queens(queens).symmetry(turn))
        },
    );
    let squares = |most| prop::collection::vec((0..8u32, 0..8u32), 0..most);
    let position = (4..8u32, moves(), 0..4u32, turn(), squares(2), squares(5)).prop_map(
        |(n, moves, fewer, turn, fixed, forbidden)| {
            let square = |(row, column)| Square::new(row % n, column % n);
            let empty = Position::empty(n).unwrap();
            let given =
                fixed.into_iter().map(square).try_fold(empty, Position::with_queen).unwrap();
            let given = forbidden.into_iter().map(square).try_fold(given, Position::with_forbidden);
            Problem::from(given.unwrap()).with_variant(moves.queens(n - fewer).symmetry(turn))
        },
    );
    let cube = (0..5u32, moves(), prop::option::of(0..5u32)).prop_map(|(n, moves, queens)| {
        // The reference would take seconds for more queens at n = 4.
        let queens = if n < 4 { queens } else { Some(queens.unwrap_or(2).min(2)) };
        Problem::new(n).with_variant(moves.shape(Shape::Cube).queens(queens))
    });
    prop_oneof![5 => flat, 5 => position, 1 => cube]
}
