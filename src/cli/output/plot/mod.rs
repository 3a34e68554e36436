//! The one plot layer: a `Plot` of series or a `BarChart`, as SVG.
//!
//! A command checks its `PlotArg` before the work, and gives the `PlotFile` a `Figure` after it.
//! Every figure is a white page with a title above and a caption below. Its text stays text, so
//! drawing it needs no font.

mod axis;
mod bars;
mod series;

use std::borrow::Cow;
use std::error::Error;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::OutputFile;
use crate::cli::failure::Failure;
pub use axis::Axis;
pub use bars::{Bar, BarChart, BarRow, Panel};
pub use series::{Mark, Plot, Series};

const WIDTH: i32 = 800;
const LINE_HEIGHT: i32 = 20;
const TITLE_LINE_HEIGHT: i32 = 24;
/// Where lines are wrapped. They leave room for the widest of the usual sans-serif fonts.
const TITLE_LETTERS: usize = 68;
const CAPTION_LETTERS: usize = 115;

const GRID: RGBColor = RGBColor(0xe6, 0xe6, 0xe6);
const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
const FAINT_INK: RGBColor = RGBColor(0x66, 0x66, 0x66);
/// Okabe and Ito's colours, which stay distinct for colour-blind readers.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x00, 0x00, 0x00),
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn<T = ()> = Result<T, Box<dyn Error>>;

pub trait Figure {
    fn svg(&self) -> Drawn<String>;
}

pub struct PlotFile(pub OutputFile);

impl PlotFile {
    pub fn write(&self, figure: &impl Figure) -> Result<(), Failure> {
        let svg = figure
            .svg()
            .map_err(|error| Failure::Failed(format!("cannot draw the plot: {error}")))?;
        self.0.write(svg)
    }
}

struct Page<'a> {
    title: &'a str,
    caption: &'a str,
    /// Where the title and the caption begin.
    left: i32,
    body_height: i32,
}

impl Page<'_> {
    fn svg(&self, draw_body: impl FnOnce(&Area) -> Drawn) -> Drawn<String> {
        let title = wrapped(self.title, TITLE_LETTERS);
        let caption: Vec<_> =
            self.caption.lines().flat_map(|line| wrapped(line, CAPTION_LETTERS)).collect();
        let title_height = 20 + TITLE_LINE_HEIGHT * title.len() as i32;
        let height = title_height + self.body_height + LINE_HEIGHT * caption.len() as i32 + 12;
        let mut svg = String::new();
        {
            let size = (WIDTH as u32, height as u32);
            let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
            page.fill(&WHITE)?;
            let (title_area, rest) = page.split_vertically(title_height);
            let (body, caption_area) = rest.split_vertically(self.body_height);

            for (line, text) in (1..).zip(&title) {
                let at = (self.left, TITLE_LINE_HEIGHT * line);
                title_area.draw_text(text, &lettering(22, &INK), at)?;
            }
            draw_body(&body)?;
            for (line, text) in (0..).zip(&caption) {
                let at = (self.left, LINE_HEIGHT * line + LINE_HEIGHT / 2);
                caption_area.draw_text(text, &lettering(14, &FAINT_INK), at)?;
            }
            page.present()?;
        }
        Ok(svg)
    }
}

fn lettering(size: u32, colour: &RGBColor) -> TextStyle<'_> {
    ("sans-serif", size).into_font().color(colour).pos(Pos::new(HPos::Left, VPos::Center))
}

/// The lines that a text needs, up to as many as any title or label that the command accepts.
fn wrapped(text: &str, letters: usize) -> Vec<Cow<'_, str>> {
    const MOST_LINES: usize = 8;
    let mut lines = textwrap::wrap(text, letters);
    if lines.len() > MOST_LINES {
        lines.truncate(MOST_LINES);
        lines[MOST_LINES - 1] += "…";
    }
    lines
}
