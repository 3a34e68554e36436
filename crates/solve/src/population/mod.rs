//! Searches that keep many boards, and make new ones from them.

pub(super) mod cuckoo;
pub(super) mod evolution;
pub(super) mod genetic;
mod operators;
pub(super) mod photosynthetic;
pub(super) mod swarm;
