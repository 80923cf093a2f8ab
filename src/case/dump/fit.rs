//! How well some bytes read as a tree under one layout.
//!
//! This is no verdict. A tree with a few defects still fits its layout, and must be found by it.

use crate::formats::NOT_DECODED;
use crate::oracle::Survey;
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, Bvh, NodeIndex};

/// How far a child may leave its parent, as a part of the parent's longest side. Coarse grids do so.
const OVERHANG: f32 = 0.25;
/// A layout fits where no more than one reading in this many is nonsense.
const READINGS_PER_MISFIT: usize = 10;
/// Any two words make a long run of payloads, so only so many a leaf count without the instances.
const UNCHECKED_PAYLOADS: usize = 4;
/// How many stored nodes say whether a buffer holds nodes at all.
const STORED_SAMPLE: usize = 64;

#[derive(Clone, Copy, Debug, Default)]
pub struct Fit {
    /// Boxes within their parents, against those that are not and links that lead nowhere.
    pub nodes: Tally,
    /// Payloads whose instance touches their leaf. With no instances, they are taken as sound.
    pub payloads: Tally,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub sound: usize,
    pub unsound: usize,
}

impl Tally {
    fn add(&mut self, is_sound: bool) {
        *(if is_sound { &mut self.sound } else { &mut self.unsound }) += 1;
    }

    fn is_good(self) -> bool {
        self.unsound * READINGS_PER_MISFIT <= self.sound + self.unsound
    }
}

impl Fit {
    /// Over the first `limit` nodes of the walk.
    pub fn of(tree: &Survey, instances: Option<&InstanceSet>, limit: usize) -> Self {
        let (mut fit, bvh) = (Self::default(), tree.bvh());
        for &node in tree.order().iter().take(limit) {
            let (bounds, payloads) = (tree.bounds(node), tree.payloads(node));
            has_sound_box(tree, node).into_iter().for_each(|is_sound| fit.nodes.add(is_sound));
            fit.nodes.unsound += broken_links(tree, node);
            let counted = if instances.is_some() { usize::MAX } else { UNCHECKED_PAYLOADS };
            for &payload in payloads.iter().take(counted) {
                fit.payloads.add(instances.is_none_or(|instances| {
                    let own = instances.row_of(payload).map(|row| &instances.boxes()[row.get()]);
                    own.is_some_and(|own| touch(own, &grown(bounds)))
                }));
            }
        }
        fit.nodes.unsound += usize::from(tree.root().is_none() && bvh.root().is_some());
        fit
    }

    pub fn is_good(&self) -> bool {
        self.nodes.sound > 0 && self.nodes.is_good() && self.payloads.is_good()
    }

    /// Near the root, one damaged node can spoil a good part of a sample.
    pub fn is_promising(&self) -> bool {
        self.nodes.sound > 2 * self.nodes.unsound
            && self.payloads.sound >= 2 * self.payloads.unsound
    }

    pub fn is_flawless(&self) -> bool {
        self.nodes.unsound + self.payloads.unsound == 0
    }

    /// Of two layouts that fit, the right one accounts for more.
    pub fn score(&self) -> usize {
        let [nodes, payloads] = [self.nodes, self.payloads];
        (nodes.sound + payloads.sound).saturating_sub(nodes.unsound + payloads.unsound)
    }
}

pub fn is_sound(tree: &Survey, node: NodeIndex) -> bool {
    has_sound_box(tree, node) != Some(false) && broken_links(tree, node) == 0
}

/// `None` where there is no box to tell by: none is stored, or it holds nothing.
fn has_sound_box(tree: &Survey, node: NodeIndex) -> Option<bool> {
    let (bounds, is_empty) =
        (tree.bounds(node), tree.is_leaf(node) && tree.payloads(node).is_empty());
    let is_held = |parent| {
        let above = tree.bounds(parent);
        !above.is_valid() || grown(above).contains(bounds)
    };
    (tree.bvh().has_stored_box(node) && !is_empty)
        .then(|| is_plausible(bounds) && tree.parent(node).is_none_or(is_held))
}

fn broken_links(tree: &Survey, node: NodeIndex) -> usize {
    let bvh = tree.bvh();
    let decoded = bvh.links(node).iter().filter(|&&to| bvh.problem(to) != Some(NOT_DECODED));
    decoded.count() - tree.children(node).count()
}

/// Whether the first nodes of an array look like nodes, whatever the root reaches.
pub fn holds_nodes(bvh: &Bvh) -> bool {
    let first = (0..bvh.node_count().min(STORED_SAMPLE) as u32).map(NodeIndex);
    let mut tally = Tally::default();
    for node in first {
        // Spare capacity is often cleared.
        if !bvh.exists(node) || bvh.bounds(node).to_bits() != [0; 6] {
            let is_linked = || bvh.links(node).iter().all(|&to| bvh.exists(to));
            tally.add(bvh.exists(node) && is_plausible(bvh.bounds(node)) && is_linked());
        }
    }
    tally.sound > 0 && tally.unsound <= 3 * tally.sound
}

/// Indices and counts, read as floats, are subnormal.
pub fn is_plausible(bounds: &Aabb) -> bool {
    let sides = bounds.to_bits().map(f32::from_bits);
    bounds.is_valid() && !sides.iter().any(|side| side.is_subnormal())
}

fn grown(bounds: &Aabb) -> Aabb {
    let margin = (bounds.max * OVERHANG - bounds.min * OVERHANG).max_element();
    Aabb::new(bounds.min - margin, bounds.max + margin)
}

fn touch(a: &Aabb, b: &Aabb) -> bool {
    a.min.cmple(b.max).all() && b.min.cmple(a.max).all()
}
