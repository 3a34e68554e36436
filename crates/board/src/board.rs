//! Queens on a board.

use std::cmp::Ordering;
use std::fmt;

use crate::{Error, Fault, Format, MAX_CUBE_SIDE, MAX_SIDE, Problem, Shape, Square, Symmetry};

/// Any number of queens on a square, a rectangle or a cube. They may attack each other.
///
/// Boards are in the lexicographic order of their queens. With one queen in each row of a square,
/// that is the order of their columns.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "Stored", try_from = "Stored")
)]
pub struct Board {
    n: u32,
    shape: Shape,
    /// Each queen's column, in the order in which text is read.
    columns: Vec<u32>,
    /// Each queen's row, counted on through a cube's layers. It is left empty where queen i is in
    /// row i, which halves a large plain board, and spares a list any work for it.
    rows: Vec<u32>,
}

impl Board {
    /// The square board that has each row's queen in the given column, from 0.
    ///
    /// # Errors
    ///
    /// Fails if a column is off the board, or if there are more than [`MAX_SIDE`] rows.
    pub fn new(columns: impl Into<Vec<u32>>) -> Result<Self, Error> {
        let columns = columns.into();
        let n = columns.len();
        if n > MAX_SIDE as usize {
            return Err(Error::InvalidRequest(format!("a board has at most {MAX_SIDE} rows")));
        }
        match columns.iter().find(|&&column| column as usize >= n) {
            Some(column) => Err(Error::InvalidRequest(format!(
                "column {column}, from 0, is off a board of {n} rows"
            ))),
            None => Ok(Self { n: n as u32, shape: Shape::Square, columns, rows: Vec::new() }),
        }
    }

    /// The queens on these squares of a board whose first side is n.
    ///
    /// # Errors
    ///
    /// Fails if a square is off the board or is there twice, or if a side is above [`MAX_SIDE`], or
    /// a cube's above [`MAX_CUBE_SIDE`].
    pub fn with_queens(
        n: u32,
        shape: Shape,
        queens: impl Into<Vec<Square>>,
    ) -> Result<Self, Error> {
        let (mut queens, shape, sides) = (queens.into(), shape.simplified(n), shape.sides(n));
        queens.sort_unstable();
        let longest = if shape == Shape::Cube { MAX_CUBE_SIDE } else { MAX_SIDE };
        let cause = if sides.iter().any(|&side| side > longest) {
            format!("a {}'s side is at most {longest}", shape.name())
        } else if let Some(off) = queens.iter().find(|queen| !queen.is_within(sides)) {
            format!("{} is off the {} board", off.name_on(n, shape), shape.dimensions(n))
        } else if let Some(pair) = queens.windows(2).find(|pair| pair[0] == pair[1]) {
            format!("there are two queens on {}", pair[0].name_on(n, shape))
        } else {
            let rows = queens.iter().map(|queen| queen.layer * n + queen.row);
            let is_compact = rows.clone().eq(0..queens.len() as u32);
            let rows = if is_compact { Vec::new() } else { rows.collect() };
            let columns = queens.iter().map(|queen| queen.column).collect();
            return Ok(Self { n, shape, columns, rows });
        };
        Err(Error::InvalidRequest(cause))
    }

    /// Becomes what [`new`](Self::new) would give, in the memory that it has.
    ///
    /// # Panics
    ///
    /// Panics if a column is off the board.
    #[inline]
    pub fn refill(&mut self, columns: &[u32]) {
        (self.n, self.shape) = (columns.len() as u32, Shape::Square);
        assert!(columns.iter().fold(true, |fits, &column| fits & (column < self.n)));
        self.rows.clear();
        columns.clone_into(&mut self.columns);
    }

    /// The board's first side.
    #[inline]
    pub fn n(&self) -> u32 {
        self.n
    }

    /// The board's form.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The column of each of the [`queens`](Self::queens), from 0. If the board
    /// [`fills_square`](Self::fills_square), those are the columns of its rows.
    #[inline]
    pub fn columns(&self) -> &[u32] {
        &self.columns
    }

    /// The queens' squares, in the order in which text is read.
    #[inline]
    pub fn queens(&self) -> impl ExactSizeIterator<Item = Square> + DoubleEndedIterator + Clone {
        self.columns.iter().enumerate().map(|(index, &column)| {
            let row = self.rows.get(index).map_or(index as u32, |&row| row);
            match self.shape {
                Shape::Cube => Square { layer: row / self.n, row: row % self.n, column },
                _ => Square::new(row, column),
            }
        })
    }

    /// Whether a queen stands on the square.
    pub fn has(&self, square: Square) -> bool {
        if !square.is_within(self.shape.sides(self.n)) {
            return false;
        }
        let row = square.layer * self.n + square.row;
        if self.rows.is_empty() {
            return self.columns.get(row as usize) == Some(&square.column);
        }
        let [start, end] = [row, row + 1].map(|row| self.rows.partition_point(|&it| it < row));
        self.columns[start..end].binary_search(&square.column).is_ok()
    }

    /// Whether it is a square with one queen in each row.
    #[inline]
    pub fn fills_square(&self) -> bool {
        self.shape == Shape::Square && self.rows.is_empty() && self.columns.len() == self.n as usize
    }

    /// For each row, counted on through a cube's layers, the column of its queen if it has one.
    /// `None` if a row has two.
    pub fn rows(&self) -> Option<Vec<Option<u32>>> {
        let [layers, rows, _] = self.shape.sides(self.n);
        let mut columns = vec![None; (layers * rows) as usize];
        let is_alone = self.queens().all(|Square { layer, row, column }| {
            columns[(layer * rows + row) as usize].replace(column).is_none()
        });
        is_alone.then_some(columns)
    }

    /// Why this is no solution of the plain problem of its size. The time is linear in n.
    pub fn fault(&self) -> Option<Fault> {
        Problem::new(self.n).fault(self)
    }

    /// Whether it has n queens on the n × n board, of which none attacks another.
    pub fn is_solution(&self) -> bool {
        self.fault().is_none()
    }

    /// The board turned or reflected. `None` if that does not carry it onto itself, as a quarter
    /// turn does not a rectangle.
    pub fn image(&self, symmetry: Symmetry) -> Option<Self> {
        let sides = self.shape.sides(self.n);
        let queens = || Vec::from_iter(self.queens().map(|queen| symmetry.apply(queen, sides)));
        symmetry.fits(sides).then(|| Self::with_queens(self.n, self.shape, queens()).ok())?
    }

    /// The different boards among its images, the least first.
    pub fn orbit(&self) -> Vec<Self> {
        let symmetries = Symmetry::of(self.n, self.shape);
        let mut images: Vec<Self> = symmetries.filter_map(|it| self.image(it)).collect();
        images.sort_unstable();
        images.dedup();
        images
    }

    /// The size of its [`orbit`](Self::orbit), if it is the least board there.
    #[inline]
    pub fn orbit_size_if_least(&self) -> Option<u32> {
        let mut rows = [0; u32::BITS as usize];
        if let Some(rows) = rows.get_mut(..self.n as usize).filter(|_| self.fills_square()) {
            let mut used = 0u32;
            for (row, &column) in (0..).zip(&self.columns) {
                (rows[column as usize], used) = (row, used | 1 << column);
            }
            if used == crate::bits::first(self.n) {
                return orbit_size_of_least_permutation(&self.columns, rows);
            }
        }
        let orbit = self.orbit();
        (orbit[0] == *self).then_some(orbit.len() as u32)
    }
}

/// A list asks this of every solution, so it builds no image: the first row or two nearly always
/// decide. Each image is the board or its transpose, read from either end and from either side.
fn orbit_size_of_least_permutation(columns: &[u32], transposed: &[u32]) -> Option<u32> {
    let (n, mut symmetries) = (columns.len(), 0);
    for lines in [columns, transposed] {
        for (upwards, mirrored) in [(false, false), (false, true), (true, false), (true, true)] {
            let image = (0..n).map(|row| {
                let column = lines[if upwards { n - 1 - row } else { row }];
                if mirrored { n as u32 - 1 - column } else { column }
            });
            match image.cmp(columns.iter().copied()) {
                Ordering::Less => return None,
                Ordering::Equal => symmetries += 1,
                Ordering::Greater => {}
            }
        }
    }
    Some(8 / symmetries)
}

impl Ord for Board {
    fn cmp(&self, other: &Self) -> Ordering {
        let form = |board: &Self| (board.shape.sides(board.n), board.shape == Shape::Cube);
        self.queens().cmp(other.queens()).then_with(|| form(self).cmp(&form(other)))
    }
}

impl PartialOrd for Board {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Writes each row's column from 1, as in `2 4 1 3`, and `{:#}` draws the grid. Neither ends with a
/// line end. A board with two queens in a row is the list of their squares.
impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let draws = formatter.alternate() && Format::Board.check(self.n, self.shape).is_ok();
        let (format, mut text) = (if draws { Format::Board } else { Format::Columns }, Vec::new());
        if format.write(&mut text, self).is_err() {
            let names = self.queens().map(|queen| queen.name_on(self.n, self.shape));
            return formatter.pad(&Vec::from_iter(names).join(", "));
        }
        formatter.pad(String::from_utf8_lossy(&text).trim_end())
    }
}

/// A board for serde. One that fills a square is the list of its columns, from 0.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(untagged)]
enum Stored {
    Columns(Vec<u32>),
    Queens { n: u32, shape: Shape, queens: Vec<Square> },
}

#[cfg(feature = "serde")]
impl From<Board> for Stored {
    fn from(board: Board) -> Self {
        match board.fills_square() {
            true => Self::Columns(board.columns),
            false => {
                Self::Queens { n: board.n, shape: board.shape, queens: board.queens().collect() }
            }
        }
    }
}

#[cfg(feature = "serde")]
impl TryFrom<Stored> for Board {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self, Error> {
        match stored {
            Stored::Columns(columns) => Self::new(columns),
            Stored::Queens { n, shape, queens } => Self::with_queens(n, shape, queens),
        }
    }
}
