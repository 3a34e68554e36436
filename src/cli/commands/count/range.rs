//! What the counts of a range of sizes come to: a summary of their verdicts, and a plot of their times.

use queens::{Count, Device, Engine, Machine, Verdict};

use super::verdict::fault;
use crate::cli::output::plot::{Axis, Mark, Plot, Series};
use crate::cli::output::{self, plural};

pub fn summary(counts: &[Count]) -> String {
    let having = |verdict| counts.iter().filter(|count| count.verdict() == verdict).count();
    let matched = if counts.iter().any(|count| count.problem.queens().is_none()) {
        let (matching, cubes) = (having(Verdict::QueensMatch), plural(counts.len(), "cube"));
        format!("{matching} of {cubes} had the published number of queens")
    } else {
        let (matching, all) = (having(Verdict::Match), plural(counts.len(), "count"));
        format!("{matching} of {all} matched the published figures")
    };
    let time = output::duration(counts.iter().map(|count| count.elapsed.as_secs_f64()).sum());
    let sizes = |lead: &str, is_named: fn(&Count) -> bool| {
        let named = counts.iter().filter(|count| is_named(count));
        let sizes: Vec<_> = named.map(|count| count.problem.n.to_string()).collect();
        if sizes.is_empty() { String::new() } else { format!(" {lead} n = {}.", sizes.join(", ")) }
    };
    format!(
        "{matched}, in {time}.{}{}",
        sizes("FAILED the check at", |count| fault(count).is_some()),
        sizes("This program has no published figure for", |count| count.verdict()
            == Verdict::Unknown),
    )
}

/// Time against n, with a line for each engine that counted.
pub fn plot(counts: &[Count]) -> Option<Plot> {
    let Count { solutions, elapsed, device, kernel, threads, fundamental, problem, .. } =
        counts.last()?;
    let n = problem.n;
    let line = |&engine: &Engine| {
        let own = counts.iter().filter(|count| count.engine == engine);
        let points = own.map(|count| (f64::from(count.problem.n), count.elapsed.as_secs_f64()));
        Series::new(format!("{engine} engine"), Mark::Line, points)
    };
    let lines = Engine::ALL.iter().map(line).filter(|series| !series.points.is_empty());
    let kind = if fundamental.is_some() { "fundamental solutions" } else { "solutions" };
    let resources = match device {
        Device::Cpu => format!("{}, {kernel} kernel", plural(*threads, "thread")),
        _ => format!("device {device}"),
    };
    let is_variant = counts.iter().any(|count| count.problem.is_variant());
    let board = if is_variant { format!("up to {problem}") } else { "of the n × n board".into() };
    Some(Plot {
        title: format!("Time to count the {kind} {board}"),
        caption: format!(
            "{}; {resources}; queens {}.\nn = {n}: {solutions} in {}.\n{}",
            Machine::detect().cpu.unwrap_or("Unknown CPU".into()),
            env!("CARGO_PKG_VERSION"),
            output::duration(elapsed.as_secs_f64()),
            summary(counts),
        ),
        x: Axis::whole("n"),
        y: Axis::time("time"),
        series: lines.collect(),
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use queens::{Counter, Published};

    use super::*;

    /// A count of n that came to the published figure plus `error`, in one second.
    fn count(n: u32, error: u128) -> Count {
        let mut count = Counter::new(1).run().unwrap();
        (count.problem.n, count.published) = (n, Published::solutions(n));
        count.solutions = count.published.map_or(0, |published| published.count) + error;
        count.elapsed = Duration::from_secs(1);
        count
    }

    #[test]
    fn the_summary_names_every_size_that_does_not_match() {
        assert_eq!(
            summary(&[count(27, 8), count(28, 0), count(29, 0), count(30, 8), count(31, 1)]),
            "2 of 5 counts matched the published figures, in 5.00 s. \
             FAILED the check at n = 27, 31. This program has no published figure for n = 30, 31."
        );
    }
}
