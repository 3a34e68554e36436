//! Queen labelings of digraphs, after the paper "Queen Labelings".
//!
//! A queen labeling numbers the vertices 1 to v so that no two arcs u → w have the same sum
//! l(u) + l(w), and no two the same difference l(w) − l(u).

mod construct;
mod digraph;
mod edge_list;
mod labeler;
mod search;
#[cfg(test)]
mod tests;

pub use digraph::Digraph;
pub use edge_list::{EdgeList, Header};
pub use labeler::{Labeler, Labeling, Obstacle, Outcome};
