//! Searches that change one board a little at a time.

pub(super) mod annealing;
pub(super) mod membrane;
pub(super) mod orbit;
