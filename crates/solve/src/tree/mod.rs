//! Searches that place queens one by one, and take them back.

pub(super) mod dfs_bfs;
pub(super) mod filter;
mod partial;
pub(super) mod wirth;
