//! What the checks of a count come to, in words.

use queens::{Confirmation, Count, Published, Verdict};

use crate::cli::output::plural;

/// Much is published that this program does not have.
const UNKNOWN: &str = "this program has no published count";

pub fn outside_oeis(count: &Count) -> Option<Published> {
    count.published.filter(|published| published.confirmation != Confirmation::Oeis)
}

pub fn provenance(published: Published) -> String {
    match published.confirmation {
        Confirmation::Oeis => published.source.into(),
        confirmation => format!("{} ({})", published.source, confirmation.description()),
    }
}

pub fn by_theorem(theorem: &str) -> String {
    format!("0 by theorem ({theorem})")
}

/// How the count compares, after what a variant's count has shown besides.
pub fn verdict(count: &Count) -> String {
    let (variant, comparison) = (count.problem.variant, comparison(count));
    match count.theorem {
        Some(theorem) => format!("{}; {comparison}", by_theorem(theorem)),
        None if variant.queens_on(count.problem.n).is_none() => {
            let pieces = plural(count.queens as usize, variant.piece.name());
            format!("ways to place {pieces}, the most that fit; {comparison}")
        }
        None => comparison,
    }
}

fn comparison(count: &Count) -> String {
    match (count.verdict(), count.published) {
        (Verdict::Match, Some(published)) => format!("matches {}", provenance(published)),
        (Verdict::QueensMatch, Some(published)) => {
            format!(
                "the number of queens matches {}; the ways are not compared",
                provenance(published)
            )
        }
        (_, Some(published)) => format!("MISMATCH with {}", provenance(published)),
        (_, None) => match (count.problem.black_rows, count.burnside()) {
            (Some(mask), _) => format!("black rows {mask:#x} only: {UNKNOWN}"),
            _ if count.problem.position.is_some() => format!("completions only: {UNKNOWN}"),
            (_, Some(false)) => "WRONG modulo 8".into(),
            (_, Some(true)) if count.fundamental.is_none() => {
                format!("{UNKNOWN}; right modulo 8, which is a weak check")
            }
            _ => UNKNOWN.into(),
        },
    }
}

pub fn burnside(count: &Count) -> Option<&'static str> {
    count.burnside().map(|passes| if passes { "pass" } else { "fail" })
}

/// What shows that the count is wrong, if anything does.
pub fn fault(count: &Count) -> Option<String> {
    count.verify().err().map(|error| error.to_string())
}
