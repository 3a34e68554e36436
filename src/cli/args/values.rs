//! Parsers of the values of arguments. Each error says what is wanted.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use queens::MAX_N;
use queens::board::{Error, MAX_SIDE};
use queens::study::Estimate;
use strum::VariantArray;

pub fn seed(text: &str) -> Result<u64, String> {
    whole_number(text, "the seed", 0..=u64::MAX)
}

/// A parser of the names of an enum's values, which also lists them for the help.
pub fn named<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Into<&'static str> + FromStr<Err = Error> + Copy + Send + Sync,
{
    PossibleValuesParser::new(T::VARIANTS.iter().map(|&value| value.into()))
        .try_map(|word| word.parse::<T>())
}

pub fn duration(text: &str) -> Result<Duration, String> {
    // In lower case, because 10M would be ten months.
    (humantime::parse_duration(text.trim().to_lowercase().as_str()).ok())
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "give a time above zero with its unit, as in 90s, 10m or 1h30m".into())
}

/// A duration, in which a bare number means seconds.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let unit = if text.trim().parse::<f64>().is_ok() { "s" } else { "" };
    duration(&format!("{}{unit}", text.trim()))
}

/// The side of a board that can be counted.
pub fn board_size(text: &str) -> Result<u32, String> {
    whole_number(text, "n", 0..=MAX_N).map_err(|cause| {
        let Ok(n @ ..=MAX_SIDE) = text.trim().parse() else { return cause };
        let solve = format!("{cause}; `queens solve {n}` finds one solution");
        match n {
            ..=Estimate::MAX_N => {
                format!("{solve}, and `queens estimate {n}` estimates their number")
            }
            _ => solve,
        }
    })
}

/// `N`, or `A..B` with both ends included.
pub fn board_sizes(text: &str) -> Result<RangeInclusive<u32>, String> {
    range_of(text, board_size)
}

pub fn sizes_up_to(text: &str, most: u32) -> Result<RangeInclusive<u32>, String> {
    range_of(text, |text| whole_number(text, "n", 0..=most))
}

fn range_of(
    text: &str,
    size: impl Fn(&str) -> Result<u32, String>,
) -> Result<RangeInclusive<u32>, String> {
    for dash in ["-", "–", "—", ":", "...", "…", "to"] {
        if let Some((first, last)) = text.split_once(dash)
            && let (Ok(first), Ok(last)) = (first.trim().parse::<u32>(), last.trim().parse::<u32>())
        {
            return Err(format!("write a range as {first}..{last}"));
        }
    }
    let (first, last) = (text.split_once("..=").or(text.split_once(".."))).unwrap_or((text, text));
    let (first, last) = (size(first)?, size(last)?);
    if first > last {
        return Err(format!("the range runs backwards; write {last}..{first}"));
    }
    Ok(first..=last)
}

/// A set of rows, in hexadecimal after `0x`, or in decimal.
pub fn mask(text: &str) -> Result<u32, String> {
    let text = text.trim().to_ascii_lowercase();
    let (digits, radix) = text.strip_prefix("0x").map_or((text.as_str(), 10), |hex| (hex, 16));
    u32::from_str_radix(digits, radix)
        .map_err(|_| "a mask is a number of at most 32 bits, such as 153 or 0x99".into())
}

/// Parses a number, with a message that gives the range whatever is wrong.
pub fn whole_number<T>(text: &str, what: &str, range: RangeInclusive<T>) -> Result<T, String>
where
    T: FromStr + std::fmt::Display + PartialOrd,
{
    (text.trim().parse().ok().filter(|number| range.contains(number))).ok_or_else(|| {
        format!("{what} must be a whole number from {} to {}", range.start(), range.end())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_as_people_type_them() {
        for (text, seconds) in [("90s", 90), ("10M", 600), (" 1h 30min ", 5400), ("1.5h", 5400)] {
            assert_eq!(duration(text), Ok(Duration::from_secs(seconds)), "{text}");
        }
    }

    #[test]
    fn a_bare_number_is_seconds_where_that_is_allowed() {
        assert_eq!(seconds(" 0.5"), Ok(Duration::from_millis(500)));
        assert_eq!(seconds("2m"), Ok(Duration::from_secs(120)));
        assert!(["0", "-1", "", "nan", "soon"].iter().all(|text| seconds(text).is_err()));
    }
}
