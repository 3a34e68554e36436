//! One solution, and the race of the methods that find one.

use pyo3::prelude::*;
use queens::solve::{Attempt, Comparison, Ending, Method, Solver, Weights};

use crate::boards::Found;
use crate::failure::{Result, invalid};
use crate::options::Options;
use crate::task::{Callback, Task};

#[derive(IntoPyObject)]
pub struct Outcome {
    /// `None` if there is no solution.
    found: Option<Found>,
    gave_up: bool,
    weight: Option<f64>,
    /// Whether a better weight, or more queens in a cube, may exist.
    unproved: bool,
}

impl From<Attempt> for Outcome {
    fn from(Attempt { ending, weight, .. }: Attempt) -> Self {
        let (gave_up, unproved) =
            (matches!(ending, Ending::GaveUp(_)), matches!(ending, Ending::Unproved(_)));
        let board = match ending {
            Ending::Solved(board) | Ending::Unproved(board) => Some(board),
            Ending::GaveUp(best) => best,
            Ending::Impossible => None,
        };
        Self { found: board.map(Found), gave_up, weight, unproved }
    }
}

#[pyfunction]
pub fn methods() -> Vec<(&'static str, &'static str)> {
    Method::all().iter().map(|method| (method.name(), method.summary())).collect()
}

#[pyfunction]
pub fn solve<'py>(options: Options<'py>, progress: Callback<'py>) -> Result<Outcome> {
    let method = options.get::<String>("method")?.map(|name| Method::named(&name)).transpose()?;
    let solver = Solver::new(options.problem()?).method(method).budget(options.budget()?);
    let solver = solver.seed(options.get::<u64>("seed")?);
    let solver = match (options.get("weights")?, options.flag("maximize")?) {
        (None, false) => solver,
        (None, true) => return Err(invalid("maximize needs weights")),
        (Some(cells), false) => solver.minimize(Weights::new(options.n()?, cells)?),
        (Some(cells), true) => solver.maximize(Weights::new(options.n()?, cells)?),
    };
    let task = Task::new(options.py(), progress).timed(solver.time_limit());
    task.run(move |link| Ok(solver.cancel_with(link.cancel.clone()).run()?.into()))
}

/// The standings, as JSON.
#[pyfunction]
pub fn compare<'py>(options: Options<'py>, progress: Callback<'py>) -> Result<String> {
    let mut comparison = Comparison::new(options.get::<Vec<u32>>("sizes")?.unwrap_or_default())
        .runs(options.get("runs")?.unwrap_or(Comparison::DEFAULT_RUNS))
        .seed(options.get("seed")?.unwrap_or(0))
        .budget(options.budget()?)
        .threads(options.get::<usize>("threads")?);
    if let Some(names) = options.get::<Vec<String>>("methods")? {
        let methods = names.iter().map(|name| Ok(Method::named(name)?));
        comparison = comparison.methods(methods.collect::<Result<Vec<_>>>()?);
    }
    let standings = Task::new(options.py(), progress).run(|link| {
        comparison.cancel_with(link.cancel.clone()).run(|progress| link.report(progress.fraction))
    })?;
    Ok(serde_json::to_string(&standings).expect("JSON holds names and numbers"))
}
