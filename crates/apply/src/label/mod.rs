//! Queen labelings of digraphs, after the paper "Queen Labelings".
//!
//! A queen labeling numbers the vertices 1 to v so that no two arcs u → w have the same sum
//! l(u) + l(w), and no two the same difference l(w) − l(u).

mod backtrack;
mod construct;
mod diagonals;
mod digraph;
mod edge_list;
mod labeler;
mod obstacle;
mod repair;
#[cfg(test)]
mod tests;

pub use digraph::Digraph;
pub use edge_list::{EdgeList, Header};
pub use labeler::{Labeler, Labeling, Outcome};
pub use obstacle::Obstacle;
