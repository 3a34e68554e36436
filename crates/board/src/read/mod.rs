//! Boards, positions and weights from text, as people type them and as programs print them.
//!
//! ```text
//! lines     bytes → lines → cells. Every reader stands on this, that of edge lists too
//! forms     the text of one line or one pair of brackets → `[label] body`, by its tokens' kinds
//! rows      lines → rows, through comments, brackets and tables
//! json      a JSON object → rows
//! boards, grid          rows → boards
//! position, weights     the whole text → one position, or one grid of numbers
//! ```
//!
//! Nothing here asks whether a reading is a solution: only shape and range steer it. What has the
//! form of a board is a board or an error, and what has two readings is refused.
//! `docs/board-formats.md` has the rules for users.

mod boards;
mod forms;
mod grid;
mod json;
pub mod lines;
mod position;
mod rows;
#[cfg(test)]
mod tests;
mod weights;

pub use boards::{Entry, Reader};
