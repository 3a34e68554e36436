//! Published counts. They judge a result and never supply one.

use std::ops::RangeInclusive;

use queens_board::{Piece, Problem, Shape, Turn, Variant};

use crate::Error;

/// From the READMEs of the GitHub repositories SergeyChere/colorsplit-nqueens and
/// peterallenwebb/pnqueens. Both split the board by colour, but they are separate programs.
const Q28: u128 = 2_564_269_152_506_723_832;

/// From the README of peterallenwebb/pnqueens alone.
const Q29: u128 = 28_898_919_943_828_158_328;

/// A count that others have published.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Published {
    /// The figure.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::as_text"))]
    pub count: u128,
    /// How far it can be trusted.
    pub confirmation: Confirmation,
    /// Where it was published.
    pub source: &'static str,
}

impl Published {
    /// The figure that judges a count of the problem, if this program has one. For the most queens
    /// in a cube it is their number.
    pub fn of(problem: &Problem) -> Option<Self> {
        Self::find(problem, Self::solutions, false)
    }

    /// The sequences of the OEIS that this program has. Many more are published.
    pub fn sequences() -> &'static [Sequence] {
        SEQUENCES
    }

    /// The sequence that has this A-number, in either case.
    ///
    /// # Errors
    ///
    /// Fails if this program does not have it, with the numbers that it has.
    pub fn sequence(number: &str) -> Result<&'static Sequence, Error> {
        SEQUENCES.iter().find(|it| it.number().eq_ignore_ascii_case(number)).ok_or_else(|| {
            let numbers = Vec::from_iter(SEQUENCES.iter().map(Sequence::number)).join(", ");
            Error::InvalidRequest(format!("this program has no sequence {number}, only {numbers}"))
        })
    }

    /// The same for a count of classes under rotation and reflection.
    pub fn of_fundamental(problem: &Problem) -> Option<Self> {
        Self::find(problem, Self::fundamental, true)
    }

    fn find(problem: &Problem, plain: fn(u32) -> Option<Self>, classes: bool) -> Option<Self> {
        match problem.is_variant() {
            _ if problem.is_restricted() => None,
            false => plain(problem.n),
            true => Sequence::of(problem.variant, classes)?.term(problem.n),
        }
    }

    /// The published number of solutions for the n × n board, if this program has it.
    pub fn solutions(n: u32) -> Option<Self> {
        let (count, confirmation, source) = match n {
            28 => (
                Q28,
                Confirmation::TwoPrograms,
                "SergeyChere/colorsplit-nqueens and peterallenwebb/pnqueens",
            ),
            29 => (Q29, Confirmation::Unconfirmed, "peterallenwebb/pnqueens"),
            _ => return Sequence::of(Variant::default(), false)?.term(n),
        };
        Some(Self { count, confirmation, source })
    }

    /// The same up to rotation and reflection. Where only Q(n) is published, it is derived from that.
    pub fn fundamental(n: u32) -> Option<Self> {
        let source = match n {
            28 => "Burnside's lemma on A032522, A033148 and Q(28), on which two programs agree",
            29 => "Burnside's lemma on A032522, A033148 and Q(29), which is unconfirmed",
            _ => return Sequence::of(Variant::default(), true)?.term(n),
        };
        let count = (Self::solutions(n)?.count + fixed_by_turns(n)?) / 8;
        Some(Self { count, confirmation: Confirmation::Derived, source })
    }
}

/// How well confirmed a published figure is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "kebab-case"))]
pub enum Confirmation {
    /// It is in the On-Line Encyclopedia of Integer Sequences.
    Oeis,
    /// Two separate programs gave it.
    TwoPrograms,
    /// One program gave it.
    Unconfirmed,
    /// It is not published itself, but follows from figures that are.
    Derived,
}

impl Confirmation {
    /// The same in a few words.
    pub fn description(self) -> &'static str {
        match self {
            Self::Oeis => "in the OEIS",
            Self::TwoPrograms => "two programs agree",
            Self::Unconfirmed => "unconfirmed",
            Self::Derived => "derived",
        }
    }
}

/// How a count compares with the published figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "kebab-case"))]
pub enum Verdict {
    /// They are equal.
    Match,
    /// The most queens that fit a cube are the published number. The count of the ways to place
    /// them was not compared with anything.
    QueensMatch,
    /// They differ.
    Mismatch,
    /// This program has no published figure for the problem, though one may exist.
    Unknown,
}

queens_board::names!(Verdict, "verdict");

/// A sequence of the OEIS, and the problem whose counts it has.
#[derive(Debug)]
pub struct Sequence {
    source: &'static str,
    /// What its terms are, in a few words.
    pub description: &'static str,
    /// Makes its variant of the plain one.
    rules: fn(Variant) -> Variant,
    /// Whether it counts classes under rotation and reflection.
    pub is_fundamental: bool,
    /// The n of the first term.
    first: u32,
    terms: &'static [u64],
}

impl Sequence {
    /// Its A-number, such as `A000170`.
    pub fn number(&self) -> &'static str {
        self.source.trim_start_matches("OEIS ")
    }

    /// The rules of its problem.
    pub fn variant(&self) -> Variant {
        (self.rules)(Variant::default())
    }

    /// The n for which this program has its terms. The OEIS may have more.
    pub fn sizes(&self) -> RangeInclusive<u32> {
        self.first..=self.first + self.terms.len() as u32 - 1
    }

    /// The sequence of a simplified variant's solutions, or of their classes.
    fn of(variant: Variant, classes: bool) -> Option<&'static Self> {
        // A cube's has the number of queens, however their placements are counted.
        let classes = classes && variant.shape != Shape::Cube;
        SEQUENCES.iter().find(|it| (it.variant(), it.is_fundamental) == (variant, classes))
    }

    fn term(&self, n: u32) -> Option<Published> {
        let count = (*self.terms.get(n.checked_sub(self.first)? as usize)?).into();
        Some(Published { count, confirmation: Confirmation::Oeis, source: self.source })
    }
}

/// Each is at `https://oeis.org/` and its number, © the OEIS Foundation, CC BY-SA 4.0.
#[rustfmt::skip]
static SEQUENCES: &[Sequence] = &[
    Sequence {
        source: "OEIS A000170", description: "solutions on the n × n board",
        rules: |plain| plain, is_fundamental: false, first: 0, terms: &[
        1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2_680, 14_200, 73_712, 365_596, 2_279_184,
        14_772_512, 95_815_104, 666_090_624, 4_968_057_848, 39_029_188_884, 314_666_222_712,
        2_691_008_701_644, 24_233_937_684_440, 227_514_171_973_736, 2_207_893_435_808_352,
        22_317_699_616_364_044, 234_907_967_154_122_528,
    ] },
    Sequence {
        source: "OEIS A002562", description: "solutions up to rotation and reflection",
        rules: |plain| plain, is_fundamental: true, first: 1, terms: &[
        1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1_787, 9_233, 45_752, 285_053, 1_846_955, 11_977_939,
        83_263_591, 621_012_754, 4_878_666_808, 39_333_324_973, 336_376_244_042, 3_029_242_658_210,
        28_439_272_956_934, 275_986_683_743_434, 2_789_712_466_510_289, 29_363_495_934_315_694,
    ] },
    Sequence {
        source: "OEIS A032522", description: "solutions that a half turn keeps",
        rules: |plain| plain.symmetry(Turn::Half), is_fundamental: false, first: 1, terms: &[
        1, 0, 0, 2, 2, 4, 8, 4, 16, 12, 48, 80, 136, 420, 1_240, 3_000, 8_152, 18_104, 44_184,
        144_620, 375_664, 1_250_692, 3_581_240, 11_675_080, 34_132_592, 115_718_268, 320_403_024,
        1_250_901_440, 3_600_075_088, 14_589_438_024, 43_266_334_696, 181_254_386_312,
    ] },
    Sequence {
        source: "OEIS A033148", description: "solutions that a quarter turn keeps",
        rules: |plain| plain.symmetry(Turn::Quarter), is_fundamental: false, first: 0, terms: &[
        1, 1, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64, 128, 0, 0, 480, 704, 0, 0, 3_328, 3_264,
        0, 0, 32_896, 43_776, 0, 0, 406_784,
    ] },
    Sequence {
        source: "OEIS A051906", description: "solutions on the n × n torus",
        rules: |plain| plain.toroidal(true), is_fundamental: false, first: 1, terms: &[
        1, 0, 0, 0, 10, 0, 28, 0, 0, 0, 88, 0, 4_524, 0, 0, 0, 140_692, 0, 820_496, 0, 0, 0,
        128_850_048, 0, 1_957_725_000, 0, 0, 0, 605_917_055_356, 0, 13_404_947_681_712, 0,
    ] },
    Sequence {
        source: "OEIS A051223", description: "solutions with superqueens",
        rules: |plain| plain.piece(Piece::Superqueen), is_fundamental: false, first: 1, terms: &[
        1, 0, 0, 0, 0, 0, 0, 0, 0, 4, 44, 156, 1_876, 5_180, 32_516, 202_900, 1_330_622, 8_924_976,
        64_492_432, 495_864_256, 3_977_841_852, 34_092_182_276, 306_819_842_212, 2_883_202_816_808,
        28_144_109_776_812, 286_022_102_245_804,
    ] },
    Sequence {
        source: "OEIS A051224", description: "superqueens up to rotation and reflection",
        rules: |plain| plain.piece(Piece::Superqueen), is_fundamental: true, first: 1, terms: &[
        1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 6, 22, 239, 653, 4_089, 25_411, 166_463, 1_115_871, 8_062_150,
        61_984_976, 497_236_090, 4_261_538_564, 38_352_532_487, 360_400_504_834, 3_518_014_210_402,
        35_752_764_285_788,
    ] },
    Sequence {
        source: "OEIS A068940", description: "the most queens in the n × n × n cube",
        rules: |plain| plain.shape(Shape::Cube), is_fundamental: false, first: 1, terms: &[
        1, 1, 4, 7, 13, 21, 32, 48, 67, 91, 121, 133, 169,
    ] },
];

/// The solutions that each of the three turns leaves as they are, added up.
///
/// No reflection fixes a solution for n ≥ 2. So by Burnside's lemma, Q(n) plus this sum is 8 times the
/// number of solutions up to symmetry.
fn fixed_by_turns(n: u32) -> Option<u128> {
    let fixed = |turn| Some(Sequence::of(Variant::default().symmetry(turn), false)?.term(n)?.count);
    (n >= 2).then_some(fixed(Turn::Half)? + 2 * fixed(Turn::Quarter)?)
}

/// Whether `solutions` has the remainder modulo 8 that Q(n) must have. `None` outside n = 2 to 32.
pub(crate) fn burnside(n: u32, solutions: u128) -> Option<bool> {
    Some((solutions % 8 + fixed_by_turns(n)?).is_multiple_of(8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_published_count_passes_and_its_neighbours_fail() {
        for n in 2..=29 {
            let count = Published::solutions(n).unwrap().count;
            assert!((0..8).all(|error| burnside(n, count + error) == Some(error == 0)), "{n}");
        }
        assert_eq!([burnside(0, 1), burnside(1, 1), burnside(33, 0)], [None; 3]);
    }

    #[test]
    fn the_lemma_gives_every_published_number_of_classes_and_two_more() {
        for n in 2..=27 {
            let all = Published::solutions(n).unwrap().count + fixed_by_turns(n).unwrap();
            assert_eq!(all, 8 * Published::fundamental(n).unwrap().count, "{n}");
        }
        for (n, count) in [(28, 320_533_644_219_711_383), (29, 3_612_364_993_428_540_121)] {
            let derived = Published::fundamental(n).unwrap();
            assert_eq!((derived.count, derived.confirmation), (count, Confirmation::Derived));
        }
        assert_eq!(Published::fundamental(30), None);
    }
}
