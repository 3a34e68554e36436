//! The rotations and reflections of a cube, which include those of a flat board.

use crate::{Shape, Square, Turn};

/// A way to turn or reflect a board. Turns are clockwise.
///
/// Each axis of a square's image is one of the square's own axes, perhaps counted from the far side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry {
    from: [usize; 3],
    reversed: [bool; 3],
}

impl Symmetry {
    /// No change.
    pub const IDENTITY: Self = Self::flat(false, false, false);
    /// By 90°.
    pub const QUARTER_TURN: Self = Self::flat(true, false, true);
    /// By 180°.
    pub const HALF_TURN: Self = Self::flat(false, true, true);
    /// By 270°.
    pub const THREE_QUARTER_TURN: Self = Self::flat(true, true, false);
    /// Swaps left and right.
    pub const MIRROR_LEFT_RIGHT: Self = Self::flat(false, false, true);
    /// Swaps top and bottom.
    pub const MIRROR_TOP_BOTTOM: Self = Self::flat(false, true, false);
    /// Reflects in the diagonal from the top left corner.
    pub const MIRROR_DIAGONAL: Self = Self::flat(true, false, false);
    /// Reflects in the diagonal from the top right corner.
    pub const MIRROR_ANTIDIAGONAL: Self = Self::flat(true, true, true);

    /// The eight of a square, with the names that the command's output uses.
    pub const OF_SQUARE: [(&str, Self); 8] = [
        ("identity", Self::IDENTITY),
        ("turn 90", Self::QUARTER_TURN),
        ("turn 180", Self::HALF_TURN),
        ("turn 270", Self::THREE_QUARTER_TURN),
        ("mirror left-right", Self::MIRROR_LEFT_RIGHT),
        ("mirror top-bottom", Self::MIRROR_TOP_BOTTOM),
        ("mirror diagonal", Self::MIRROR_DIAGONAL),
        ("mirror antidiagonal", Self::MIRROR_ANTIDIAGONAL),
    ];

    const fn flat(transposes: bool, reverses_rows: bool, reverses_columns: bool) -> Self {
        let from = if transposes { [0, 2, 1] } else { [0, 1, 2] };
        Self { from, reversed: [false, reverses_rows, reverses_columns] }
    }

    /// Those of a board, the identity first: 8 for a square, 4 for a rectangle and 48 for a cube.
    pub fn of(n: u32, shape: Shape) -> impl Iterator<Item = Self> {
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let all = orders.into_iter().flat_map(|from| {
            (0..8).map(move |bits| Self { from, reversed: [4, 2, 1].map(|bit| bits & bit != 0) })
        });
        all.filter(move |it| {
            it.fits(shape.sides(n)) && (shape == Shape::Cube || it.from[0] == 0 && !it.reversed[0])
        })
    }

    /// Whether it carries a board with these sides onto itself.
    pub(crate) fn fits(self, sides: [u32; 3]) -> bool {
        self.from.map(|axis| sides[axis]) == sides
    }

    /// The one that undoes it.
    pub fn inverse(self) -> Self {
        let mut inverse = self;
        for (axis, from) in self.from.into_iter().enumerate() {
            (inverse.from[from], inverse.reversed[from]) = (axis, self.reversed[axis]);
        }
        inverse
    }

    /// Whether it is the reflection in a plane: the only kind whose matrix has trace 1 and order 2.
    pub fn is_mirror(self) -> bool {
        let kept = (0..3).filter(|&axis| self.from[axis] == axis);
        let trace: i32 = kept.map(|axis| if self.reversed[axis] { -1 } else { 1 }).sum();
        trace == 1 && self.order() == 2
    }

    /// How often it must be repeated to change nothing.
    pub fn order(self) -> u32 {
        self.orbit([0, 1, 2].into(), [7; 3]).count() as u32
    }

    /// Where it carries a square, about the middle of a board with these [`sides`](Shape::sides).
    #[inline]
    pub fn apply(self, square: Square, sides: [u32; 3]) -> Square {
        let axes = square.axes();
        Square::from(std::array::from_fn(|axis| {
            let at = axes[self.from[axis]];
            if self.reversed[axis] { sides[axis] - 1 - at } else { at }
        }))
    }

    /// The same about the first square, which only a torus allows.
    pub fn apply_about_origin(self, square: Square, sides: [u32; 3]) -> Square {
        let axes = self.apply(square, sides).axes();
        let shifted = |axis: usize| (axes[axis] + u32::from(self.reversed[axis])) % sides[axis];
        Square::from(std::array::from_fn(shifted))
    }

    /// The square, and each other to which repeating the symmetry carries it.
    pub fn orbit(self, square: Square, sides: [u32; 3]) -> impl Iterator<Item = Square> + Clone {
        std::iter::successors(Some(square), move |&image| {
            Some(self.apply(image, sides)).filter(|&next| next != square)
        })
    }
}

impl From<Option<Turn>> for Symmetry {
    fn from(turn: Option<Turn>) -> Self {
        match turn {
            None => Self::IDENTITY,
            Some(Turn::Half) => Self::HALF_TURN,
            Some(Turn::Quarter) => Self::QUARTER_TURN,
        }
    }
}
