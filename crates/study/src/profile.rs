//! The nodes at each depth of the plain search tree, from the row-by-row engine.

use std::time::{Duration, Instant};

use queens_board::bits;
use queens_count::dfs::{Prefix, State, Walk};
use queens_count::run::Meter;
use queens_count::simd::Supported;
use queens_count::{Confirmation, Error, Kernel, Published};

use super::Study;

/// The shape of the tree that plain backtracking goes through, with no use of symmetry.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Profile {
    /// For each k from 0 to n, the ways to put k queens on the first k rows so that none attacks
    /// another. The first is the empty board, and the last are the solutions.
    pub nodes: Vec<u128>,
    /// The kernel that it ran on.
    pub kernel: Kernel,
    /// The time that it took.
    pub elapsed: Duration,
}

impl Profile {
    /// All nodes of the tree.
    pub fn total(&self) -> u128 {
        self.nodes.iter().sum()
    }
}

impl Study<'_> {
    /// Counts the nodes at each depth of the search tree, on the fastest kernel.
    ///
    /// # Errors
    ///
    /// Fails if `n` is above [`MAX_N`](queens_count::MAX_N), or if the study is cancelled.
    pub fn profile(&mut self, n: u32) -> Result<Profile, Error> {
        self.profile_on(n, None)
    }

    /// The same on this kernel. `None` takes the fastest.
    ///
    /// # Errors
    ///
    /// As for [`profile`](Self::profile), and if this CPU cannot run the kernel.
    pub fn profile_on(&mut self, n: u32, kernel: Option<Kernel>) -> Result<Profile, Error> {
        let start = Instant::now();
        super::check_size(n, queens_count::MAX_N, "the profile")?;
        let allowed = vec![bits::first(n); n as usize];
        let kernel = Supported::choose(kernel)?;
        let prefixes = Prefix::all(&allowed);
        let prefix_rows = Prefix::rows(&allowed);
        let (top, below) = allowed.split_at(prefix_rows);

        // A node above the prefixes may lead to none of them, so those rows are counted apart.
        let mut nodes = vec![0; n as usize + 1];
        count_top(State::default(), top, &mut nodes[..prefix_rows]);

        let walk = |prefix: &Prefix, meter: &Meter| {
            Ok(Walk::new(kernel, below).nodes_by_depth(prefix.state, 1.0, meter)?)
        };
        self.tasks().for_each(&prefixes, walk, |index, subtree| {
            for (sum, count) in nodes[prefix_rows..].iter_mut().zip(subtree) {
                *sum += count << u32::from(prefixes[index].paired);
            }
        })?;

        let solutions = nodes[n as usize];
        let judge = Published::solutions(n).filter(|it| it.confirmation == Confirmation::Oeis);
        if let Some(Published { count, source, .. }) = judge.filter(|it| it.count != solutions) {
            let cause = format!("the tree has {solutions} solutions, against {count} in {source}");
            return Err(Error::Inconsistent(cause));
        }
        Ok(Profile { nodes, kernel: kernel.kernel(), elapsed: start.elapsed() })
    }
}

/// Adds the state and its descendants to `nodes`, as deep as that reaches.
fn count_top(state: State, allowed: &[u32], nodes: &mut [u128]) {
    if let [here, deeper @ ..] = nodes {
        *here += 1;
        for column in bits::ones(state.open(allowed[0])) {
            count_top(state.place(column), &allowed[1..], deeper);
        }
    }
}
