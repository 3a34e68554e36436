//! `--weights` and `--maximize`: the grid of numbers whose best solution is wanted.

mod cells;
mod grid;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use queens::board::MAX_POSITION_SIDE;
use queens::solve::Weights;

use super::input::read_text;
use crate::cli::failure::Failure;
use crate::cli::output;

/// Room for a million numbers of 25 characters, twice over for UTF-16.
const MOST_MEBIBYTES: u64 = 64;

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
        let (name, text) = read_text(path, MOST_MEBIBYTES)?;
        let refuse = |cause: String| Failure::Usage(format!("{name}: {cause}"));
        let grid = grid::read(&text, n as usize).map_err(refuse)?;
        if let Some(line) = grid.skipped.first() {
            let lines = output::plural(grid.skipped.len(), "line");
            output::message(
                "note",
                format!("skipped {lines} of titles or labels, from line {line}"),
            );
        }
        Weights::new(n, grid.numbers).map(Some).map_err(|error| refuse(error.to_string()))
    }
}
