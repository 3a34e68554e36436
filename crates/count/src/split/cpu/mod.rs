//! The colour split on a CPU.
//!
//! The work goes tile by tile. A *tile* is one r0, a block of r1, and a block each of c0 and c1,
//! whose sets are called *classes*. For each colour, `listing` finds the placements, `piece` sorts
//! and encodes the probes, and `join` fills a `table`: it packs the lanes into `layers`, makes their
//! `planes`, and runs the `dense` or the `sparse` loop. `product` multiplies the two tables.
//!
//! `workspace` takes one tile through those steps, and `worker` takes tiles from a `batch`. A
//! level's `recipe` has their shape and filters, and the `shelf` keeps the pieces that they share,
//! both within the `budget`.

mod arrays;
mod batch;
mod budget;
mod common;
mod cycles;
mod dense;
mod forecast;
mod join;
mod layers;
mod listing;
mod pairs;
mod piece;
mod planes;
mod probes;
mod product;
mod recipe;
mod shape;
mod shared;
mod shelf;
mod sorted;
mod sparse;
#[cfg(feature = "stats")]
pub mod stats;
mod table;
#[cfg(test)]
mod tests;
mod tile;
mod timesheet;
mod transpose;
mod worker;
mod workspace;

pub(crate) use budget::Budget;
pub(crate) use common::Cpu;

/// The classes in one line of a table: one for each byte.
const CLASSES: usize = 64;
