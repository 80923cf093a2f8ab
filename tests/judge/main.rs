//! The oracle and the judge, with no device.
#![cfg(test)]

mod arbitrary;
mod arbitrary_neutral;
mod defects;
mod definition;
mod diff;
mod explanations;
mod families;
#[path = "../grouped/mod.rs"]
mod grouped;
mod kinds;
mod lost_root;
mod metrics;
mod neutral;
mod oracle;
mod padding;

use glam::Vec3;
use tlascope::oracle::{Findings, Strictness, Survey, judge};
use tlascope::scene::InstanceSet;
use tlascope::tlas::{Aabb, Tlas};

fn judged(tlas: &Tlas, instances: &InstanceSet) -> Findings {
    judge(&Survey::of(tlas.clone()), instances, Strictness::Exact)
}

/// Unit cubes with their lowest corners at these places on the x axis.
fn cubes(places: impl IntoIterator<Item = f32>) -> InstanceSet {
    let cube = |x| Aabb::new(Vec3::X * x, Vec3::X * x + 1.0);
    InstanceSet::new(places.into_iter().map(cube).collect())
}

/// The same seeded cases on every run.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
