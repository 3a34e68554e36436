//! The fields of JSON and CSV that say which variant a result is of.

use queens::Problem;
use queens::variant::Turn;
use serde::Serialize;

/// The plain problem has none of them.
#[derive(Serialize)]
pub struct VariantFields {
    shape: &'static str,
    /// The number of columns, as `n` is of rows.
    width: u32,
    toroidal: bool,
    piece: &'static str,
    symmetry: Option<&'static str>,
    queens: Option<u32>,
    theorem: Option<&'static str>,
}

impl VariantFields {
    /// `most` is the number of queens that fit a cube, if that is known.
    pub fn new(&Problem { n, variant, .. }: &Problem, most: Option<u32>) -> Self {
        Self {
            shape: variant.shape.name(),
            width: variant.shape.sides(n)[2],
            toroidal: variant.toroidal,
            piece: variant.piece.name(),
            symmetry: variant.symmetry.map(Turn::name),
            queens: variant.queens_on(n).or(most),
            theorem: variant.theorem(n),
        }
    }

    pub fn unless_plain(problem: &Problem, most: Option<u32>) -> Option<Self> {
        problem.is_variant().then(|| Self::new(problem, most))
    }
}
