//! The legacy builder and the acceleration structure.
#![cfg(test)]

mod encoders;
#[path = "../golden/mod.rs"]
mod golden;
mod legacy;
mod model;
mod plan;

use std::sync::LazyLock;

use glam::Vec3;
use tlascope::accel::{Accel, FramePlan};
use tlascope::gpu::{Gpu, GpuOptions};
use tlascope::oracle::{Strictness, Survey, judge};
use tlascope::scene::InstanceSet;
use tlascope::tlas::{Aabb, Tlas};

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open(&GpuOptions::default()).unwrap());

fn submit_frame(accel: &mut Accel) -> FramePlan {
    GPU.submit(|encoder| accel.record(encoder)).unwrap()
}

fn read_tree(accel: &Accel) -> Tlas {
    GPU.read_with(accel.tree(), accel.tree_bytes(), Tlas::from_bytes).unwrap().unwrap()
}

fn cube(x: f32) -> Aabb {
    Aabb::new(Vec3::new(x, 0.0, 0.0), Vec3::new(x + 1.0, 1.0, 1.0))
}

#[track_caller]
fn assert_right(tlas: Tlas, instances: &InstanceSet, case: impl std::fmt::Display) {
    let findings = judge(&Survey::of(tlas), instances, Strictness::Exact);
    assert_eq!(findings.first_error(), None, "{case}");
}
