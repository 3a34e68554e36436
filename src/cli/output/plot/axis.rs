//! An axis: the range that it covers, its ticks, and their labels.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::{RangedCoordf64, RangedCoordi64};

/// The room beyond the outermost points, as a share of the distance between them.
const PADDING: f64 = 0.04;

pub struct Axis {
    pub(super) title: String,
    scale: Scale,
}

#[derive(PartialEq)]
enum Scale {
    Linear,
    Whole,
    Log,
    Time,
}

impl Axis {
    /// For amounts. It reaches down to 0.
    pub fn linear(title: impl Into<String>) -> Self {
        Self { title: title.into(), scale: Scale::Linear }
    }

    /// With ticks at whole numbers only, as for n.
    pub fn whole(title: impl Into<String>) -> Self {
        Self { title: title.into(), scale: Scale::Whole }
    }

    /// With ticks at powers of ten.
    pub fn log(title: impl Into<String>) -> Self {
        Self { title: title.into(), scale: Scale::Log }
    }

    /// For seconds. It is logarithmic, and each tick has its unit.
    pub fn time(title: impl Into<String>) -> Self {
        Self { title: title.into(), scale: Scale::Time }
    }

    /// Where a value lies along the axis. It is not finite if the axis has no place for the value.
    pub(super) fn position(&self, value: f64) -> f64 {
        if matches!(self.scale, Scale::Log | Scale::Time) { value.log10() } else { value }
    }

    /// The stretch of the axis that shows these positions.
    pub(super) fn around(&self, positions: impl Iterator<Item = f64> + Clone) -> Ruler<'_> {
        let low = positions.clone().reduce(f64::min).unwrap_or(0.0);
        let high = positions.reduce(f64::max).unwrap_or(0.0);
        let (low, high) = match self.scale {
            Scale::Linear => (low.min(0.0), if high > 0.0 { high } else { 1.0 }),
            Scale::Log | Scale::Time => (low.floor(), high.max(low.floor() + 1.0)),
            _ if low == high => (low - 1.0, high + 1.0),
            _ => (low, high),
        };
        let padding = PADDING * (high - low);
        let start = if self.scale == Scale::Linear { low } else { low - padding };
        Ruler { scale: &self.scale, range: start..high + padding }
    }
}

/// A stretch of an axis, as plotters wants it. Its values are positions.
pub(super) struct Ruler<'a> {
    scale: &'a Scale,
    range: Range<f64>,
}

impl Ruler<'_> {
    /// At most this many positions for ticks, each with its label.
    pub fn ticks(&self, most: usize) -> impl Iterator<Item = (f64, String)> {
        self.key_points(most).into_iter().map(|tick| (tick, self.format_ext(&tick)))
    }
}

impl Ranged for Ruler<'_> {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, position: &f64, pixels: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(position, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if *self.scale == Scale::Linear || hint.max_num_points() == 0 {
            return RangedCoordf64::from(self.range()).key_points(hint);
        }
        // The ticks that plotters finds among floats can lack the last whole number.
        let whole = self.range.start.ceil() as i64..self.range.end.floor() as i64;
        RangedCoordi64::from(whole).key_points(hint).into_iter().map(|tick| tick as f64).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Ruler<'_> {
    fn format_ext(&self, &position: &f64) -> String {
        let whole = position.round() as i32;
        match self.scale {
            Scale::Whole => whole.to_string(),
            Scale::Log if self.range.start > -4.0 && self.range.end < 5.0 => {
                10f64.powi(whole).to_string()
            }
            Scale::Log => format!("10{}", superscript(whole)),
            Scale::Time => match whole {
                ..-3 => format!("{} µs", 10f64.powi(whole + 6)),
                -3..0 => format!("{} ms", 10f64.powi(whole + 3)),
                0..4 => format!("{} s", 10f64.powi(whole)),
                4.. => format!("10{} s", superscript(whole)),
            },
            // Fewer digits hide the rounding in a tick such as 3 × 0.1.
            Scale::Linear if self.range.end < 1e6 || position == 0.0 => {
                (position as f32).to_string()
            }
            Scale::Linear => format!("{:e}", position as f32),
        }
    }
}

fn superscript(number: i32) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |sign: char| sign.to_digit(10).map_or('⁻', |digit| DIGITS[digit as usize]);
    number.to_string().chars().map(raise).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis, values: &[f64]) -> String {
        let ruler = axis.around(values.iter().map(|&value| axis.position(value)));
        let labels: Vec<_> = ruler.ticks(8).map(|(_, label)| label).collect();
        labels.join(" ")
    }

    #[test]
    fn ticks_suit_the_scale() {
        assert_eq!(labels(&Axis::linear(""), &[0.25, 0.6]), "0 0.1 0.2 0.3 0.4 0.5 0.6");
        assert_eq!(labels(&Axis::whole(""), &[8.0, 9.0]), "8 9");
        assert_eq!(labels(&Axis::whole(""), &[8.0]), "7 8 9");
        assert_eq!(labels(&Axis::whole(""), &[1.0, 4.0]), "1 2 3 4");
        assert_eq!(labels(&Axis::time(""), &[3e-4, 20.0]), "100 µs 1 ms 10 ms 100 ms 1 s 10 s");
        assert_eq!(labels(&Axis::log(""), &[0.03, 20.0]), "0.01 0.1 1 10");
        assert_eq!(labels(&Axis::log(""), &[0.01, 1e10]), "10⁻² 10⁰ 10² 10⁴ 10⁶ 10⁸ 10¹⁰");
    }
}
