//! The colour split on CUDA GPUs.
//!
//! The work goes in launches of many tiles. A *tile* is one r0, one r1, and a block each of c0 and
//! c1, whose sets are called *classes*. A `worker` cuts units into tiles, in the shape that a level's
//! `tiling` chooses by a `model` of their cost, and leaves out those that `pruning` finds hopeless.
//! `launch` takes the rest through the `kernels`, whose arguments `abi`, `layout` and `weights`
//! describe. On a GPU with a display, `watchdog` keeps the launches short.
//!
//! Only `driver`, `card` and `stream` call `libcuda`. `open` gives a count its GPUs, and none counts
//! before it has passed `self_test`. `README.md` has the kernels and their tests.

mod abi;
mod backend;
mod card;
mod driver;
mod launch;
mod layout;
mod libcuda;
mod model;
mod open;
mod pace;
mod pruning;
mod self_test;
mod stream;
mod tile;
mod tiling;
mod watchdog;
mod weights;
mod worker;

pub(crate) use backend::Cuda;
