//! Counts, their projections, and estimates.

use std::path::PathBuf;

use pyo3::prelude::*;
use queens::checkpoint::{Checkpoint, Event, Label, Outcome};
use queens::study::Study;
use queens::{Counter, Partials};

use crate::failure::Result;
use crate::options::Options;
use crate::task::{Callback, Task};

pub const CHECKPOINT_ADVICE: &str = "this count may take over ten minutes, and a stop would lose all \
                                     of it. To keep its work, start it again with checkpoint=FILE";

pub fn counter(options: &Options<'_>) -> Result<Counter> {
    Ok(options.counter()?.partials(options.named::<Partials>("partials")?))
}

pub fn label(options: &Options<'_>) -> Result<Option<Label>> {
    Ok(options.get::<String>("label")?.map(|name| name.parse()).transpose()?)
}

/// The count, and its parts.
#[pyfunction]
pub fn count<'py>(options: Options<'py>, progress: Callback<'py>) -> Result<(u128, Vec<u128>)> {
    let (counter, label) = (counter(&options)?, label(&options)?);
    let checkpoint: Option<PathBuf> = options.get("checkpoint")?;
    let task = Task::new(options.py(), progress);
    let task = if checkpoint.is_some() { task.always_waited_for() } else { task };
    task.run(move |link| {
        let counter = counter.cancel_with(link.cancel.clone());
        let mut has_advised = false;
        let count = match checkpoint {
            None => counter.run_with_progress(|progress| {
                link.report(progress.fraction);
                if progress.calls_for_a_checkpoint() && !std::mem::replace(&mut has_advised, true) {
                    link.warn(CHECKPOINT_ADVICE.into());
                }
            })?,
            Some(path) => {
                let checkpoint = Checkpoint::open(path, counter, None)?.label(label);
                if let Some(damage) = checkpoint.damage() {
                    link.warn(format!("{damage}; units with no good record are counted again"));
                }
                let outcome = checkpoint.run_with_events(|event| match event {
                    Event::Progress(progress) => link.report(progress.fraction),
                    Event::Warning(warning) => link.warn(warning.to_string()),
                    _ => {}
                })?;
                let Outcome::Whole(count) = outcome else { unreachable!("no share was asked for") };
                count
            }
        };
        count.verify()?;
        Ok((count.solutions, count.partials.iter().map(|part| part.solutions).collect()))
    })
}

#[derive(IntoPyObject)]
pub struct Plan {
    n: u32,
    engine: &'static str,
    device: String,
    kernel: &'static str,
    threads: usize,
    units: u32,
    memory_bytes: u64,
    projected_seconds: f64,
    projected_error_seconds: f64,
    samples: usize,
    longest_unit_seconds: f64,
}

#[pyfunction]
pub fn plan<'py>(options: Options<'py>, progress: Callback<'py>) -> Result<Plan> {
    let counter = options.counter()?;
    let projection = Task::new(options.py(), progress).run(|link| {
        counter.cancel_with(link.cancel.clone()).project(|progress| link.report(progress.fraction))
    })?;
    Ok(Plan {
        n: projection.n,
        engine: projection.engine.name(),
        device: projection.device.to_string(),
        kernel: projection.kernel.name(),
        threads: projection.threads,
        units: projection.units,
        memory_bytes: projection.memory,
        projected_seconds: projection.seconds,
        projected_error_seconds: projection.error_seconds,
        samples: projection.samples,
        longest_unit_seconds: projection.longest_unit_seconds,
    })
}

#[derive(IntoPyObject)]
pub struct Estimate {
    n: u32,
    ln_count: f64,
    ln_count_error: f64,
    seed: u64,
    chains: usize,
    sweeps: u64,
    enough_sweeps: bool,
    seconds: f64,
}

#[pyfunction]
pub fn estimate<'py>(options: Options<'py>, progress: Callback<'py>) -> Result<Estimate> {
    let (n, seed) = (options.n()?, options.get("seed")?.unwrap_or(1));
    let sweeps = options.get("sweeps")?;
    let threads: Option<usize> = options.get("threads")?;
    let estimate = Task::new(options.py(), progress).run(move |link| {
        let study = Study::new().threads(threads).cancel_with(link.cancel.clone());
        let mut study = study.on_progress(|progress| link.report(progress.fraction));
        study.estimate(n, seed, sweeps)
    })?;
    Ok(Estimate {
        n,
        ln_count: estimate.ln_count,
        ln_count_error: estimate.ln_count_error,
        seed,
        chains: estimate.chains,
        sweeps: estimate.sweeps,
        enough_sweeps: estimate.has_enough_sweeps(),
        seconds: estimate.elapsed.as_secs_f64(),
    })
}
