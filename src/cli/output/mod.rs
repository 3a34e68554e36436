//! The one output layer: results as text, JSON or CSV, pictures, files, messages and progress.

mod file;
mod message;
pub mod plot;
mod progress;
mod report;
pub mod sheet;
mod words;

pub use file::{FileKind, OutputFile, stdout};
pub use message::{Text, lines, message};
pub use progress::ProgressDisplay;
pub use report::{Format, Report, Stream, TextOrJson, print, write};
pub use sheet::{Column, Table, fields, markdown};
pub use words::{duration, figure, millions, percent, plural};
