//! A board's squares, and which of them a piece attacks.

use std::sync::LazyLock;

use crate::{Board, Piece, Shape, Square, Symmetry, Variant};

/// A step along the layers, the rows and the columns.
type Step = [i32; 3];

/// One of each two opposite directions in which a queen moves. The first four are a flat board's.
static DIRECTIONS: LazyLock<Vec<Step>> = LazyLock::new(|| {
    steps().filter(|step| *step > [0; 3] && step.iter().all(|by| by.abs() < 2)).collect()
});

/// A knight's moves on a flat board, and in a cube.
static LEAPS: LazyLock<[Vec<Step>; 2]> = LazyLock::new(|| {
    let leaps = || steps().filter(|step| step.iter().map(|by| by * by).sum::<i32>() == 5);
    [leaps().filter(|step| step[0] == 0).collect(), leaps().collect()]
});

fn steps() -> impl Iterator<Item = Step> {
    (0..125).map(|index| [index / 25 - 2, index / 5 % 5 - 2, index % 5 - 2])
}

/// A board with its rules of attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    /// The numbers of layers, rows and columns.
    pub sides: [u32; 3],
    /// Whether pieces move between the layers.
    pub is_cube: bool,
    /// Whether moves that leave the board come back at its far side.
    pub wraps: bool,
    directions: &'static [Step],
    /// The knight's moves, if the piece has them.
    leaps: &'static [Step],
}

impl Geometry {
    /// That of a variant, on a board whose first side is n.
    pub fn new(n: u32, variant: Variant) -> Self {
        let (is_cube, has_leaps) =
            (variant.shape == Shape::Cube, variant.piece == Piece::Superqueen);
        Self {
            sides: variant.shape.sides(n),
            is_cube,
            wraps: variant.toroidal,
            directions: if is_cube { &DIRECTIONS } else { &DIRECTIONS[..4] },
            leaps: if has_leaps { &LEAPS[usize::from(is_cube)] } else { &[] },
        }
    }

    /// The same board with its rows and columns swapped.
    #[must_use]
    pub fn transposed(self) -> Self {
        let [layers, rows, columns] = self.sides;
        Self { sides: [layers, columns, rows], ..self }
    }

    /// Whether the piece also moves as a knight.
    pub fn has_leaps(&self) -> bool {
        !self.leaps.is_empty()
    }

    /// The number of squares.
    pub fn size(&self) -> u64 {
        self.sides.iter().fold(1, |size, &side| size.saturating_mul(side.into()))
    }

    /// Every square, in order.
    pub fn squares(&self) -> impl Iterator<Item = Square> + Clone + use<> {
        let [_, rows, columns] = self.sides.map(u64::from);
        let square = move |index| [index / columns / rows, index / columns % rows, index % columns];
        (0..self.size()).map(move |index| square(index).map(|at| at as u32).into())
    }

    /// The square's place among [`squares`](Self::squares).
    #[inline]
    pub fn index(&self, square: Square) -> usize {
        let [_, rows, columns] = self.sides.map(|side| side as usize);
        (square.layer as usize * rows + square.row as usize) * columns + square.column as usize
    }

    /// The board's rotations and reflections, the identity first.
    pub fn symmetries(&self) -> impl Iterator<Item = Symmetry> + use<> {
        let [_, rows, columns] = self.sides;
        Symmetry::of(rows, if self.is_cube { Shape::Cube } else { Shape::Rectangle { columns } })
    }

    /// Calls `visit` for each other square that a piece on `square` attacks, for some more than once.
    pub fn for_each_attacked(&self, square: Square, mut visit: impl FnMut(Square)) {
        for &forwards in self.directions {
            // On a torus, one way reaches the whole line.
            let ways = [forwards, forwards.map(|by| -by)];
            for &way in &ways[..if self.wraps { 1 } else { 2 }] {
                let mut at = square;
                while let Some(next) = self.step(at, way).filter(|&next| next != square) {
                    visit(next);
                    at = next;
                }
            }
        }
        self.leaps(square).for_each(visit);
    }

    /// Whether pieces on these two squares of the board attack each other.
    pub fn attacks(&self, square: Square, other: Square) -> bool {
        let shares_line = |lines: Lines| lines.through(square) == lines.through(other);
        square != other
            && (self.lines().any(shares_line) || self.leaps(square).any(|to| to == other))
    }

    /// The first queen that an earlier one attacks along a line, that one, and how in words. Failing
    /// that, two that attack each other as knights.
    pub(crate) fn first_attack(&self, board: &Board) -> Option<([Square; 2], &'static str)> {
        if self.is_plainly_at_peace(board) {
            return None;
        }
        let (mut taken, mut first) = (Vec::new(), None);
        let mut unseen = board.queens().len();
        for lines in self.lines() {
            taken.clear();
            taken.resize(lines.count, false);
            let mut queens = board.queens().take(unseen).enumerate();
            let is_taken =
                |&(_, queen): &_| std::mem::replace(&mut taken[lines.through(queen)], true);
            if let Some((index, queen)) = queens.find(is_taken) {
                let earlier =
                    board.queens().find(|&it| lines.through(it) == lines.through(queen))?;
                (first, unseen) = (Some(([earlier, queen], lines.name())), index);
            }
        }
        let leap = |queen| Some([queen, self.leaps(queen).find(|&to| board.has(to))?]);
        first.or_else(|| {
            Some((self.has_leaps().then(|| board.queens().find_map(leap))??, "as knights"))
        })
    }

    /// A short cut for the small flat boards that `check` meets by the million: four words hold their lines.
    fn is_plainly_at_peace(&self, board: &Board) -> bool {
        let is_simple = !(self.is_cube || self.wraps || self.has_leaps());
        is_simple && self.sides.iter().all(|&side| side <= 32) && {
            let lines = board.queens().fold([0u64; 4], |taken, Square { row, column, .. }| {
                let own = [row, column, row + column, 31 + row - column];
                std::array::from_fn(|kind| taken[kind] | 1 << own[kind])
            });
            lines.iter().all(|taken| taken.count_ones() as usize == board.queens().len())
        }
    }

    fn lines(&self) -> impl Iterator<Item = Lines> {
        self.directions.iter().map(|&direction| Lines::new(self, direction))
    }

    /// The other squares that a piece on `square` reaches as a knight.
    fn leaps(&self, square: Square) -> impl Iterator<Item = Square> {
        let reached = self.leaps.iter().filter_map(move |&leap| self.step(square, leap));
        reached.filter(move |&other| other != square)
    }

    #[inline]
    fn step(&self, square: Square, step: Step) -> Option<Square> {
        let mut axes = square.axes();
        for ((at, by), side) in axes.iter_mut().zip(step).zip(self.sides) {
            *at = at.wrapping_add_signed(by);
            if *at >= side {
                *at = self.wraps.then(|| (*at as i32).rem_euclid(side as i32) as u32)?;
            }
        }
        Some(axes.into())
    }
}

/// The lines of one direction, numbered from 0.
///
/// A line is followed back to where its leading axis is 0, which may be off the board. The two other
/// axes there are the digits of its number.
#[derive(Clone, Copy)]
struct Lines {
    direction: Step,
    lead: usize,
    /// For each axis, what makes its digit positive, and the number of the digit's values.
    digits: [(i32, i32); 3],
    wraps: bool,
    count: usize,
}

impl Lines {
    fn new(&Geometry { sides, wraps, .. }: &Geometry, direction: Step) -> Self {
        let lead = direction.iter().position(|&by| by != 0).expect("a direction moves");
        let digits = std::array::from_fn(|axis| match direction[axis] {
            _ if axis == lead => (0, 1),
            0 => (0, sides[axis] as i32),
            // Each time round the torus, a diagonal comes back one side's length further on.
            _ if wraps => (0, gcd(sides[lead], sides[axis]) as i32),
            by => (by.max(0) * sides[lead] as i32, (sides[lead] + sides[axis]) as i32),
        });
        let count = digits.iter().map(|&(_, values)| values as usize).product();
        Self { direction, lead, digits, wraps, count }
    }

    #[inline]
    fn through(&self, square: Square) -> usize {
        let at = square.axes().map(|at| at as i32);
        (0..3).fold(0, |number, axis| {
            let (offset, values) = self.digits[axis];
            let digit = at[axis] - at[self.lead] * self.direction[axis] + offset;
            let digit = if self.wraps { digit.rem_euclid(values) } else { digit };
            number * values as usize + digit as usize
        })
    }

    fn name(&self) -> &'static str {
        match self.direction {
            [0, 0, 1] => "along a row",
            [0, 1, 0] => "along a column",
            [1, 0, 0] => "straight through the layers",
            _ => "along a diagonal",
        }
    }
}

/// The greatest common divisor.
pub fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
