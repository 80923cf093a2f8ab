//! A tree and its colours, kept on the device.

use std::borrow::Cow;

use rayon::prelude::*;
use wgpu::util::DeviceExt;

use super::{HAS_LEAVES, MAX_DEPTH, MAX_STEPS};
use crate::oracle::Metrics;
use crate::tlas::{NULL, Node, NodeIndex};
use crate::viz::resources::buffer;
use crate::viz::{Colour, DrawableTree};

/// Up to this many leaves, the rasteriser draws them all at interactive rates.
const FEW_LEAVES: usize = 12_000;

/// The buffers that `cast.wgsl` traverses.
#[derive(Clone, Debug)]
pub struct RayCastTree {
    nodes: wgpu::Buffer,
    colours: wgpu::Buffer,
    leaf_ranges: wgpu::Buffer,
    /// Whether its boxes overlap so much that most rays would run out of steps.
    pub(in crate::viz) has_heavy_overlap: bool,
}

impl RayCastTree {
    /// Whether casting is the better way to draw this tree on this device. The shader reads only
    /// binary trees with one instance a leaf.
    pub fn is_worthwhile(device: &wgpu::Device, tree: DrawableTree<'_>, metrics: &Metrics) -> bool {
        let Some(tlas) = tree.survey.bvh().as_tlas() else { return false };
        let (limits, bytes) = (device.limits(), size_of_val(&tlas.nodes[..]) as u64);
        device.adapter_info().device_type == wgpu::DeviceType::DiscreteGpu
            && limits.max_compute_workgroups_per_dimension > 0
            && bytes <= limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
            && tree.survey.leaves().len() > FEW_LEAVES
            && metrics.max_depth() <= MAX_DEPTH
    }

    /// The tree has to be in our own format. Nothing shows until [`Self::set_colours`] is called.
    pub fn upload(device: &wgpu::Device, tree: DrawableTree<'_>, metrics: &Metrics) -> Self {
        let storage = |label, contents: &[u8]| {
            let (label, usage) = (Some(label), wgpu::BufferUsages::STORAGE);
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label, contents, usage })
        };
        let nodes = repaired_nodes(tree);
        let leaf_ranges = for_every_node(tree, |node| {
            let leaves = tree.survey.leaf_range(node);
            [leaves.start as u32, leaves.end as u32]
        });
        Self {
            nodes: storage("cast nodes", bytemuck::cast_slice(&nodes)),
            colours: buffer(device, nodes.len() * size_of::<Colour>(), wgpu::BufferUsages::STORAGE),
            leaf_ranges: storage("cast leaf ranges", bytemuck::cast_slice(&leaf_ranges)),
            // The SAH cost is about what an average ray visits if nothing stops it.
            has_heavy_overlap: metrics.sah.is_some_and(|cost| cost >= f64::from(MAX_STEPS)),
        }
    }

    /// Colours every node. The shader does the dimming, so a new selection uploads nothing.
    pub fn set_colours(
        &self,
        queue: &wgpu::Queue,
        tree: DrawableTree<'_>,
        colour: impl Fn(NodeIndex) -> Colour + Sync,
    ) {
        let colours = for_every_node(tree, |node| {
            let Some(depth) = tree.survey.depth(node) else { return Colour([0; 4]) };
            let has_leaves = !tree.survey.leaf_range(node).is_empty();
            let mut packed = colour(tree.middle_leaf(node));
            packed.0[3] = depth.min(MAX_DEPTH) as u8 | (HAS_LEAVES * u8::from(has_leaves));
            packed
        });
        queue.write_buffer(&self.colours, 0, bytemuck::cast_slice(&colours));
    }

    /// In the order in which `cast.wgsl` binds them.
    pub(super) fn buffers(&self) -> [&wgpu::Buffer; 3] {
        [&self.nodes, &self.colours, &self.leaf_ranges]
    }
}

fn for_every_node<T: Send>(
    tree: DrawableTree<'_>,
    value: impl Fn(NodeIndex) -> T + Sync,
) -> Vec<T> {
    let nodes = 0..tree.survey.bvh().node_count() as u32;
    nodes.into_par_iter().map(|node| value(NodeIndex(node))).collect()
}

/// The nodes with conservative bounds, and with only the links to children that can be drawn.
fn repaired_nodes(tree: DrawableTree<'_>) -> Cow<'_, [Node]> {
    if let Some(tlas) = tree.survey.bvh().as_tlas().filter(|_| tree.is_intact()) {
        return tlas.nodes[..].into();
    }
    let repaired = for_every_node(tree, |node| {
        let mut children =
            tree.survey.children(node).filter(|&child| tree.bounds(child).is_valid());
        let [child_1, child_2] = [(); 2].map(|()| children.next().map_or(NULL, |child| child.0));
        Node { bounds: *tree.bounds(node), child_1, child_2 }
    });
    repaired.into()
}
