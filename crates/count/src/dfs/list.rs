//! The solutions themselves, in lexicographic order.
//!
//! Each thread takes a few consecutive roots and gives them to the vector search, which finds their
//! solutions in no order. A solution's path is a number: its root's place in the batch, and then a
//! digit for each row's column. So sorting the paths sorts the boards. The calling thread takes the
//! batches in turn.

use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, mpsc};

use queens_board::{Square, bits};

use super::search::Search;
use super::search::State;
use super::walk::rows_above;
use crate::simd::Supported;
use crate::{Error, MAX_N, machine};

const DIGIT_BITS: u32 = 5;
/// The bits that are used in each word of a path, so that no digit lies in two.
const WORD_BITS: u32 = 6 * DIGIT_BITS;
const PATH_WORDS: usize = 3;
/// There is room for 16 digits below the root's place, and for 1,024 roots.
const ROOT_SHIFT: u32 = 16 * DIGIT_BITS;

/// The solutions of one position.
pub struct Listing {
    kernel: Supported,
    allowed: Vec<u32>,
    root_rows: usize,
    /// The rows that have a digit, each with its place in a path. A fixed queen needs none, nor does
    /// the last row, which takes the column that is left.
    digits: Vec<(usize, u32)>,
}

/// The solutions below some consecutive roots.
pub struct Batch<'a> {
    listing: &'a Listing,
    roots: Vec<Root>,
    /// In order.
    paths: Vec<u128>,
    /// The queens put on the roots' rows before this batch.
    placed_before: u64,
    /// The queens that this batch put on any row.
    pub placed: u64,
}

impl Listing {
    pub fn new(allowed: Vec<u32>, kernel: Supported) -> Self {
        // Subtrees thin out as the board grows. These keep one root's solutions in the cache, and
        // the share of the work that `Roots` does alone small.
        let root_rows = rows_above(&allowed, (8 + allowed.len() / 4).max(12));
        let rows = root_rows..allowed.len().saturating_sub(1);
        let places = (0..ROOT_SHIFT).step_by(DIGIT_BITS as usize).rev();
        let digits = rows.filter(|&row| allowed[row].count_ones() > 1).zip(places).collect();
        Self { kernel, allowed, root_rows, digits }
    }

    /// Calls `prepare` on each batch, on any thread, and `consume` on the results, on this thread
    /// and in order, until it breaks. Only a few batches for each thread exist at once.
    pub fn run<T: Send, B>(
        &self,
        threads: usize,
        prepare: impl Fn(&Batch) -> T + Sync,
        mut consume: impl FnMut(T) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, Error> {
        let roots = Mutex::new(self.roots());
        // Each thread holds batches in memory, and those beyond the cores would gain nothing.
        let threads = threads.min(4 * machine::usable_cores());

        Ok(machine::thread_pool(threads)?.in_place_scope(|scope| {
            // A worker queues the receiving end for its result while it holds the roots, so that
            // the queue has their order. Dropping the queue stops the workers.
            let (turns, queue) = mpsc::sync_channel(2 * threads);
            for turns in std::iter::repeat_n(turns, threads) {
                let (roots, prepare) = (&roots, &prepare);
                let take_turn = move || {
                    let mut roots = roots.lock().ok()?;
                    let before = roots.placed;
                    let taken = roots.take(self.roots_in_batch())?;
                    let (result, turn) = mpsc::sync_channel(1);
                    turns.send(turn).ok()?;
                    Some((taken, before..roots.placed, result))
                };
                scope.spawn(move |_| {
                    let mut search = self.search();
                    while let Some((roots, placed, result)) = take_turn() {
                        let _ = result.send(prepare(&self.batch(&mut search, roots, placed)));
                    }
                });
            }
            // A result is missing only if its worker panicked, which the scope passes on.
            queue.into_iter().map_while(|turn| turn.recv().ok()).try_for_each(&mut consume)
        }))
    }

    fn roots(&self) -> Roots {
        Roots::new(&self.allowed[..self.root_rows])
    }

    /// This keeps a batch to about a millisecond.
    fn roots_in_batch(&self) -> usize {
        2 << (self.root_rows / 2).min(8)
    }

    fn search(&self) -> Search<PATH_WORDS> {
        let mut shifts = vec![[u32::BITS; PATH_WORDS]; self.allowed.len() - self.root_rows];
        for &(row, place) in &self.digits {
            shifts[row - self.root_rows][(place / WORD_BITS) as usize] = place % WORD_BITS;
        }
        Search::with_paths(self.kernel, &self.allowed[self.root_rows..], shifts)
    }

    fn batch(
        &self,
        search: &mut Search<PATH_WORDS>,
        roots: Vec<Root>,
        placed: Range<u64>,
    ) -> Batch<'_> {
        if self.allowed.is_empty() {
            // The board without squares has one solution, and no row to search.
            return Batch { listing: self, roots, paths: vec![0], placed_before: 0, placed: 0 };
        }
        for (place, root) in (0..).zip(&roots) {
            search.add_with_path(root.state, [0, 0, place << (ROOT_SHIFT % WORD_BITS)]);
        }
        let (placed_before, placed) = (placed.start, placed.end - placed.start + nodes(search));
        let join = |words: [u32; PATH_WORDS]| {
            words.iter().rfold(0, |path, &word| path << WORD_BITS | u128::from(word))
        };
        let mut paths: Vec<u128> = search.found.drain(..).map(join).collect();
        paths.sort_unstable();
        Batch { listing: self, roots, paths, placed_before, placed }
    }
}

/// Goes through a listing on one thread, a batch at a time.
pub(crate) struct Cursor {
    listing: Listing,
    roots: Roots,
    search: Search<PATH_WORDS>,
}

impl Cursor {
    pub fn new(listing: Listing) -> Self {
        Self { roots: listing.roots(), search: listing.search(), listing }
    }

    pub fn next_batch(&mut self) -> Option<Batch<'_>> {
        let before = self.roots.placed;
        let roots = self.roots.take(self.listing.roots_in_batch())?;
        Some(self.listing.batch(&mut self.search, roots, before..self.roots.placed))
    }
}

impl Batch<'_> {
    /// Visits each solution in order, as the column of every row's queen.
    pub fn for_each(&self, mut visit: impl FnMut(&[u32])) {
        let Listing { allowed, root_rows, digits, .. } = self.listing;
        let n = allowed.len();
        let mut columns: Vec<u32> =
            allowed.iter().map(|squares| squares.trailing_zeros()).collect();
        for &path in &self.paths {
            let root = &self.roots[(path >> ROOT_SHIFT) as usize];
            for (column, &of_root) in columns[..*root_rows].iter_mut().zip(&root.columns) {
                *column = of_root.into();
            }
            for &(row, place) in digits {
                columns[row] = (path >> place) as u32 & bits::first(DIGIT_BITS);
            }
            if let Some((last, others)) = columns.split_last_mut() {
                *last = (n * (n - 1) / 2) as u32 - others.iter().sum::<u32>();
            }
            visit(&columns);
        }
    }

    /// The queens of the batch's first root, if it has one.
    pub fn first_root(&self) -> Vec<Square> {
        let columns = self.roots.iter().take(1).flat_map(|root| root.columns);
        let queens = (0..).zip(columns.take(self.listing.root_rows));
        queens.map(|(row, column)| Square::new(row, column.into())).collect()
    }

    /// The first solution if there is one, and the queens that a search of one state at a time
    /// would put on the board in this batch until it had that.
    pub fn first(&self) -> (Option<Vec<u32>>, u64) {
        let mut first = None;
        self.for_each(|columns| _ = first.get_or_insert_with(|| columns.to_vec()));
        let Some(columns) = &first else { return (None, self.placed) };

        // That search visits the solution's own nodes, and every subtree to their left.
        let Listing { kernel, allowed, root_rows, .. } = self.listing;
        let below = |row: usize, states: Vec<State>| {
            if row == allowed.len() {
                return 0;
            }
            let mut search = Search::new(*kernel, &allowed[row..]);
            states.into_iter().for_each(|state| search.add(state));
            nodes(&mut search)
        };
        let place = (self.paths[0] >> ROOT_SHIFT) as usize;
        let Root { mut state, mut placed, .. } = self.roots[place];
        placed += below(*root_rows, self.roots[..place].iter().map(|root| root.state).collect());
        for row in *root_rows..allowed.len() {
            let left = state.open(allowed[row] & bits::first(columns[row]));
            placed += 1 + u64::from(left.count_ones());
            placed += below(row + 1, bits::ones(left).map(|column| state.place(column)).collect());
            state = state.place(columns[row]);
        }
        (first, placed - self.placed_before)
    }
}

fn nodes<const PATH: usize>(search: &mut Search<PATH>) -> u64 {
    search.finish().into_iter().sum::<u128>() as u64
}

/// A position may have long stretches without a root. Handing back after this many queens lets the
/// listing stop.
const MAX_PLACED_AT_ONCE: u64 = 1 << 16;

/// The queens above the vector search.
#[derive(Clone, Copy)]
struct Root {
    pub columns: [u8; MAX_N as usize],
    pub state: State,
    /// The queens that were put on those rows up to here, these included.
    pub placed: u64,
}

/// A walk that can be put down and taken up again.
struct Roots {
    allowed: Vec<u32>,
    /// The state of each row on the way down, and its squares that are still to try.
    stack: Vec<(State, u32)>,
    columns: [u8; MAX_N as usize],
    pub placed: u64,
}

impl Roots {
    /// The ways to fill the rows of `allowed`.
    pub fn new(allowed: &[u32]) -> Self {
        let stack = vec![(State::default(), allowed.first().copied().unwrap_or(0))];
        Self { allowed: allowed.to_vec(), stack, columns: [0; _], placed: 0 }
    }

    /// Up to `most` more roots, perhaps none. `None` at the end.
    pub fn take(&mut self, most: usize) -> Option<Vec<Root>> {
        if self.stack.is_empty() {
            return None;
        }
        let (mut roots, pause_at) = (Vec::new(), self.placed + MAX_PLACED_AT_ONCE);
        while roots.len() < most && self.placed < pause_at {
            let Some((state, untried)) = self.stack.pop() else { break };
            let row = self.stack.len();
            if row == self.allowed.len() {
                roots.push(Root { columns: self.columns, state, placed: self.placed });
            } else if untried != 0 {
                let column = untried.trailing_zeros();
                let child = state.place(column);
                let open = self.allowed.get(row + 1).map_or(0, |&allowed| child.open(allowed));
                self.stack.extend([(state, untried & (untried - 1)), (child, open)]);
                self.columns[row] = column as u8;
                self.placed += 1;
            }
        }
        Some(roots)
    }
}
