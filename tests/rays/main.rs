//! The traversal, the gate, the ray views and moving scenes.
#![cfg(test)]

mod animation;
mod check;
mod decoded;
mod gate;
#[path = "../grouped/mod.rs"]
mod grouped;
mod playback;
mod shader;
mod twin;
mod views;
mod witness;

use std::sync::LazyLock;

use glam::Vec3;
use tlascope::gpu::{Gpu, GpuOptions, LimitTier};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::{Aabb, Node, NodeIndex, Ray, Tlas};

static GPU: LazyLock<Gpu> = LazyLock::new(|| {
    Gpu::open(&GpuOptions { tier: LimitTier::WebGpuDefault, ..Default::default() }).unwrap()
});

fn cube(x: f32) -> Aabb {
    Aabb::new(Vec3::new(x, 0.0, 0.0), Vec3::new(x + 1.0, 1.0, 1.0))
}

/// A ray through every [`cube`] from 0 on.
fn along_x() -> Ray {
    Ray::new(Vec3::new(-1.0, 0.5, 0.5), Vec3::X)
}

/// A chain of cubes in which [`along_x`] leaves one leaf waiting at every level.
fn comb(depth: u32) -> Tlas {
    let mut nodes = vec![Node::leaf(cube(0.0), 0)];
    for level in 1..=depth {
        let (below, leaf) = (nodes.len() as u32 - 1, cube(2.0 * level as f32));
        nodes.push(Node::leaf(leaf, level));
        nodes.push(Node::internal(cube(0.0).union(&leaf), [below + 1, below].map(NodeIndex)));
    }
    Tlas { root: Some(NodeIndex(2 * depth)), nodes }
}

/// A right tree of 100 levels over equal cubes, in which a ray leaves a leaf waiting at every level.
fn deep_scene() -> (Tlas, InstanceSet) {
    let mut tree = comb(100);
    for node in &mut tree.nodes {
        *node = node.children().map_or(Node { bounds: cube(0.0), ..*node }, |[leaf, below]| {
            Node::internal(cube(0.0), [below, leaf])
        });
    }
    (tree, InstanceSet::new(vec![cube(0.0); 101]))
}

/// Trees that end a walk in each unfinished way: a bad root, a bad child and two kinds of cycle.
fn broken_trees() -> [Tlas; 4] {
    let with_children = |children: [u32; 2]| Tlas {
        root: Some(NodeIndex(0)),
        nodes: vec![Node::internal(cube(0.0), children.map(NodeIndex)), Node::leaf(cube(-9.0), 0)],
    };
    let bad_root = Tlas { root: Some(NodeIndex(5)), ..comb(2) };
    [bad_root, with_children([1, 2]), with_children([0, 0]), with_children([1, 0])]
}

/// Every generator's scene, and a city so far from the origin that its small boxes are flat.
fn hard_scenes(count: u32) -> impl Iterator<Item = (String, InstanceSet)> {
    let mut far_off = Generator::City.generate(count, 5);
    for bounds in far_off.boxes_mut() {
        *bounds = Aabb::new(bounds.min + 3e7, bounds.max + 3e7);
    }
    let generated = Generator::ALL.map(|kind| (kind.to_string(), kind.generate(count, 5)));
    generated.into_iter().chain([("far-off city".into(), far_off)])
}
