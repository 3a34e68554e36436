//! Horizontal bars in labelled rows, in one panel or several.

use std::borrow::Cow;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{
    Area, Axis, COLOURS, Drawn, FAINT_INK, Figure, GRID, INK, LINE_HEIGHT, Page, WIDTH, lettering,
    wrapped,
};

const LEFT: i32 = 32;
const BAR_HEIGHT: i32 = 22;
const TEXT_HEIGHT: i32 = 16;
const ROW_GAP: i32 = 14;
/// The room above a panel's rows for its title, and below them for its axis.
const HEAD: i32 = 32;
const FOOT: i32 = 34;
const LABEL_LETTERS: usize = 30;
/// Enough for a letter of a label, in the widest of the usual sans-serif fonts.
const LETTER_WIDTH: i32 = 8;

pub struct BarChart {
    pub title: String,
    pub caption: String,
    /// The name of each colour that needs one, with its place in the palette.
    pub legend: Vec<(usize, &'static str)>,
    pub panels: Vec<Panel>,
}

/// Rows on one scale, which begins at 0. The row with the longest bar is drawn first.
pub struct Panel {
    pub title: String,
    pub rows: Vec<BarRow>,
}

pub struct BarRow {
    pub label: String,
    /// Small print below the label, if it is not empty.
    pub note: String,
    pub bars: Vec<Bar>,
}

pub struct Bar {
    /// Its place in the palette.
    pub colour: usize,
    pub value: f64,
    /// How far its whisker reaches to either side, if it has one.
    pub error: Option<f64>,
    /// What is written beside it.
    pub text: String,
}

impl Figure for BarChart {
    fn svg(&self) -> Drawn<String> {
        let rows = || self.panels.iter().flat_map(|panel| &panel.rows);
        let room = |texts: &mut dyn Iterator<Item = Cow<str>>| {
            let letters = texts.map(|text| textwrap::core::display_width(&text)).max();
            16 + LETTER_WIDTH * letters.unwrap_or(0).min(LABEL_LETTERS) as i32
        };
        let labels = room(&mut rows().flat_map(BarRow::lines).map(|(text, _)| text));
        let texts = room(&mut rows().flat_map(|row| &row.bars).map(|bar| Cow::from(&bar.text)));
        let span = (LEFT + labels, WIDTH - texts - 8);

        let legend_height = if self.legend.is_empty() { 0 } else { LINE_HEIGHT + 6 };
        let body_height = legend_height + self.panels.iter().map(Panel::height).sum::<i32>();
        Page { title: &self.title, caption: &self.caption, left: LEFT, body_height }.svg(|body| {
            let (legend, mut rest) = body.split_vertically(legend_height);
            for (x, &(colour, name)) in (LEFT..).step_by(150).zip(&self.legend) {
                legend.draw(&Rectangle::new([(x, 4), (x + 20, 16)], COLOURS[colour].filled()))?;
                legend.draw_text(name, &lettering(16, &INK), (x + 26, 10))?;
            }
            self.panels.iter().try_for_each(|panel| {
                panel.draw(&rest, span)?;
                rest = rest.split_vertically(panel.height()).1;
                Ok(())
            })
        })
    }
}

impl Panel {
    fn height(&self) -> i32 {
        HEAD + self.rows.iter().map(BarRow::height).sum::<i32>() + FOOT
    }

    /// `span` is the pixels from the foot of the bars to the end of the axis.
    fn draw(&self, area: &Area, span: (i32, i32)) -> Drawn {
        let mut heading = lettering(16, &INK);
        heading.font = heading.font.style(FontStyle::Bold);
        area.draw_text(&wrapped(&self.title, 90)[0], &heading, (LEFT, HEAD / 2))?;

        let axis = Axis::linear("");
        let ruler = axis.around(self.rows.iter().flat_map(|row| &row.bars).map(Bar::reach));
        let (x, bottom) = (|value| ruler.map(&value, span), self.height() - FOOT);
        let centred = lettering(14, &FAINT_INK).pos(Pos::new(HPos::Center, VPos::Center));
        for (tick, label) in ruler.ticks(8) {
            let line = [(x(tick), if tick == 0.0 { HEAD } else { bottom }), (x(tick), bottom + 4)];
            area.draw(&PathElement::new(line, FAINT_INK))?;
            area.draw_text(&label, &centred, (x(tick), bottom + 14))?;
        }
        area.draw(&PathElement::new([(span.0, bottom), (span.1, bottom)], FAINT_INK))?;

        let mut rows: Vec<_> = self.rows.iter().collect();
        rows.sort_by(|a, b| b.longest().total_cmp(&a.longest()));
        let mut top = HEAD;
        for row in rows {
            area.draw(&PathElement::new([(LEFT, top), (WIDTH - LEFT / 2, top)], GRID))?;
            row.draw(area, top + row.height() / 2, x)?;
            top += row.height();
        }
        Ok(())
    }
}

impl BarRow {
    /// Each line of its label and its note, and whether it is the note's.
    fn lines(&self) -> Vec<(Cow<'_, str>, bool)> {
        let label = wrapped(&self.label, LABEL_LETTERS).into_iter().map(|line| (line, false));
        let note = wrapped(&self.note, LABEL_LETTERS + 6).into_iter().map(|line| (line, true));
        label.chain(note).filter(|(line, _)| !line.is_empty()).collect()
    }

    fn height(&self) -> i32 {
        ROW_GAP + (BAR_HEIGHT * self.bars.len() as i32).max(TEXT_HEIGHT * self.lines().len() as i32)
    }

    fn longest(&self) -> f64 {
        self.bars.iter().map(|bar| bar.value).fold(0.0, f64::max)
    }

    fn draw(&self, area: &Area, middle: i32, x: impl Fn(f64) -> i32) -> Drawn {
        let centred = |items: usize, height: i32| {
            (middle - (items as i32 - 1) * height / 2..).step_by(height as usize)
        };
        let lines = self.lines();
        for (y, (text, is_note)) in centred(lines.len(), TEXT_HEIGHT).zip(&lines) {
            let style = if *is_note { lettering(14, &FAINT_INK) } else { lettering(16, &INK) };
            area.draw_text(text, &style, (LEFT, y))?;
        }
        for (y, bar) in centred(self.bars.len(), BAR_HEIGHT).zip(&self.bars) {
            let corners =
                [(x(0.0), y + 1 - BAR_HEIGHT / 2), (x(bar.value), y - 1 + BAR_HEIGHT / 2)];
            area.draw(&Rectangle::new(corners, COLOURS[bar.colour].filled()))?;
            if let Some(error) = bar.error {
                let (low, high) = (x((bar.value - error).max(0.0)), x(bar.reach()));
                area.draw(&PathElement::new([(low, y), (high, y)], INK))?;
                for end in [low, high] {
                    area.draw(&PathElement::new([(end, y - 4), (end, y + 4)], INK))?;
                }
            }
            area.draw_text(&bar.text, &lettering(16, &INK), (x(bar.reach()) + 8, y))?;
        }
        Ok(())
    }
}

impl Bar {
    fn reach(&self) -> f64 {
        self.value + self.error.unwrap_or(0.0)
    }
}
