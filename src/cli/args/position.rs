//! `--queen` and `--board`: the position whose completions are wanted.

use std::path::{Path, PathBuf};

use queens::board::{Position, Square};

use super::input::Input;
use crate::cli::failure::Failure;
use crate::cli::output;

#[derive(clap::Args)]
pub struct PositionArgs {
    /// Fix a queen on this square: b4 with a1 at the bottom left, or ROW:COLUMN from 1 at the top
    /// left. May be repeated
    #[arg(long = "queen", value_name = "SQUARE")]
    pub queens: Vec<String>,

    /// Complete this position: a grid in which Q is a fixed queen, x a forbidden square and . a free
    /// one, ASP facts, or a CSPLib parameter file
    #[arg(long, value_name = "FILE")]
    pub board: Option<PathBuf>,
}

impl PositionArgs {
    pub fn is_given(&self) -> bool {
        !self.queens.is_empty() || self.board.is_some()
    }

    /// The position, if one was given. A note says why, if it plainly has no completion.
    pub fn position(&self, n: u32) -> Result<Option<Position>, Failure> {
        if !self.is_given() {
            return Ok(None);
        }
        let mut position = Position::empty(n)?;
        if let Some(path) = &self.board {
            position = read(path, n)?;
        }
        for name in self.queens.iter().flat_map(|names| square_names(names)) {
            position = position.with_queen(Square::from_name(name.trim(), n)?)?;
        }
        if let Some(attack) = position.attack() {
            output::message("note", attack);
        }
        if let Some(queen) = position.queens().iter().find(|&&queen| position.is_forbidden(queen)) {
            let queen = queen.name(n);
            output::message("note", format!("the queen on {queen} is on a forbidden square"));
        }
        Ok(Some(position))
    }
}

/// Commas stand between squares, but `5,2` is one.
fn square_names(text: &str) -> Vec<&str> {
    let is_one =
        text.matches(',').count() == 1 && !text.contains(|c: char| c == ':' || c.is_alphabetic());
    if is_one { vec![text] } else { text.split(',').collect() }
}

fn read(path: &Path, n: u32) -> Result<Position, Failure> {
    let mut input = Input::open(path)?;
    let position = input.reader.position(n);
    input.note_title();
    position.map_err(|error| input.failure(error))
}
