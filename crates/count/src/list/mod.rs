//! The solutions themselves, in lexicographic order.

mod parts;
#[cfg(test)]
mod tests;

use std::fmt;
use std::iter::FusedIterator;
use std::ops::ControlFlow;

use queens_board::{Board, Format, Problem, Sheet, bits};

use self::parts::{Part, Parts};
use crate::dfs::{Batch, Cursor, Listing, allowed_squares};
use crate::simd::Supported;
use crate::variant::{self, Task};
use crate::{Cancel, Counter, Error, Kernel, machine};

/// Lists a problem's solutions in lexicographic order, in memory that does not grow with their number.
///
/// The plain problem and its positions are listed on all cores, and the variants on one. The result is
/// the same for any kernel and any number of threads.
///
/// ```
/// use queens_count::Lister;
///
/// let mut boards = Vec::new();
/// Lister::new(4).try_for_each(|board| {
///     boards.push(board.columns().to_vec());
///     Ok::<(), queens_count::Error>(())
/// })?;
/// assert_eq!(boards, [[1, 3, 0, 2], [2, 0, 3, 1]]);
/// # Ok::<(), queens_count::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a lister does nothing until it is run"]
pub struct Lister {
    /// The count of the same solutions, which has the problem and the resources.
    counter: Counter,
    limit: u64,
}

/// What the threads make of some consecutive boards: their bytes, and where each board's end.
type Encoded = (Vec<u8>, Vec<usize>);

impl Lister {
    /// A list of all solutions of a problem, or of the plain one for a number n. It takes the sizes
    /// that a [`Counter`] does. The most queens in a cube are first counted, to prove their number.
    pub fn new(problem: impl Into<Problem>) -> Self {
        Self { counter: Counter::new(problem), limit: u64::MAX }
    }

    /// Lists only the least board of each class under rotation and reflection.
    pub fn fundamental(self, fundamental: bool) -> Self {
        Self { counter: self.counter.fundamental(fundamental), ..self }
    }

    /// Stops after this many boards.
    pub fn limit(self, limit: impl Into<Option<u64>>) -> Self {
        Self { limit: limit.into().unwrap_or(u64::MAX), ..self }
    }

    /// Uses this kernel. `None` takes the fastest that the CPU can run.
    pub fn kernel(self, kernel: impl Into<Option<Kernel>>) -> Self {
        Self { counter: self.counter.kernel(kernel), ..self }
    }

    /// Uses up to this many threads. `None` takes
    /// [`Machine::default_threads`](crate::Machine::default_threads).
    pub fn threads(self, threads: impl Into<Option<usize>>) -> Self {
        Self { counter: self.counter.threads(threads), ..self }
    }

    /// Ends the list with [`Error::Cancelled`] soon after this flag is raised.
    pub fn cancel_with(self, cancel: Cancel) -> Self {
        Self { counter: self.counter.cancel_with(cancel), ..self }
    }

    /// Finds out whether the list can be made here, without making it.
    ///
    /// # Errors
    ///
    /// Fails as [`try_for_each`](Self::try_for_each) would before its first board.
    pub fn check(&self) -> Result<(), Error> {
        self.counter.check_problem()?;
        self.resources().map(drop)
    }

    /// All the boards, in memory.
    ///
    /// # Errors
    ///
    /// As for [`try_for_each`](Self::try_for_each).
    pub fn boards(&self) -> Result<Vec<Board>, Error> {
        let mut boards = Vec::new();
        self.try_for_each(|board| {
            boards.push(board.clone());
            Ok::<(), Error>(())
        })?;
        Ok(boards)
    }

    /// Calls `visit` on this thread for each board, and returns their number.
    ///
    /// # Errors
    ///
    /// Fails if an option is out of range or cannot work, if the list is cancelled, or with the
    /// first error from `visit`.
    pub fn try_for_each<E: From<Error>>(
        &self,
        mut visit: impl FnMut(&Board) -> Result<(), E>,
    ) -> Result<u64, E> {
        self.check()?;
        if self.counter.problem.is_variant() {
            return self.list_variant(visit);
        }
        let n = self.counter.problem.n as usize;
        let (mut board, mut columns) = (Board::default(), vec![0; n]);
        self.list_plain(
            |bytes, board, _| bytes.extend(board.columns().iter().map(|&column| column as u8)),
            |bytes, boards| {
                (0..boards).try_for_each(|index| {
                    columns
                        .iter_mut()
                        .zip(&bytes[index * n..])
                        .for_each(|(to, &from)| *to = from.into());
                    board.refill(&columns);
                    visit(&board)
                })
            },
        )
    }

    /// Calls `write` on this thread for each piece of the list's text, and returns the number of
    /// boards. The threads make the text, so this is faster than formatting the boards one by one.
    ///
    /// ```
    /// use queens_board::Format;
    /// use queens_count::Lister;
    ///
    /// let mut text = Vec::new();
    /// Lister::new(6).limit(2).write(Format::Columns, |piece| {
    ///     text.extend_from_slice(piece);
    ///     Ok::<(), queens_count::Error>(())
    /// })?;
    /// assert_eq!(text, b"2 4 6 1 3 5\n3 6 2 5 1 4\n");
    /// # Ok::<(), queens_count::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`try_for_each`](Self::try_for_each), and if the format cannot hold these boards. A
    /// sheet in SVG holds 20,000.
    pub fn write<E: From<Error>>(
        &self,
        format: Format,
        mut write: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<u64, E> {
        let Problem { n, variant, .. } = self.counter.problem;
        format.check(n, variant.shape).map_err(Error::from)?;
        self.check()?;
        if format == Format::Svg {
            let (mut sheet, mut text) = (Sheet::default(), Vec::new());
            let boards = self.try_for_each(|board| sheet.push(board).map_err(Error::from))?;
            sheet.write(&mut text).expect("memory takes any bytes");
            return write(&text).map(|()| boards);
        }

        let (frame, mut started) = (format.frame(n, variant.shape), false);
        let encode = |text: &mut Vec<u8>, board: &Board, orbit: Option<u32>| {
            let orbit = orbit.filter(|_| format == Format::Json);
            let fields = orbit.map_or(String::new(), |size| format!(r#""orbit":{size}"#));
            text.extend_from_slice(frame.between.as_bytes());
            format.write_item(text, board, &fields).expect("a solution has one queen in a row");
        };
        let mut consume = |text: &[u8], _| {
            if std::mem::replace(&mut started, true) {
                return write(text);
            }
            write(frame.open.as_bytes())?;
            write(&text[frame.between.len()..])
        };
        let boards = if self.counter.problem.is_variant() {
            self.list_variant(|board| {
                let mut text = Vec::new();
                encode(
                    &mut text,
                    board,
                    self.counter.fundamental.then(|| board.orbit().len() as u32),
                );
                consume(&text, 1)
            })?
        } else {
            self.list_plain(encode, consume)?
        };
        write(if started { frame.close } else { &frame.empty }.as_bytes())?;
        Ok(boards)
    }

    fn resources(&self) -> Result<(Supported, usize), Error> {
        let resources = &self.counter.resources;
        Ok((Supported::choose(resources.kernel)?, machine::thread_count(resources.threads)?))
    }

    fn go_on(&self) -> Result<(), Error> {
        if self.counter.resources.cancel.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    fn list_variant<E: From<Error>>(
        &self,
        mut visit: impl FnMut(&Board) -> Result<(), E>,
    ) -> Result<u64, E> {
        let (problem, mut listed) = (&self.counter.problem, 0);
        let queens = match problem.queens() {
            Some(queens) => queens,
            None => self.counter.clone().fundamental(false).run()?.queens,
        };
        let mut steps =
            Task::of(problem, queens).and_then(variant::Listing::new).into_iter().flatten();
        while listed < self.limit
            && let Some(step) = steps.next()
        {
            self.go_on()?;
            let board =
                step.map(|queens| Board::with_queens(problem.n, problem.variant.shape, queens));
            let Some(board) = board.transpose().map_err(Error::from)? else { continue };
            if !self.counter.fundamental || board.orbit_size_if_least().is_some() {
                visit(&board)?;
                listed += 1;
            }
        }
        Ok(listed)
    }

    /// The threads `encode` each board, with its orbit's size in a list of classes. `consume` gets
    /// the bytes of one or more boards at a time, and their number.
    fn list_plain<E: From<Error>>(
        &self,
        encode: impl Fn(&mut Vec<u8>, &Board, Option<u32>) + Sync,
        mut consume: impl FnMut(&[u8], usize) -> Result<(), E>,
    ) -> Result<u64, E> {
        let (problem, fundamental) = (&self.counter.problem, self.counter.fundamental);
        let add = |(bytes, ends): &mut Encoded, board: &Board| {
            let orbit = if fundamental { board.orbit_size_if_least() } else { None };
            if orbit.is_some() || !fundamental {
                encode(bytes, board, orbit);
                ends.push(bytes.len());
            }
        };
        let prepare = |batch: &Batch| {
            let (mut encoded, mut board) = (Encoded::default(), Board::default());
            batch.for_each(|columns| {
                board.refill(columns);
                add(&mut encoded, &board);
            });
            encoded
        };
        let mut listed = 0;
        let mut take = |(bytes, ends): Encoded| {
            let boards = (ends.len() as u64).min(self.limit - listed) as usize;
            let taken = self.go_on().map_err(E::from).and_then(|()| match boards {
                0 => Ok(()),
                _ => consume(&bytes[..ends[boards - 1]], boards),
            });
            listed += boards as u64;
            match taken {
                Ok(()) if listed < self.limit => ControlFlow::Continue(()),
                taken => ControlFlow::Break(taken),
            }
        };

        let (mut allowed, (kernel, threads)) = (allowed_squares(problem), self.resources()?);
        if let Some(first_row) = allowed.first_mut().filter(|_| fundamental) {
            // A board that begins in the right half is greater than its mirror image.
            *first_row &= bits::first(problem.n.div_ceil(2));
        }
        let mut parts = Parts::new(allowed, problem.is_restricted(), kernel, threads);
        while let Some(part) = parts.next()? {
            let flow = match part {
                Part::Open(allowed) => {
                    Listing::new(allowed, kernel).run(threads, prepare, &mut take)?
                }
                Part::Sorted(boards) => {
                    let mut encoded = Encoded::default();
                    boards.iter().for_each(|board| add(&mut encoded, board));
                    take(encoded)
                }
            };
            if let ControlFlow::Break(outcome) = flow {
                return outcome.map(|()| listed);
            }
        }
        Ok(listed)
    }
}

/// The solutions of the n × n board, in lexicographic order.
///
/// They are found a few at a time, as they are asked for, on the thread that asks.
/// [`Lister`] has options, and uses all cores.
///
/// ```
/// let boards: Vec<String> = queens_count::solutions(4)?.map(|board| board.to_string()).collect();
/// assert_eq!(boards, ["2 4 1 3", "3 1 4 2"]);
/// # Ok::<(), queens_count::Error>(())
/// ```
///
/// # Errors
///
/// Fails if `n` is above [`MAX_N`](crate::MAX_N).
pub fn solutions(n: u32) -> Result<Solutions, Error> {
    Counter::new(n).check_problem()?;
    let cursor = Cursor::new(Listing::new(allowed_squares(&n.into()), Supported::choose(None)?));
    Ok(Solutions { cursor, found: Vec::new().into_iter() })
}

/// The iterator that [`solutions`] gives.
#[must_use = "no solution is found until one is asked for"]
pub struct Solutions {
    cursor: Cursor,
    found: std::vec::IntoIter<Board>,
}

impl Iterator for Solutions {
    type Item = Board;

    fn next(&mut self) -> Option<Board> {
        while self.found.len() == 0 {
            let mut boards = Vec::new();
            let batch = self.cursor.next_batch()?;
            batch.for_each(|columns| boards.extend(Board::new(columns)));
            self.found = boards.into_iter();
        }
        self.found.next()
    }
}

impl FusedIterator for Solutions {}

impl fmt::Debug for Solutions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Solutions").finish_non_exhaustive()
    }
}
