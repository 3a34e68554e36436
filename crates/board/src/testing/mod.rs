//! What the tests of all the crates share: searches that are obviously right, and seeded properties.

pub mod reference;
pub mod variant_reference;

use proptest::test_runner::{Config, RngSeed};

/// Makes a property test try the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1850), failure_persistence: None, ..Config::default() }
}
