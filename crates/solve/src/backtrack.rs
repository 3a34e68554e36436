//! The first solution in lexicographic order, from the search that lists them all. Its steps are those
//! of the textbook search, whatever the kernel and the threads.

use std::ops::ControlFlow;

use queens_board::Problem;
use queens_count::dfs::{Listing, allowed_squares, tightened};
use queens_count::simd::Supported;
use queens_count::{Error, machine};

use crate::trial::{Found, Trial};

pub(crate) fn search(trial: &mut Trial) -> Found {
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
