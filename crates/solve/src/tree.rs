//! Searches that place queens one by one, and take them back.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use queens_board::{Position, Problem, Square};
use queens_count::dfs::{Listing, allowed_squares, tightened};
use queens_count::simd::Supported;
use queens_count::{Error, machine};

use crate::trial::{Found, Stop, Trial};

/// The first solution in lexicographic order, from the search that lists them all. Its steps are those
/// of the textbook search, whatever the kernel and the threads.
pub(crate) fn backtrack(trial: &mut Trial) -> Found {
    let problem = Problem::new(trial.n as u32).with_position(trial.position.cloned());
    let allowed = allowed_squares(&problem);
    if trial.position.is_some() && tightened(&allowed).contains(&0) {
        return Ok(None);
    }
    let kernel = Supported::choose(trial.budget.kernel).map_err(Error::from)?;
    let flow = Listing::new(allowed, kernel).run(
        machine::thread_count(trial.budget.threads)?,
        |batch| (batch.first(), batch.first_root()),
        |((first, placed), root)| {
            trial.offer_partial(root.len(), || root);
            trial.count(placed);
            match first {
                Some(columns) => ControlFlow::Break(Ok(Some(columns))),
                None => trial
                    .look()
                    .map_or_else(|stop| ControlFlow::Break(Err(stop)), ControlFlow::Continue),
            }
        },
    )?;
    flow.break_value().unwrap_or(Ok(None))
}

/// Some queens that do not attack each other, in Wirth's three arrays.
struct Partial<'a> {
    n: usize,
    position: Option<&'a Position>,
    /// In the order of their placing.
    queens: Vec<Square>,
    in_column: Vec<bool>,
    on_sum: Vec<bool>,
    on_difference: Vec<bool>,
}

impl<'a> Partial<'a> {
    fn new(trial: &Trial<'a>) -> Self {
        let n = trial.n;
        let [in_column, on_sum, on_difference] = [n, 2 * n, 2 * n].map(|lines| vec![false; lines]);
        Self { n, position: trial.position, queens: Vec::new(), in_column, on_sum, on_difference }
    }

    fn placed(&self) -> usize {
        self.queens.len()
    }

    #[inline]
    fn is_safe(&self, row: usize, column: usize) -> bool {
        !(self.in_column[column]
            | self.on_sum[row + column]
            | self.on_difference[self.n + row - column])
            && self.position.is_none_or(|position| position.allows(square(row, column)))
    }

    /// Puts a queen on a safe square, and offers the board.
    #[inline]
    fn place(&mut self, row: usize, column: usize, trial: &mut Trial) {
        self.mark(row, column, true);
        self.queens.push(square(row, column));
        trial.offer_partial(self.placed(), || self.queens.clone());
    }

    /// Takes the last queen back.
    #[inline]
    fn take_back(&mut self) {
        let queen = self.queens.pop().expect("a queen was placed");
        self.mark(queen.row as usize, queen.column as usize, false);
    }

    /// The columns of a full board.
    fn into_columns(mut self) -> Vec<u32> {
        self.queens.sort_unstable();
        self.queens.iter().map(|queen| queen.column).collect()
    }

    /// The columns that the first row must try. On a board that is its own mirror image, a solution
    /// that begins in the right half has a twin that begins in the left.
    fn columns_up_to_mirror(&self) -> usize {
        let is_own_mirror = self.position.is_none_or(|position| {
            let twin =
                |square: Square| Square { column: position.n() - 1 - square.column, ..square };
            Square::all(position.n())
                .all(|square| position.allows(square) == position.allows(twin(square)))
        });
        if is_own_mirror { self.n.div_ceil(2) } else { self.n }
    }

    #[inline]
    fn mark(&mut self, row: usize, column: usize, taken: bool) {
        self.in_column[column] = taken;
        self.on_sum[row + column] = taken;
        self.on_difference[self.n + row - column] = taken;
    }
}

fn square(row: usize, column: usize) -> Square {
    Square::new(row as u32, column as u32)
}

/// Wirth's search, row by row and from the left. It tests every square of a row against the three
/// arrays, and each test is a step.
pub fn wirth(trial: &mut Trial) -> Found {
    let mut board = Partial::new(trial);
    Ok(by_arrays(&mut board, trial.n, trial)?.then(|| board.into_columns()))
}

/// Leaves out the right half of the first row.
pub fn wirth_mirror(trial: &mut Trial) -> Found {
    let mut board = Partial::new(trial);
    let width = board.columns_up_to_mirror();
    Ok(by_arrays(&mut board, width, trial)?.then(|| board.into_columns()))
}

/// Also keeps the free columns in a linked list, and so tests no other.
pub fn wirth_lists(trial: &mut Trial) -> Found {
    let mut board = Partial::new(trial);
    let width = board.columns_up_to_mirror();
    // The free column after each. The place n is the list's head, and the value n its end.
    let mut next: Vec<usize> = (1..=board.n).chain([0]).collect();
    Ok(by_list(&mut board, &mut next, width, trial)?.then(|| board.into_columns()))
}

/// Fills the board from its next row on, which tries its first `width` columns.
fn by_arrays(board: &mut Partial, width: usize, trial: &mut Trial) -> Result<bool, Stop> {
    let row = board.placed();
    if row == board.n {
        return Ok(true);
    }
    for column in 0..width {
        trial.spend(1)?;
        if board.is_safe(row, column) {
            board.place(row, column, trial);
            if by_arrays(board, board.n, trial)? {
                return Ok(true);
            }
            board.take_back();
        }
    }
    Ok(false)
}

fn by_list(
    board: &mut Partial,
    next: &mut [usize],
    width: usize,
    trial: &mut Trial,
) -> Result<bool, Stop> {
    let (row, mut previous) = (board.placed(), board.n);
    while next[previous] < width {
        let column = next[previous];
        trial.spend(1)?;
        if board.is_safe(row, column) {
            board.place(row, column, trial);
            next[previous] = next[column];
            if by_list(board, next, board.n, trial)? {
                return Ok(true);
            }
            next[previous] = column;
            board.take_back();
        }
        previous = column;
    }
    Ok(row == board.n)
}

/// Wirth's search with filtering ahead. Each queen strikes its squares from the rows below, and the
/// search turns back as soon as one of those has none left. A step is a queen placed.
#[derive(Clone, Copy)]
pub struct Filter {
    /// Whether a row without a square ends a branch before the search gets to it.
    pub looks_ahead: bool,
}

struct FilterSearch<'a> {
    filter: Filter,
    board: Partial<'a>,
    /// Row by row, whether each square is still open.
    open: Vec<bool>,
    open_in_row: Vec<usize>,
    /// The squares that the placed queens have struck, as rows and columns.
    struck: Vec<(usize, usize)>,
}

impl Filter {
    pub const TUNED: Self = Self { looks_ahead: true };

    pub fn search(self, trial: &mut Trial) -> Found {
        let (n, board) = (trial.n, Partial::new(trial));
        let open: Vec<bool> =
            (0..n * n).map(|square| board.is_safe(square / n, square % n)).collect();
        let count = |row| open[row * n..][..n].iter().filter(|&&open| open).count();
        let (open_in_row, width) = ((0..n).map(count).collect(), board.columns_up_to_mirror());
        let mut search =
            FilterSearch { filter: self, board, open, open_in_row, struck: Vec::new() };
        Ok(search.fill(width, trial)?.then(|| search.board.into_columns()))
    }
}

impl FilterSearch<'_> {
    fn fill(&mut self, width: usize, trial: &mut Trial) -> Result<bool, Stop> {
        let (n, row, struck_before) = (self.board.n, self.board.placed(), self.struck.len());
        if row == n {
            return Ok(true);
        }
        for column in 0..width {
            if !self.open[row * n + column] {
                continue;
            }
            trial.spend(1)?;
            self.board.place(row, column, trial);
            if self.strike(row, column) && self.fill(n, trial)? {
                return Ok(true);
            }
            for (row, column) in self.struck.drain(struck_before..) {
                self.open[row * n + column] = true;
                self.open_in_row[row] += 1;
            }
            self.board.take_back();
        }
        Ok(false)
    }

    /// Strikes what a queen attacks below itself, and says whether the branch is still alive.
    fn strike(&mut self, row: usize, column: usize) -> bool {
        let n = self.board.n;
        for (below, distance) in (row + 1..n).zip(1..) {
            for column in [column.wrapping_sub(distance), column, column + distance] {
                if column < n && std::mem::take(&mut self.open[below * n + column]) {
                    self.open_in_row[below] -= 1;
                    self.struck.push((below, column));
                }
            }
            if self.filter.looks_ahead && self.open_in_row[below] == 0 {
                return false;
            }
        }
        true
    }
}

/// Most queens by a regular pattern, and the rest by a blind search.
///
/// The pattern is two lines of knight's moves, which begin where the seed says and wrap around the
/// edge. It leaves out the squares that are attacked, and some rows more. A breadth-first search
/// lists the ways to fill those of the empty rows that have the fewest squares, and a depth-first
/// search goes on from each, for a while. If none gets through, another pattern is laid.
#[derive(Clone, Copy)]
pub struct DfsBfs {
    /// The rows of an n × n board that the pattern leaves to the search, at the least.
    pub searched_rows: fn(usize) -> usize,
    /// The branches that the breadth-first search opens.
    pub breadth: usize,
    /// The squares that the depth-first search may test in each branch.
    pub depth: u64,
}

impl DfsBfs {
    pub const TUNED: Self =
        Self { searched_rows: |n| (n / 2).clamp(4, 12).min(n), breadth: 8, depth: 500 };

    pub fn search(self, trial: &mut Trial) -> Found {
        loop {
            let mut board = Partial::new(trial);
            let rows = self.lay_pattern(&mut board, trial)?;
            let squares = |&row: &usize| (0..trial.n).filter(|&c| board.is_safe(row, c)).collect();
            let mut rest: Vec<Row> = rows.iter().map(|row| (*row, squares(row))).collect();
            rest.sort_by_key(|(_, columns)| columns.len());
            trial.spend((rows.len() * trial.n) as u64)?;
            for branch in self.breadth_first(&mut board, &rest, trial)? {
                follow(&mut board, &rest, &branch, trial);
                let until = trial.steps() + self.depth;
                if depth_first(&mut board, &rest[branch.len()..], until, trial)? {
                    return Ok(Some(board.into_columns()));
                }
                branch.iter().for_each(|_| board.take_back());
            }
        }
    }

    /// Gives the rows that it leaves empty.
    fn lay_pattern(self, board: &mut Partial, trial: &mut Trial) -> Result<Vec<usize>, Stop> {
        let n = trial.n;
        trial.spend(n as u64)?;
        let starts = [(); 2].map(|()| trial.random.below(n.max(1)));
        let searched = (self.searched_rows)(n);
        let mut left = Vec::new();
        for row in 0..n {
            let column = (starts[usize::from(row >= n / 2)] + 2 * row) % n;
            if (searched / 2..n - searched.div_ceil(2)).contains(&row) && board.is_safe(row, column)
            {
                board.place(row, column, trial);
            } else {
                left.push(row);
            }
        }
        Ok(left)
    }

    /// The ways to begin the rest, each as the columns of its first rows.
    fn breadth_first(
        self,
        board: &mut Partial,
        rest: &[Row],
        trial: &mut Trial,
    ) -> Result<VecDeque<Vec<usize>>, Stop> {
        let mut queue = VecDeque::from([Vec::new()]);
        while queue.len() < self.breadth
            && let Some(branch) = queue.pop_front_if(|branch| branch.len() < rest.len())
        {
            let (row, columns) = &rest[branch.len()];
            trial.spend(columns.len() as u64)?;
            follow(board, rest, &branch, trial);
            let safe = columns.iter().filter(|&&column| board.is_safe(*row, column));
            queue.extend(safe.map(|&column| [&branch[..], &[column]].concat()));
            branch.iter().for_each(|_| board.take_back());
        }
        Ok(queue)
    }
}

/// A row, and the columns that the pattern leaves safe in it.
type Row = (usize, Vec<usize>);

fn follow(board: &mut Partial, rest: &[Row], branch: &[usize], trial: &mut Trial) {
    rest.iter().zip(branch).for_each(|((row, _), &column)| board.place(*row, column, trial));
}

fn depth_first(
    board: &mut Partial,
    rest: &[Row],
    until: u64,
    trial: &mut Trial,
) -> Result<bool, Stop> {
    let Some(((row, columns), rest)) = rest.split_first() else { return Ok(true) };
    for &column in columns {
        if trial.steps() >= until {
            break;
        }
        trial.spend(1)?;
        if board.is_safe(*row, column) {
            board.place(*row, column, trial);
            if depth_first(board, rest, until, trial)? {
                return Ok(true);
            }
            board.take_back();
        }
    }
    Ok(false)
}
