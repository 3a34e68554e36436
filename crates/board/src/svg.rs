//! Pictures of boards, in plain shapes that every viewer draws alike. One unit is one square.

use std::io::{self, Write};

use crate::{Board, Error, MAX_CHESS_SIDE, Shape, Square};

/// Beyond this a queen is smaller than a pixel.
pub(super) const MAX_SIDE: u32 = 1000;

/// The most boards on one sheet: enough for all of n = 12.
const MAX_BOARDS: usize = 20_000;

/// Drawn, because a viewer may have no font with chess pieces.
const CROWN: &str = "M.24.7 .12.28 .36.5 .5.16 .64.5 .88.28 .76.7z M.24.75h.52v.09h-.52z";

/// A picture of many numbered boards. Its size depends on their number, so it gathers them first.
#[derive(Default)]
pub struct Sheet {
    panels: Vec<Panel>,
    boards: u64,
}

impl Sheet {
    /// Adds a board of the same size as the others.
    ///
    /// # Errors
    ///
    /// Fails beyond 20,000 boards, or layers of cubes.
    pub fn push(&mut self, board: &Board) -> Result<(), Error> {
        self.boards += 1;
        self.panels.extend(Panel::of_layers(board, Some(self.boards)));
        let cause =
            || format!("a sheet holds {MAX_BOARDS} boards, and there are more: set a limit");
        if self.panels.len() > MAX_BOARDS { Err(Error::InvalidRequest(cause())) } else { Ok(()) }
    }

    /// Writes it as SVG.
    ///
    /// # Errors
    ///
    /// Fails if `out` does.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        write_sheet(out, &self.panels)
    }
}

/// Draws one board. A cube is a sheet of its layers.
pub(crate) fn write(out: &mut impl Write, board: &Board) -> io::Result<()> {
    let panels = Panel::of_layers(board, None);
    if board.shape() == Shape::Cube {
        write_sheet(out, &panels)
    } else {
        write_alone(out, &panels[0])
    }
}

/// A flat board, or one layer of a cube.
struct Panel {
    height: u32,
    width: u32,
    queens: Vec<Square>,
    /// Stands below it on a sheet. It must need no escaping.
    caption: String,
}

impl Panel {
    /// `number` is the board's, if it is one of a list.
    fn of_layers(board: &Board, number: Option<u64>) -> Vec<Self> {
        let [layers, height, width] = board.shape().sides(board.n());
        let caption = |layer: u32| match (number, board.shape()) {
            (Some(number), Shape::Cube) => format!("{number}: layer {}", layer + 1),
            (Some(number), _) => number.to_string(),
            (None, _) => format!("layer {}", layer + 1),
        };
        let panel = |layer| Self { height, width, queens: Vec::new(), caption: caption(layer) };
        let mut panels: Vec<Self> = (0..layers).map(panel).collect();
        board.queens().for_each(|queen| panels[queen.layer as usize].queens.push(queen));
        panels
    }

    fn draw(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { height, width, .. } = *self;
        writeln!(out, r##"<rect width="{width}" height="{height}" fill="#f0d9b5"/>"##)?;
        // A square is dark if it is in just one of these stripes. As in chess, a1 is.
        write!(out, r##"<path fill="#b58863" fill-rule="evenodd" d=""##)?;
        (0..height).rev().step_by(2).try_for_each(|row| write!(out, "M0 {row}h{width}v1H0z"))?;
        (1..width).step_by(2).try_for_each(|column| write!(out, "M{column} 0v{height}h1V0z"))?;
        writeln!(out, r#""/>"#)?;
        self.queens.iter().try_for_each(|Square { row, column, .. }| {
            writeln!(
                out,
                r#"<path class="queen" transform="translate({column} {row})" d="{CROWN}"/>"#
            )
        })
    }
}

/// One board, with the names of its files and ranks if it has any.
fn write_alone(out: &mut impl Write, panel: &Panel) -> io::Result<()> {
    let Panel { height, width, .. } = *panel;
    let has_labels = height.max(width) <= MAX_CHESS_SIDE;
    let title = format!("Queens on a board of {height} by {width} squares");
    let margin = if has_labels { 0.6 } else { 0.0 };
    begin(out, &title, [width, height].map(f64::from), margin, (48.0, MAX_SIDE.into()))?;
    panel.draw(out)?;
    if has_labels {
        begin_text(out, 32)?;
        for (index, file) in (0..width).zip('a'..) {
            writeln!(
                out,
                r#"<text x="{}" y="{}">{file}</text>"#,
                100 * index + 50,
                100 * height + 40
            )?;
        }
        for row in 0..height {
            writeln!(out, r#"<text x="-30" y="{}">{}</text>"#, 100 * row + 62, height - row)?;
        }
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}

/// Boards of one size in rows, about as many across as down, each with its caption.
fn write_sheet(out: &mut impl Write, panels: &[Panel]) -> io::Result<()> {
    let (height, width) = panels.first().map_or((0, 0), |panel| (panel.height, panel.width));
    let across = (1..).find(|across| across * across >= panels.len()).unwrap_or(1);
    let (step_across, step_down) = (width as usize + 1, height as usize + 2);
    let size = [across * step_across - 1, (panels.len().div_ceil(across) * step_down).max(1) - 1];
    let title = format!("Boards of {height} by {width} squares: {}", panels.len());
    begin(out, &title, size.map(|side| side as f64), 1.0, (24.0, 4000.0))?;
    for (index, panel) in panels.iter().enumerate() {
        let (left, top) = (index % across * step_across, index / across * step_down);
        writeln!(out, r#"<g class="board" transform="translate({left} {top})">"#)?;
        panel.draw(out)?;
        begin_text(out, 60)?;
        let (middle, below, caption) = (50 * width, 100 * height + 80, &panel.caption);
        writeln!(out, r#"<text x="{middle}" y="{below}">{caption}</text></g></g>"#)?;
    }
    writeln!(out, "</svg>")
}

/// Begins a white page. A square has `pixels`, unless the page would then be larger than `most`.
fn begin(
    out: &mut impl Write,
    title: &str,
    size: [f64; 2],
    margin: f64,
    (pixels, most): (f64, f64),
) -> io::Result<()> {
    let [width, height] = size.map(|side| side + 2.0 * margin);
    let scale = pixels.min(most / width.max(height));
    let ([across, down], corner) =
        ([width, height].map(|side| (scale * side).round()), 0.0 - margin);
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" viewBox="{corner} {corner} {width} {height}">
<title>{title}</title>
<rect x="{corner}" y="{corner}" width="{width}" height="{height}" fill="#fff"/>"##
    )
}

/// Text is in hundredths of a square, because viewers round a font's size.
fn begin_text(out: &mut impl Write, size: u32) -> io::Result<()> {
    writeln!(
        out,
        r#"<g transform="scale(.01)" font-family="sans-serif" font-size="{size}" text-anchor="middle">"#
    )
}
