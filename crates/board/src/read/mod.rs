//! Boards from text, as people type them and as other programs print them.
//!
//! ```text
//! text      bytes → lines, without comments or colours
//! pieces    lines → what stands in one pair of brackets, or outside any
//! classify  a piece → rows of numbers, marks, pairs or squares; the rest is prose
//! rows      a window on the rows to come, and a count of the lines that were skipped
//! grid, columns, pairs, chess     rows → one board
//! position, parameters            the whole text → one position
//! ```
//!
//! What may hold a board is never skipped, and what has two readings is refused. The rules are in
//! `docs/board-formats.md`.

mod cells;
mod chess;
mod classify;
mod columns;
mod comment;
mod entry;
mod grid;
mod joined;
mod labels;
mod lone;
mod numbers;
mod pair_table;
mod pairs;
mod parameters;
mod pieces;
mod position;
mod reader;
mod row;
mod rows;
mod shaped;
#[cfg(test)]
mod tests;
mod text;

pub use entry::Entry;
pub use reader::Reader;
