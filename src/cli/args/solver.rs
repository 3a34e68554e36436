//! What `solve` and `compare` share: the names of the methods, a limit on their steps, and weights.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use queens::board::MAX_POSITION_SIDE;
use queens::solve::{Method, Weights};

use super::input::Input;
use super::values::whole_number;
use crate::cli::failure::Failure;
use crate::cli::output;

/// A parser of a method's name, which also lists them for the help.
pub fn method() -> impl TypedValueParser<Value = &'static Method> {
    let described = |method: &Method| {
        let help = format!("{}, up to n = {}", method.summary(), method.max_n());
        PossibleValue::new(method.name()).help(help)
    };
    PossibleValuesParser::new(Method::all().iter().map(described))
        .try_map(|name| Method::named(&name))
}

#[derive(clap::Args)]
pub struct StepLimitArg {
    /// Give up after this many steps. Unlike a time, that is the same on every machine
    #[arg(long, value_name = "STEPS", allow_negative_numbers = true, value_parser = steps)]
    pub step_limit: Option<u64>,
}

fn steps(text: &str) -> Result<u64, String> {
    whole_number(text, "the step limit", 1..=u64::MAX)
}

/// The limits in words: "10s", or "10s or 5000 steps".
pub fn limits(time: Option<Duration>, steps: Option<u64>) -> String {
    let time = time.map(|time| humantime::format_duration(time).to_string());
    let limits: Vec<_> =
        time.into_iter().chain(steps.map(|steps| format!("{steps} steps"))).collect();
    limits.join(" or ")
}

#[derive(clap::Args)]
pub struct WeightsArgs {
    /// Find the solution whose squares have the least sum in this n × n grid of numbers
    #[arg(long, value_name = "FILE", conflicts_with = "method")]
    pub weights: Option<PathBuf>,

    /// Find the greatest sum instead
    #[arg(long, alias = "maximise", requires = "weights")]
    pub maximize: bool,
}

impl WeightsArgs {
    /// The weights, if any were given. A note says what in the file was passed over.
    pub fn read(&self, n: u32) -> Result<Option<Weights>, Failure> {
        let Some(path) = &self.weights else { return Ok(None) };
        if n > MAX_POSITION_SIDE {
            let cause = format!("--weights ends at n = {MAX_POSITION_SIDE}, and here n = {n}");
            return Err(Failure::Usage(cause));
        }
        let mut input = Input::open(path)?;
        let rows = input.reader.weights(n).map_err(|error| input.failure(error))?;
        if let Some((line, _)) = input.reader.title() {
            let lines = output::plural(input.reader.skipped_lines() as usize, "line");
            output::message(
                "note",
                format!("skipped {lines} of titles or labels, from line {line}"),
            );
        }
        Weights::new(n, rows.concat()).map(Some).map_err(|error| input.failure(error))
    }
}
