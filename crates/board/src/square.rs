//! One square, and its name in chess notation.

use crate::{Error, MAX_CHESS_SIDE, Shape};

/// A square of a flat board, or of one layer of a cube. Squares are ordered as text is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Square {
    /// From 0. A flat board has only layer 0.
    #[cfg_attr(feature = "serde", serde(default))]
    pub layer: u32,
    /// From 0 at the top.
    pub row: u32,
    /// From 0 at the left.
    pub column: u32,
}

/// From its layer, row and column.
impl From<[u32; 3]> for Square {
    #[inline]
    fn from([layer, row, column]: [u32; 3]) -> Self {
        Self { layer, row, column }
    }
}

impl Square {
    /// A square of a flat board.
    #[inline]
    pub const fn new(row: u32, column: u32) -> Self {
        Self { layer: 0, row, column }
    }

    /// Its layer, row and column.
    #[inline]
    pub fn axes(self) -> [u32; 3] {
        [self.layer, self.row, self.column]
    }

    /// The square of an n × n board that has this name, in either case. `a1` is at the bottom left.
    ///
    /// ```
    /// use queens_board::Square;
    ///
    /// assert_eq!(Square::from_chess("b4", 8)?, Square::new(4, 1));
    /// # Ok::<(), queens_board::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if the board has no such square, or is too large for chess notation.
    pub fn from_chess(name: &str, n: u32) -> Result<Self, Error> {
        let problem = match file_and_rank(name) {
            None => format!("{name:?} is no square: write a letter and a number, such as b4"),
            Some(_) if n > MAX_CHESS_SIDE => {
                format!("chess notation ends at n = {MAX_CHESS_SIDE}, and here n = {n}")
            }
            Some((column, rank)) if column < n && (1..=n).contains(&rank) => {
                return Ok(Self::new(n - rank, column));
            }
            Some(_) => format!("{name} is off the {n} × {n} board"),
        };
        Err(Error::InvalidRequest(problem))
    }

    /// The square of an n × n board that has this [`name`](Self::name). On any board it may also be
    /// `row 5 column 2`, `r5c2`, `5:2` or `5,2`, which count from 1 at the top left.
    ///
    /// # Errors
    ///
    /// Fails if the board has no such square.
    pub fn from_name(name: &str, n: u32) -> Result<Self, Error> {
        let plain = name.to_ascii_lowercase().replace([' ', '(', ')'], "");
        let numbers = [("row", "column"), ("r", "c"), ("", ":"), ("", ",")].iter().find_map(
            |(before, between)| {
                let (row, column) = plain.strip_prefix(before)?.split_once(between)?;
                row.parse::<u32>().ok().zip(column.parse::<u32>().ok())
            },
        );
        let cause = match numbers {
            Some((row @ 1.., column @ 1..)) if row.max(column) <= n => {
                return Ok(Self::new(row - 1, column - 1));
            }
            Some(_) => format!("{name} is off the {n} × {n} board: rows and columns count from 1"),
            None if file_and_rank(name).is_none() => {
                format!("{name:?} is no square: write it as b4, or as 5:2 for row 5 and column 2")
            }
            None if n <= MAX_CHESS_SIDE => return Self::from_chess(name, n),
            None => format!(
                "chess notation ends at n = {MAX_CHESS_SIDE}, and here n = {n}: \
                 write 5:2 for row 5 and column 2"
            ),
        };
        Err(Error::InvalidRequest(cause))
    }

    /// Its name on an n × n board: `b4` or, where chess notation has none, `row 5 column 2`, from 1.
    pub fn name(self, n: u32) -> String {
        if n <= MAX_CHESS_SIDE && self.is_on_board(n) {
            format!("{}{}", char::from(b'a' + self.column as u8), n - self.row)
        } else {
            format!("row {} column {}", u64::from(self.row) + 1, u64::from(self.column) + 1)
        }
    }

    /// Its name on a board of any shape. Only a square board has chess notation.
    pub fn name_on(self, n: u32, shape: Shape) -> String {
        let [layer, row, column] = self.axes().map(|at| u64::from(at) + 1);
        match shape {
            _ if shape == Shape::Cube || layer > 1 => {
                format!("layer {layer} row {row} column {column}")
            }
            Shape::Square => self.name(n),
            _ => format!("row {row} column {column}"),
        }
    }

    pub(crate) fn is_within(self, sides: [u32; 3]) -> bool {
        self.axes().into_iter().zip(sides).all(|(at, side)| at < side)
    }

    pub(crate) fn is_on_board(self, n: u32) -> bool {
        self.is_within([1, n, n])
    }

    pub(crate) fn check(self, n: u32) -> Result<(), Error> {
        self.is_on_board(n).then_some(()).ok_or_else(|| {
            Error::InvalidRequest(format!(
                "{} is off the {n} × {n} board",
                self.name_on(n, Shape::Square)
            ))
        })
    }

    /// Every square of the n × n board, in order.
    pub fn all(n: u32) -> impl Iterator<Item = Self> + Clone {
        (0..n).flat_map(move |row| (0..n).map(move |column| Self::new(row, column)))
    }

    /// Its place among [`all`](Self::all).
    #[inline]
    pub fn index(self, n: u32) -> usize {
        self.row as usize * n as usize + self.column as usize
    }

    /// The numbers of its row, its column and its two diagonals. The rows come first, then the
    /// columns, and then the diagonals of each direction.
    #[inline]
    pub fn lines(self, n: u32) -> [usize; 4] {
        let (n, row, column) = (n as usize, self.row as usize, self.column as usize);
        [row, n + column, 2 * n + row + column, 5 * n + row - column]
    }

    /// A bound on the numbers of [`lines`](Self::lines).
    pub fn line_count(n: u32) -> usize {
        6 * n as usize
    }
}

/// The file, from 0, and the rank of `b4`, or of `Qb4` as chess players write a queen there.
pub(crate) fn file_and_rank(name: &str) -> Option<(u32, u32)> {
    let (letters, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    match letters.as_bytes() {
        [file] | [b'Q' | b'q', file] if file.is_ascii_alphabetic() => {
            Some(((file.to_ascii_lowercase() - b'a').into(), digits.parse().ok()?))
        }
        _ => None,
    }
}
