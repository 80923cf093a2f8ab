//! A tree and its colours, kept on the device.

use std::borrow::Cow;

use rayon::prelude::*;
use wgpu::util::DeviceExt;

use super::{Cast, DEEPEST, MOST_STEPS, OPENS, SOLID, UNCOVERED};
use crate::oracle::Metrics;
use crate::tlas::{NULL, Node, NodeIndex};
use crate::viz::renderer::buffer;
use crate::viz::{Colour, Cut, Filter, Lens, Tree};

/// The rasteriser draws every leaf of a tree of this many in time.
const FEW_LEAVES: usize = 12_000;

/// What rays are cast through.
pub struct DeviceTree {
    nodes: wgpu::Buffer,
    paints: wgpu::Buffer,
}

impl DeviceTree {
    /// Whether casting is the better way to draw this tree on this device.
    pub fn suits(device: &wgpu::Device, tree: Tree<'_>, metrics: &Metrics) -> bool {
        let (limits, bytes) = (device.limits(), size_of_val(&tree.survey.tlas().nodes[..]) as u64);
        device.adapter_info().device_type == wgpu::DeviceType::DiscreteGpu
            && limits.max_compute_workgroups_per_dimension > 0
            && bytes <= limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
            && tree.survey.leaves().len() > FEW_LEAVES
            && metrics.max_depth() <= DEEPEST
            // The SAH cost is about what an average ray visits if nothing stops it.
            && metrics.sah.is_none_or(|cost| cost < f64::from(MOST_STEPS))
    }

    /// Nothing of it shows until it is painted.
    pub fn upload(device: &wgpu::Device, tree: Tree<'_>) -> Self {
        let nodes = sound_nodes(tree);
        Self {
            paints: buffer(device, nodes.len() * size_of::<Colour>(), wgpu::BufferUsages::STORAGE),
            nodes: device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("cast nodes"),
                contents: bytemuck::cast_slice(&nodes),
                usage: wgpu::BufferUsages::STORAGE,
            }),
        }
    }

    /// Colours every node, and marks those that the filter shows. No view comes into it.
    pub fn paint(
        &self,
        queue: &wgpu::Queue,
        tree: Tree<'_>,
        filter: &Filter,
        colour: impl Fn(NodeIndex) -> Colour + Sync,
    ) {
        let survey = tree.survey;
        let paint = |node| {
            let depth = survey.depth(node)?;
            let is_leaf = survey.node(node).payload().is_some();
            let has_leaves = !survey.leaf_range(node).is_empty();
            let is_solid = has_leaves && filter.shows_leaf(depth + u32::from(!is_leaf));
            let is_uncovered = filter.uncovered.is_some_and(|it| it.holds(tree, node));
            let mut paint = colour(tree.middle_leaf(node));
            paint.0[3] = (SOLID * u8::from(is_solid))
                | (OPENS * u8::from(filter.shows_below(depth)))
                | (UNCOVERED * u8::from(is_uncovered));
            Some(paint)
        };
        let nodes = (0..survey.tlas().nodes.len() as u32).into_par_iter().map(NodeIndex);
        let paints: Vec<_> = nodes.map(|node| paint(node).unwrap_or(Colour([0; 4]))).collect();
        queue.write_buffer(&self.paints, 0, bytemuck::cast_slice(&paints));
    }

    /// Like [`Cut::select`], with the solids left to rays. The filter is the one last painted with.
    pub fn cut(
        &self,
        tree: Tree<'_>,
        filter: &Filter,
        lens: &Lens,
        budget: usize,
        colour: impl Fn(NodeIndex) -> Colour,
    ) -> Cut {
        match Cast::new([&self.nodes, &self.paints], tree, filter, lens) {
            Some(cast) => Cut::around(cast, tree, lens, budget, colour),
            None => Cut::select(tree, filter, lens, budget, colour),
        }
    }
}

/// The nodes with their hulls for boxes, and no link but those to a child that can be drawn.
fn sound_nodes(tree: Tree<'_>) -> Cow<'_, [Node]> {
    let stored = &tree.survey.tlas().nodes;
    if tree.is_sound() {
        return stored.into();
    }
    let mended = (0..stored.len() as u32).into_par_iter().map(NodeIndex).map(|node| {
        let mut children = tree.survey.children(node).filter(|&child| tree.hull(child).is_valid());
        let [child_1, child_2] = [(); 2].map(|()| children.next().map_or(NULL, |child| child.0));
        Node { bounds: *tree.hull(node), child_1, child_2 }
    });
    mended.collect::<Vec<_>>().into()
}
