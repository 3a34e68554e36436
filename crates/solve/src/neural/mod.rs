//! Networks with a neuron on each square, integrated in time.

pub(super) mod inverse_delayed;
mod network;
pub(super) mod squid;
