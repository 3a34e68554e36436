//! The hot loop: a depth-first search without a branch that depends on the board.
//!
//! The textbook search is
//!
//! ```text
//! count(state):
//!     for each open square of the row:  total += count(state with a queen there)
//! ```
//!
//! and spends its time on mispredicted branches. Here each row has a buffer of states that wait.
//! A *sweep* goes through a batch of them, a vector at a time. Each lane puts a queen on its lowest
//! open square. Children that have an open square go to the next row's buffer, and parents that
//! have another stay. The deepest full batch is always swept first, so that the buffers stay small
//! and inside the L1 cache.
//!
//! What a queen does to the next row is a [`Step`], so the variants share this loop.
//!
//! To list solutions, each state also carries a *path* of `PATH` words, to which a child adds its
//! queen's column. A plain count has no path words, and pays nothing for them.

use crate::simd::{MAX_LANES, Supported, WordRoutine, Words};

/// The states in one sweep: enough to hide the mispredicted branch at its end.
const BATCH: usize = 128;

/// A buffer is only added to while it holds less than a batch, and gains at most a batch. One more
/// vector takes the unused lanes of the last store.
const CAPACITY: usize = 2 * BATCH + MAX_LANES;

/// The states that wait in one row, one array for each field. Each has an open square.
#[derive(Clone)]
#[repr(C, align(64))]
struct Buffer<const PATH: usize> {
    columns: [u32; CAPACITY],
    rising: [u32; CAPACITY],
    falling: [u32; CAPACITY],
    /// The open squares that are still to try.
    open: [u32; CAPACITY],
    path: [[u32; CAPACITY]; PATH],
    len: usize,
}

impl<const PATH: usize> Buffer<PATH> {
    const EMPTY: Self = Self {
        columns: [0; CAPACITY],
        rising: [0; CAPACITY],
        falling: [0; CAPACITY],
        open: [0; CAPACITY],
        path: [[0; CAPACITY]; PATH],
        len: 0,
    };

    /// # Safety
    ///
    /// `at + W::LANES` must be at most `CAPACITY`.
    #[inline(always)]
    unsafe fn load<W: Words>(&self, simd: W, at: usize) -> States<W, PATH> {
        debug_assert!(at + W::LANES <= CAPACITY);
        // SAFETY: the caller keeps the vector inside the arrays.
        unsafe {
            let mut path = [simd.splat(0); PATH];
            for (vector, words) in path.iter_mut().zip(&self.path) {
                *vector = simd.load(words.as_ptr().add(at));
            }
            States {
                columns: simd.load(self.columns.as_ptr().add(at)),
                rising: simd.load(self.rising.as_ptr().add(at)),
                falling: simd.load(self.falling.as_ptr().add(at)),
                open: simd.load(self.open.as_ptr().add(at)),
                path,
            }
        }
    }

    /// Writes the states that have an open square from index `at` on, and returns their number.
    ///
    /// # Safety
    ///
    /// `at + W::LANES` must be at most `CAPACITY`.
    #[inline(always)]
    unsafe fn store_open<W: Words>(
        &mut self,
        simd: W,
        at: usize,
        states: States<W, PATH>,
    ) -> usize {
        debug_assert!(at + W::LANES <= CAPACITY);
        let (keep, kept) = simd.nonzero(states.open);
        // SAFETY: the caller keeps the vector inside the arrays.
        unsafe {
            simd.store(self.columns.as_mut_ptr().add(at), simd.compress(states.columns, keep));
            simd.store(self.rising.as_mut_ptr().add(at), simd.compress(states.rising, keep));
            simd.store(self.falling.as_mut_ptr().add(at), simd.compress(states.falling, keep));
            simd.store(self.open.as_mut_ptr().add(at), simd.compress(states.open, keep));
            for (words, vector) in self.path.iter_mut().zip(states.path) {
                simd.store(words.as_mut_ptr().add(at), simd.compress(vector, keep));
            }
        }
        kept
    }
}

/// Counts the ways to fill a board's last rows, below any number of states.
pub(crate) struct Search<const PATH: usize = 0, S = Plain<PATH>> {
    kernel: Supported,
    /// The allowed squares of the first row to fill.
    first: u32,
    /// The way from each row to the next.
    steps: Vec<S>,
    buffers: Vec<Buffer<PATH>>,
    /// The queens put on each row so far. The last row's are the solutions.
    placed: Vec<u128>,
    /// The paths of the solutions so far, in no order.
    pub found: Vec<[u32; PATH]>,
}

impl Search {
    /// A search of the board's last rows, of which `allowed` gives one or more.
    pub fn new(kernel: Supported, allowed: &[u32]) -> Self {
        Self::with_paths(kernel, allowed, vec![[]; allowed.len()])
    }

    /// Adds the subtree below a state of the first row to fill. The work may wait for `finish`.
    pub fn add(&mut self, state: State) {
        self.add_with_path(state, []);
    }
}

impl<const PATH: usize> Search<PATH> {
    /// A search that also keeps the solutions' paths. `shifts` says where each row's column goes in
    /// each word, with 32 for nowhere. The last row's column is not kept.
    pub fn with_paths(kernel: Supported, allowed: &[u32], shifts: Vec<[u32; PATH]>) -> Self {
        let steps = allowed.iter().skip(1).zip(shifts);
        let mut search = Self::idle(kernel);
        let first = allowed.first().copied().unwrap_or(0);
        search.aim(first, steps.map(|(&allowed, shift)| Plain { allowed, shift }));
        search
    }
}

impl<const PATH: usize, S: Step<PATH>> Search<PATH, S> {
    /// A search that has yet to be aimed.
    pub fn idle(kernel: Supported) -> Self {
        let (steps, buffers, placed, found) = Default::default();
        Self { kernel, first: 0, steps, buffers, placed, found }
    }

    /// Sets the rows of an empty search: one with these allowed squares, and one for each step.
    pub fn aim(&mut self, first: u32, steps: impl Iterator<Item = S>) {
        self.first = first;
        self.steps.clear();
        self.steps.extend(steps);
        let rows = self.steps.len() + 1;
        self.placed.resize(rows, 0);
        if self.buffers.len() < rows {
            self.buffers.resize(rows, Buffer::EMPTY);
        }
    }

    /// Adds a subtree whose paths begin at `path`.
    pub fn add_with_path(&mut self, state: State, path: [u32; PATH]) {
        let open = state.open(self.first);
        let first = &mut self.buffers[0];
        first.columns[first.len] = state.columns;
        first.rising[first.len] = state.rising;
        first.falling[first.len] = state.falling;
        first.open[first.len] = open;
        for (words, word) in first.path.iter_mut().zip(path) {
            words[first.len] = word;
        }
        first.len += usize::from(open != 0);
        if first.len == BATCH {
            self.kernel.run_words(SweepFrom { search: self, top: 0, until_below: BATCH });
        }
    }

    /// Ends the search, and returns the queens that it put on each row: the tree's nodes at each
    /// depth. The search is then empty, and can be used again.
    pub fn finish(&mut self) -> Vec<u128> {
        let rows = self.placed.len();
        for top in 0..rows {
            self.kernel.run_words(SweepFrom { search: self, top, until_below: 1 });
        }
        std::mem::replace(&mut self.placed, vec![0; rows])
    }
}

/// Sweeps row `top` until it holds less than `until_below` states, and deeper rows whenever they
/// hold a batch.
struct SweepFrom<'a, const PATH: usize, S> {
    search: &'a mut Search<PATH, S>,
    top: usize,
    until_below: usize,
}

impl<const PATH: usize, S: Step<PATH>> WordRoutine for SweepFrom<'_, PATH, S> {
    type Output = ();

    #[inline(always)]
    fn run<W: Words>(self, simd: W) {
        let Search { steps, buffers, placed, found, .. } = self.search;
        let mut row = self.top;
        loop {
            let enough = if row == self.top { self.until_below } else { BATCH };
            if buffers[row].len < enough {
                if row == self.top {
                    return;
                }
                row -= 1;
            } else if let (Some(&step), [parents, children, ..]) =
                (steps.get(row), &mut buffers[row..])
            {
                placed[row] += sweep(simd, parents, children, step) as u128;
                row += 1;
            } else {
                let last = &mut buffers[row];
                let states = std::mem::take(&mut last.len);
                placed[row] += S::solutions(&last.open[..states]) as u128;
                if S::KEEPS_PATHS {
                    found.extend((0..states).map(|at| std::array::from_fn(|i| last.path[i][at])));
                }
            }
        }
    }
}

/// Puts one queen on each of the newest batch of `parents`, and returns how many that was.
#[inline(always)]
fn sweep<W: Words, const PATH: usize>(
    simd: W,
    parents: &mut Buffer<PATH>,
    children: &mut Buffer<PATH>,
    step: impl Step<PATH>,
) -> usize {
    let end = parents.len;
    let start = end.saturating_sub(BATCH);
    assert!(end <= 2 * BATCH && children.len < BATCH);
    let all_ones = simd.splat(u32::MAX);

    if end < BATCH {
        // Fill the last vector with states that neither stay nor have a child.
        parents.open[end..end + W::LANES].fill(0);
        parents.columns[end..end + W::LANES].fill(u32::MAX);
    }

    let (mut parents_end, mut children_end) = (start, children.len);
    for at in (start..end).step_by(W::LANES) {
        // SAFETY: `at` is below `end`, which is at most 2 * BATCH.
        let parent = unsafe { parents.load(simd, at) };
        let untried = simd.and(parent.open, simd.add(parent.open, all_ones));
        let child = step.child(simd, parent, simd.without(parent.open, untried));
        // SAFETY: the children began below BATCH and have grown by at most `at - start`. The
        // parents that stay end at or before `at`, so this overwrites no state that is yet to be read.
        unsafe {
            children_end += children.store_open(simd, children_end, child);
            parents_end +=
                parents.store_open(simd, parents_end, States { open: untried, ..parent });
        }
    }
    (parents.len, children.len) = (parents_end, children_end);
    end - start
}

/// What the queens placed so far attack in the next row, with bit c for column c.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    pub columns: u32,
    /// Diagonals that move one bit up with each row.
    pub rising: u32,
    /// Diagonals that move one bit down with each row.
    pub falling: u32,
}

impl State {
    /// The squares among `allowed` that no queen attacks.
    pub fn open(self, allowed: u32) -> u32 {
        allowed & !(self.columns | self.rising | self.falling)
    }

    /// The state of the next row, after a queen is put in `column` of this one.
    pub fn place(self, column: u32) -> Self {
        let queen = 1 << column;
        Self {
            columns: self.columns | queen,
            rising: (self.rising | queen) << 1,
            falling: (self.falling | queen) >> 1,
        }
    }
}

/// One vector of states, each with the open squares that are still to try, and its path.
#[derive(Clone, Copy)]
pub(crate) struct States<W: Words, const PATH: usize> {
    pub columns: W::Vector,
    pub rising: W::Vector,
    pub falling: W::Vector,
    pub open: W::Vector,
    pub path: [W::Vector; PATH],
}

/// The way from one row of the search to the next.
pub(crate) trait Step<const PATH: usize>: Copy {
    /// Whether the search hands out the paths that reach its last row.
    const KEEPS_PATHS: bool;

    /// The states of the next row, after each parent gets its `queen`. A square in a parent's
    /// `columns` must not be open. Mark it `#[inline(always)]`.
    fn child<W: Words>(self, simd: W, parent: States<W, PATH>, queen: W::Vector)
    -> States<W, PATH>;

    /// The solutions among states of the last row, given their open squares.
    fn solutions(open: &[u32]) -> usize;
}

/// The step of the n × n board with n queens.
#[derive(Clone, Copy)]
pub(crate) struct Plain<const PATH: usize> {
    /// The allowed squares of the next row.
    pub allowed: u32,
    /// Where the queen's column goes in each word of the path, with 32 for nowhere.
    pub shift: [u32; PATH],
}

impl<const PATH: usize> Step<PATH> for Plain<PATH> {
    const KEEPS_PATHS: bool = PATH > 0;

    #[inline(always)]
    fn child<W: Words>(
        self,
        simd: W,
        parent: States<W, PATH>,
        queen: W::Vector,
    ) -> States<W, PATH> {
        let columns = simd.or(parent.columns, queen);
        let rising = simd.or(parent.rising, queen);
        let rising = simd.add(rising, rising);
        let falling = simd.halve(simd.or(parent.falling, queen));
        let attacked = simd.or(columns, simd.or(rising, falling));
        let open = simd.without(simd.splat(self.allowed), attacked);

        let mut path = parent.path;
        for (words, shift) in path.iter_mut().zip(self.shift) {
            *words = simd.or(*words, simd.bit_index(queen, shift));
        }
        States { columns, rising, falling, open, path }
    }

    /// The last row has one free column, so each state there is exactly one solution.
    #[inline(always)]
    fn solutions(open: &[u32]) -> usize {
        open.len()
    }
}
