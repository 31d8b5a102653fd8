//! The settings of the engine's property tests.

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run, and no file written.
pub fn cases(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
