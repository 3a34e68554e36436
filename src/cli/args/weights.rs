//! `--weights` and `--maximize`: the grid of numbers whose best solution is wanted.

use std::path::PathBuf;

use queens::board::MAX_POSITION_SIDE;
use queens::solve::Weights;

use super::input::Input;
use crate::cli::failure::Failure;
use crate::cli::output;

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
