//! The legacy builder and the acceleration structure.
#![cfg(test)]

#[path = "../golden/mod.rs"]
mod golden;
mod legacy;
mod plan;

use glam::Vec3;
use tlascope::oracle::{Strictness, Survey, judge};
use tlascope::scene::InstanceSet;
use tlascope::tlas::{Aabb, Tlas};

fn cube(x: f32) -> Aabb {
    Aabb::new(Vec3::new(x, 0.0, 0.0), Vec3::new(x + 1.0, 1.0, 1.0))
}

#[track_caller]
fn assert_right(tlas: Tlas, instances: &InstanceSet, case: impl std::fmt::Display) {
    let findings = judge(&Survey::of(tlas), instances, Strictness::Exact);
    assert_eq!(findings.first_error(), None, "{case}");
}
