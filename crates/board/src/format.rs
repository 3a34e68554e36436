//! Boards as text.

use std::io::{self, Write};

use crate::{Board, Error, MAX_CHESS_SIDE, MAX_GRID_SIDE, MAX_SIDE, Shape, svg};

/// A way to write boards. [`Reader`](crate::Reader) reads all but SVG.
///
/// A row without a queen is `-`, or `null` in JSON, and a cube comes layer by layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// A line for each board, with each row's column from 1: `2 4 1 3`.
    Columns,
    /// A grid of `Q` and `.`, with an empty line between boards.
    Board,
    /// An array of objects: `{"n":4,"columns":[2,4,1,3]}`.
    Json,
    /// A line for each board, with its squares by file: `a2 b4 c1 d3`.
    Algebraic,
    /// An array of boards on one line, each an array of strings such as `".Q.."`.
    Leetcode,
    /// A picture of one board, or a sheet of a few thousand.
    Svg,
    /// The heading `row1,row2,…`, and then a line for each board with each row's column from 1.
    Csv,
    /// A line for each board with its n · n squares, row by row: 1 for a queen, and otherwise 0.
    Flat,
}

crate::names!(Format, "format");

/// With their long lines, these are still read back.
const MAX_CSV_SIDE: u32 = 1_000_000;
const MAX_FLAT_SIDE: u32 = 1000;

/// The most squares that are written one by one.
const MAX_DRAWN_SQUARES: u64 = 100_000_000;

/// What stands around the boards of a list.
#[derive(Clone, Debug)]
pub struct Frame {
    /// Before the first board.
    pub open: String,
    /// Between two.
    pub between: &'static str,
    /// After the last.
    pub close: &'static str,
    /// The whole of a list without boards.
    pub empty: String,
}

impl Format {
    /// The longest side of a board that it can hold.
    pub fn max_n(self) -> u32 {
        match self {
            Self::Columns | Self::Json => MAX_SIDE,
            Self::Csv => MAX_CSV_SIDE,
            Self::Flat => MAX_FLAT_SIDE,
            Self::Board | Self::Leetcode => MAX_GRID_SIDE,
            Self::Algebraic => MAX_CHESS_SIDE,
            Self::Svg => svg::MAX_SIDE,
        }
    }

    /// Checks that it can hold a board of this shape, whose first side is n.
    ///
    /// # Errors
    ///
    /// Fails if the board is too large for it, or is a cube and the format has no layers.
    pub fn check(self, n: u32, shape: Shape) -> Result<(), Error> {
        let (sides, most) = (shape.sides(n), self.max_n());
        let longest = sides[1].max(sides[2]);
        let squares = sides.into_iter().fold(1u64, |all, side| all.saturating_mul(side.into()));
        let cause = match self {
            _ if longest > most => format!("ends at n = {most}, and here n = {longest}"),
            Self::Algebraic if shape == Shape::Cube => {
                "has no names for the layers of a cube".into()
            }
            Self::Board | Self::Leetcode | Self::Flat if squares > MAX_DRAWN_SQUARES => {
                "ends at 100 million squares".into()
            }
            _ => return Ok(()),
        };
        Err(Error::InvalidRequest(format!("the format {self} {cause}")))
    }

    /// Writes one board, as a list of one where the format is a list. `out` should be buffered.
    ///
    /// # Errors
    ///
    /// Fails if `out` does, or with `InvalidInput` where [`check`](Self::check) would or a row has
    /// two queens.
    pub fn write(self, out: &mut impl Write, board: &Board) -> io::Result<()> {
        self.write_with(out, board, "")
    }

    /// The same, with more `fields` in the board's JSON object, such as `"steps":113`.
    ///
    /// # Errors
    ///
    /// As for [`write`](Self::write).
    pub fn write_with(self, out: &mut impl Write, board: &Board, fields: &str) -> io::Result<()> {
        self.check(board.n(), board.shape()).map_err(invalid)?;
        let frame = self.frame(board.n(), board.shape());
        out.write_all(frame.open.as_bytes())?;
        self.write_item(out, board, fields)?;
        out.write_all(frame.close.as_bytes())
    }

    /// What stands around a list of such boards.
    pub fn frame(self, n: u32, shape: Shape) -> Frame {
        let [open, between, close, empty] = match self {
            Self::Columns | Self::Algebraic | Self::Svg | Self::Flat => ["", "", "", ""],
            Self::Board => ["", "\n", "", ""],
            Self::Json => ["[\n  ", ",\n  ", "\n]\n", "[]\n"],
            Self::Leetcode => ["[", ",", "]\n", "[]\n"],
            Self::Csv => {
                let name = |at| match shape {
                    Shape::Cube => format!("layer{}_row{}", at / n + 1, at % n + 1),
                    _ => format!("row{}", at + 1),
                };
                let heading = Vec::from_iter((0..shape.sides(n)[0] * n).map(name)).join(",") + "\n";
                return Frame { open: heading.clone(), between: "", close: "", empty: heading };
            }
        };
        Frame { open: open.into(), between, close, empty: empty.into() }
    }

    /// Writes one board of a list, without its [`frame`](Self::frame).
    ///
    /// # Errors
    ///
    /// As for [`write_with`](Self::write_with).
    #[inline]
    pub fn write_item(self, out: &mut impl Write, board: &Board, fields: &str) -> io::Result<()> {
        match self {
            Self::Svg => svg::write(out, board),
            Self::Algebraic => algebraic(out, board),
            _ if board.fills_square() => self.write_rows(out, board, board.columns(), fields),
            _ => {
                let rows = board.rows().ok_or_else(|| invalid("a row has two queens"))?;
                let rows = Vec::from_iter(rows.iter().map(|column| column.unwrap_or(NO_QUEEN)));
                self.write_rows(out, board, &rows, fields)
            }
        }
    }

    /// `rows` has the column of each row's queen, through all the layers.
    #[inline(always)]
    fn write_rows(
        self,
        out: &mut impl Write,
        board: &Board,
        rows: &[u32],
        fields: &str,
    ) -> io::Result<()> {
        let (n, is_cube) = (board.n(), board.shape() == Shape::Cube);
        let width = board.shape().sides(n)[2] as usize;
        let layers = || rows.chunks(n.max(1) as usize);
        match self {
            Self::Columns if is_cube => {
                bracketed(out, layers(), b" ", |out, layer| numbers(out, layer, b' ', "-"))?;
            }
            Self::Columns => numbers(out, rows, b' ', "-")?,
            Self::Csv => numbers(out, rows, b',', "-")?,
            Self::Flat => {
                let mut marks = Marks::new("", ["0", "1"], " ", width, "");
                separated(out, rows, b" ", |out, &column| marks.write(out, column))?;
            }
            Self::Board => {
                let mut marks = Marks::new("", [".", "Q"], " ", width, "\n");
                return separated(out, (1..).zip(layers()), b"\n", |out, (number, layer)| {
                    if is_cube {
                        writeln!(out, "layer {number}")?;
                    }
                    layer.iter().try_for_each(|&column| marks.write(out, column))
                });
            }
            Self::Leetcode => {
                let mut marks = Marks::new("\"", [".", "Q"], "", width, "\"");
                let mut grid = |out: &mut _, layer: &[u32]| {
                    separated(out, layer, b",", |out, &column| marks.write(out, column))
                };
                return bracketed(out, [rows], b"", |out, rows| match is_cube {
                    true => bracketed(out, layers(), b",", &mut grid),
                    false => grid(out, rows),
                });
            }
            Self::Json => {
                write!(out, r#"{{"n":{n},"#)?;
                if !board.fills_square() {
                    write!(out, r#""width":{width},"queens":{},"#, board.queens().len())?;
                }
                let list = |out: &mut _, layer| numbers(out, layer, b',', "null");
                out.write_all(if is_cube { br#""layers":["# } else { br#""columns":["# })?;
                if is_cube { bracketed(out, layers(), b",", list) } else { list(out, rows) }?;
                out.write_all(if fields.is_empty() { b"]" } else { b"]," })?;
                return out.write_all(fields.as_bytes()).and_then(|()| out.write_all(b"}"));
            }
            Self::Svg | Self::Algebraic => unreachable!("these are not written row by row"),
        }
        out.write_all(b"\n")
    }
}

/// Stands for the column of a row that has no queen.
const NO_QUEEN: u32 = u32::MAX;

fn invalid(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, cause)
}

fn separated<W: Write, T>(
    out: &mut W,
    items: impl IntoIterator<Item = T>,
    separator: &[u8],
    mut write: impl FnMut(&mut W, T) -> io::Result<()>,
) -> io::Result<()> {
    items.into_iter().enumerate().try_for_each(|(index, item)| {
        if index > 0 {
            out.write_all(separator)?;
        }
        write(out, item)
    })
}

/// Each item in square brackets.
fn bracketed<W: Write, T>(
    out: &mut W,
    items: impl IntoIterator<Item = T>,
    separator: &[u8],
    mut write: impl FnMut(&mut W, T) -> io::Result<()>,
) -> io::Result<()> {
    separated(out, items, separator, |out, item| {
        out.write_all(b"[")?;
        write(out, item)?;
        out.write_all(b"]")
    })
}

/// The text of an empty row, into which each row's queen is put for as long as it is written.
struct Marks {
    text: Vec<u8>,
    queen: u8,
    first: usize,
    step: usize,
}

impl Marks {
    /// `between` is one character, or none.
    #[inline]
    fn new(
        open: &str,
        [empty, queen]: [&str; 2],
        between: &str,
        width: usize,
        close: &str,
    ) -> Self {
        let step = 1 + between.len();
        let squares = (step * width).saturating_sub(between.len());
        let mut text = Vec::with_capacity(open.len() + squares + close.len());
        text.extend(open.bytes());
        text.resize(open.len() + squares, empty.as_bytes()[0]);
        if let Some(space) = between.bytes().next() {
            text[open.len()..].iter_mut().skip(1).step_by(2).for_each(|byte| *byte = space);
        }
        text.extend(close.bytes());
        Self { text, queen: queen.as_bytes()[0], first: open.len(), step }
    }

    #[inline]
    fn write(&mut self, out: &mut impl Write, column: u32) -> io::Result<()> {
        if column == NO_QUEEN {
            return out.write_all(&self.text);
        }
        let at = self.first + self.step * column as usize;
        let empty = std::mem::replace(&mut self.text[at], self.queen);
        let written = out.write_all(&self.text);
        self.text[at] = empty;
        written
    }
}

/// The most numbers in a `ShortLine`, and the greatest.
const SHORT: usize = 32;

/// A line of short words that is put together on the stack. A list has billions of them, and
/// `write!` would take several times as long as the search.
struct ShortLine {
    bytes: [u8; 4 * SHORT + 2],
    len: usize,
}

/// The digits of each small number, and how many they are.
static DECIMAL: [([u8; 2], usize); SHORT + 1] = {
    let mut table = [([0; 2], 0); _];
    let mut number = 0;
    while number < table.len() {
        let (tens, ones) = (b'0' + number as u8 / 10, b'0' + number as u8 % 10);
        table[number] = if number < 10 { ([ones, 0], 1) } else { ([tens, ones], 2) };
        number += 1;
    }
    table
};

impl ShortLine {
    const EMPTY: Self = Self { bytes: [0; _], len: 0 };

    #[inline]
    fn push(&mut self, byte: u8) {
        self.bytes[self.len] = byte;
        self.len += 1;
    }

    /// Adds a number and a separator, without a branch on the number's length.
    #[inline]
    fn push_number(&mut self, number: u32, separator: u8) {
        let (digits, len) = DECIMAL[number as usize];
        let room = &mut self.bytes[self.len..self.len + 3];
        room[..2].copy_from_slice(&digits);
        room[len] = separator;
        self.len += len + 1;
    }

    #[inline]
    fn without_last_separator(&self) -> &[u8] {
        &self.bytes[..self.len.saturating_sub(1)]
    }
}

/// The columns from 1, with `none` for a row that has no queen.
#[inline]
fn numbers(out: &mut impl Write, columns: &[u32], separator: u8, none: &str) -> io::Result<()> {
    if columns.len() > SHORT || columns.iter().fold(0, |all, column| all | column) >= SHORT as u32 {
        return separated(out, columns, &[separator], |out, &column| match column {
            NO_QUEEN => out.write_all(none.as_bytes()),
            column => write!(out, "{}", column + 1),
        });
    }
    let mut line = ShortLine::EMPTY;
    for column in columns {
        line.push_number(column + 1, separator);
    }
    out.write_all(line.without_last_separator())
}

fn algebraic(out: &mut impl Write, board: &Board) -> io::Result<()> {
    Format::Algebraic.check(board.n(), board.shape()).map_err(invalid)?;
    // For each file, the set of its queens' ranks.
    let (mut files, mut ranks) = ([0u32; MAX_CHESS_SIDE as usize], 0u32);
    for queen in board.queens() {
        files[queen.column as usize] |= 1 << (board.n() - queen.row);
        ranks |= 1 << queen.row;
    }
    if ranks.count_ones() as usize != board.queens().len() {
        return Err(invalid("a row has two queens"));
    }
    let mut line = ShortLine::EMPTY;
    for (letter, &ranks) in (b'a'..).zip(&files) {
        for rank in crate::bits::ones(ranks) {
            line.push(letter);
            line.push_number(rank, b' ');
        }
    }
    out.write_all(line.without_last_separator())?;
    out.write_all(b"\n")
}
