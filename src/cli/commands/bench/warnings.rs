//! Reasons to doubt a benchmark, each with what to do about it.

use std::fmt;

use super::MOST_RUNS;
use super::result::{Benchmark, Measurement};
use super::score::{Threads, leading, plus_minus};
use crate::cli::output::{percent, plural};

/// For the standard error of a score.
const MOST_ERROR: f64 = 0.03;
const MOST_EFFICIENCY: f64 = 1.1;
const LEAST_CPU_SHARE: f64 = 0.9;
/// Background load matters from half a core, or from this share of a large machine.
const MOST_BACKGROUND_SHARE: f64 = 0.02;
/// Fewer runs than this say too little about the noise.
pub const ENOUGH_RUNS: usize = 3;

pub struct Warning {
    /// A chart shows this alone.
    pub doubt: String,
    advice: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}. {}", self.doubt, self.advice)
    }
}

impl Benchmark {
    pub fn warnings(&self) -> Vec<Warning> {
        let checks = [debug_build, busy, too_many_threads, starved, few_runs, noisy, drifted];
        checks.iter().filter_map(|check| check(self)).collect()
    }
}

fn warning(doubt: impl Into<String>, advice: impl Into<String>) -> Warning {
    Warning { doubt: doubt.into(), advice: advice.into() }
}

fn debug_build(benchmark: &Benchmark) -> Option<Warning> {
    let advice = "Measure with `cargo build --release` or `cargo install`";
    benchmark.program.debug_build.then(|| warning("a debug build is slow", advice))
}

fn busy(benchmark: &Benchmark) -> Option<Warning> {
    let limit = (MOST_BACKGROUND_SHARE * benchmark.machine.logical_cores as f64).max(0.5);
    let load = benchmark.background_load.filter(|&load| load > limit)?;
    let doubt = format!("the machine was busy: other programs used {load:.1} cores at the start");
    Some(warning(doubt, "Close them, and measure again"))
}

fn too_many_threads(benchmark: &Benchmark) -> Option<Warning> {
    let most @ Measurement { threads, .. } =
        benchmark.results.iter().max_by_key(|of| of.threads)?;
    let cores = most.cores_used().min(benchmark.machine.logical_cores);
    (*threads > cores).then(|| {
        let shared = plural(cores, "logical core");
        let doubt = format!("{threads} threads shared {shared}, which lowers the efficiency");
        warning(doubt, format!("Try --threads {cores}"))
    })
}

fn starved(benchmark: &Benchmark) -> Option<Warning> {
    let share = benchmark.results.iter().filter_map(|result| result.cpu_share).reduce(f64::min)?;
    (share < LEAST_CPU_SHARE).then(|| {
        let share = percent(share);
        let doubt = format!("in some runs the threads got only {share} of their cores' time");
        warning(doubt, "Close other programs, and lift any CPU quota")
    })
}

fn few_runs(benchmark: &Benchmark) -> Option<Warning> {
    let runs = benchmark.results.iter().map(|result| result.rates.len()).min()?;
    (runs < ENOUGH_RUNS).then(|| {
        let doubt = format!("{} cannot show the noise", plural(runs, "run"));
        warning(doubt, format!("Use --runs {ENOUGH_RUNS} or more"))
    })
}

/// It judges the scores that the report leads with, and no single workload.
fn noisy(benchmark: &Benchmark) -> Option<Warning> {
    let workloads = leading(&benchmark.workloads());
    let scores = match benchmark.each_core {
        true => benchmark.scores(&workloads),
        false => benchmark.kinds(&workloads).into_iter().map(|(_, score)| score).collect(),
    };
    let judged = scores.iter().filter(|score| score.runs() >= ENOUGH_RUNS);
    let errors = judged.filter_map(|score| Some((score.error()?, score)));
    let (error, worst) = errors.max_by(|a, b| a.0.total_cmp(&b.0))?;
    // Twice the runs that would just do, because the error is itself an estimate.
    let runs = 5.0 * (2.0 * worst.runs() as f64 * (error / MOST_ERROR).powi(2) / 5.0).ceil();
    let advice = match benchmark.run_seconds {
        _ if runs > MOST_RUNS as f64 => {
            "Close other programs, use mains power, and check the cooling".into()
        }
        ..1.0 => format!("Leave out --quick, or use --runs {runs}"),
        _ => format!("--runs {runs} should settle it"),
    };
    (error > MOST_ERROR).then(|| {
        let (ran_on, error) = (worst.first().ran_on(), plus_minus(Some(error)));
        warning(
            format!("the runs were noisy: the score on {ran_on} is uncertain by {error}"),
            advice,
        )
    })
}

/// Threads that share no work gain nothing from each other. What the noise can explain is left to
/// its own warning.
fn drifted(benchmark: &Benchmark) -> Option<Warning> {
    let workloads = leading(&benchmark.workloads());
    let [(Threads::One, one), (_, many)] = &benchmark.kinds(&workloads)[..] else { return None };
    let efficiency = many.rate() / one.rate() / many.first().threads as f64;
    let noise = 2.0 * one.error()?.hypot(many.error()?);
    (!many.first().shared && efficiency > MOST_EFFICIENCY + noise).then(|| {
        let efficiency = percent(efficiency);
        let doubt = format!(
            "an efficiency of {efficiency} shows that the machine's speed changed on the way"
        );
        warning(doubt, "Measure again")
    })
}
