//! What each staged kernel must write, given what it read.

use std::sync::Arc;

use bytemuck::cast_slice;

use super::check::{Mismatch, StepCheck};
use super::codes;
use crate::case::passes::table::{BOUNDS_CELL, BOXES, INTEGERS, KEYS, LINKS};
use crate::gpu::Scan;
use crate::gpu::plans::{SCAN_TILE, STAGED_TILE};
use crate::oracle::Survey;
use crate::oracle::lbvh::{self, Hierarchy, Pairs};
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, NULL, Node, NodeIndex, Tlas};

const TILE: usize = STAGED_TILE as usize;

impl StepCheck<'_> {
    /// Returns whether the step's kernel is a staged one.
    pub fn staged(&mut self, instances: &InstanceSet) -> bool {
        match self.step.kernel.name() {
            "seed" => self.prepares("bounds", BOUNDS_CELL, &lbvh::bounds_cell(&Aabb::EMPTY)),
            "extract" => self.extract(instances),
            "morton" => self.morton(instances),
            "histogram" => self.histogram(),
            "scan_reset" => self.scan_reset(),
            "scan" => self.scan(),
            "scatter" => self.scatter(),
            "emit" => self.emit(),
            "refit" => self.refit(),
            _ => return false,
        }
        true
    }

    fn extract(&mut self, instances: &InstanceSet) {
        let leaves = lbvh::extract(instances);
        self.writes("boxes", BOXES, cast_slice(&leaves.boxes));
        self.writes("payloads", INTEGERS, &leaves.payloads);
        self.writes("bounds", BOUNDS_CELL, &lbvh::bounds_cell(&leaves.bounds));
    }

    fn morton(&mut self, instances: &InstanceSet) {
        let boxes: &[Aabb] = cast_slice(self.input("boxes"));
        let scene = lbvh::scene_bounds(self.input("bounds").try_into().unwrap_or_default());
        self.requires(scene.is_valid() && boxes.iter().all(|b| b.is_valid() && scene.contains(b)));
        let expected = Pairs::indexed(lbvh::morton(boxes, &scene));
        self.writes("keys", KEYS, &expected.keys);
        if self.has_wrong_keys() {
            let keys = self.output("keys");
            let pairs = keys.iter().zip(&expected.keys).map(|(&a, &b)| [a, b]);
            self.outcome.mismatch = codes::mismatch(instances.live_rows().into_iter().zip(pairs));
        }
        self.writes("values", INTEGERS, &expected.values);
    }

    fn histogram(&mut self) {
        let counts = lbvh::histogram(self.input("keys"), self.round(), TILE);
        let tiles = self.step.workgroups as usize;
        self.writes_counted("counts", &counts, |i| {
            format!(" (digit {} in tile {})", i / tiles, i % tiles)
        });
        self.scan_reset();
    }

    fn scan_reset(&mut self) {
        self.prepares("scan_state", INTEGERS, &vec![0; self.output("scan_state").len()]);
    }

    fn scan(&mut self) {
        let (counts, length) = (self.input("counts"), self.step.count);
        self.requires(counts[0] == length);
        let sums = lbvh::scan(&counts[Scan::HEADER_WORDS..][..length as usize]);
        self.writes_counted("scanned", &sums, |i| format!(" in tile {}", i / SCAN_TILE as usize));
    }

    fn scatter(&mut self) {
        let input = self.input_pairs("keys_in", "values_in");
        let scanned = lbvh::scan(&lbvh::histogram(&input.keys, self.round(), TILE));
        // With other offsets, pairs collide and the order of writing decides.
        self.requires(self.input("scanned")[Scan::HEADER_WORDS..].starts_with(&scanned));
        let expected = lbvh::scatter(&input, &scanned, self.round(), TILE);
        let tile = |i| format!(" in tile {}", i / TILE);
        self.compare("keys_out", KEYS, self.output("keys_out"), &expected.keys, tile);
        self.compare("values_out", INTEGERS, self.output("values_out"), &expected.values, tile);
    }

    fn emit(&mut self) {
        let sorted = self.input_pairs("keys", "values");
        let is_in_range = |&value: &u32| value < self.step.count;
        self.requires(sorted.keys.is_sorted() && sorted.values.iter().all(is_in_range));
        let mut expected =
            lbvh::emit(&sorted, cast_slice(self.input("boxes")), self.input("payloads"));

        // The internal boxes are the refit's state, and not yet output.
        let words = self.output("nodes");
        let actual: &[Node] = cast_slice(&words[1..]);
        let internals = (0..).map(NodeIndex).zip(actual).take(actual.len() / 2);
        for (index, node) in
            internals.filter(|(_, node)| node.bounds.to_bits() != lbvh::UNSET_BOUNDS.to_bits())
        {
            expected.tlas.nodes[index.get()].bounds = node.bounds;
            self.outcome.preparation.get_or_insert_with(|| {
                let message = format!("node {index} lacks the mark {NULL:#x} that the refit needs in its six bounds words");
                Mismatch::new(message, Some(index))
            });
        }
        self.writes_tree(&expected.tlas);
        self.writes("parents", LINKS, &expected.parents);
    }

    fn refit(&mut self) {
        let tlas = Arc::new(Tlas::from_bytes(cast_slice(self.input("nodes"))).unwrap_or_default());
        let parents = self.input("parents").to_vec();
        self.requires(is_sound(&Survey::of(Arc::clone(&tlas)), &parents));
        self.writes_tree(&lbvh::refit(Hierarchy { tlas: Arc::unwrap_or_clone(tlas), parents }));
    }
}

/// Whether the links make a tree in the LBVH layout, over valid boxes, that the parents agree with.
fn is_sound(tree: &Survey, parents: &[u32]) -> bool {
    let has_its_parent = |&node: &NodeIndex| {
        tree.parent(node).map_or(NULL, |parent| parent.0) == parents[node.get()]
    };
    let is_fit_leaf =
        |&leaf: &NodeIndex| leaf.get() >= parents.len() / 2 && tree.bounds(leaf).is_valid();
    tree.broken_links().is_empty()
        && tree.order().len() == parents.len()
        && tree.order().iter().all(has_its_parent)
        && tree.leaves().iter().all(is_fit_leaf)
}
