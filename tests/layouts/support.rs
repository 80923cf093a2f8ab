//! What the tests of layouts share.

use tlascope::formats::{Buffers, LayoutScript, PRESETS};
use tlascope::scene::Generator;
use tlascope::tlas::{Aabb, Bvh, NodeIndex};

use crate::writer::Tree;

/// The `key=value` line that the manual gives for nodes like tinybvh's.
pub const FIRST_AND_COUNT: &str =
    "header=0,root=0,max=16,left=12,right=adjacent,payload=12,leaf=28:nonzero";

pub fn boxes(count: u32) -> Vec<Aabb> {
    Generator::Uniform.generate(count, 1).table().iter().map(|leaf| leaf.bounds).collect()
}

pub fn preset(name: &str) -> LayoutScript {
    let preset = PRESETS.iter().find(|preset| preset.name == name).unwrap();
    LayoutScript::compile(preset.name, preset.text).unwrap()
}

pub fn buffers(arrays: &[(&str, &[u32])]) -> Buffers {
    let bytes = |words| bytemuck::cast_slice::<u32, u8>(words).into();
    arrays.iter().map(|&(name, words)| (name.into(), bytes(words))).collect()
}

pub fn decode(text: &str, buffers: &Buffers) -> anyhow::Result<Bvh> {
    LayoutScript::compile("mine.rhai", text)?.decode(buffers)
}

pub fn nodes(bvh: &Bvh) -> impl Iterator<Item = NodeIndex> + use<> {
    (0..bvh.node_count() as u32).map(NodeIndex)
}

/// The same shape and payloads, and the same boxes but for a conservative tree's rounding.
pub fn assert_same(bvh: &Bvh, tree: &Tree, what: &str) {
    let mut waiting = vec![(bvh.root().expect(what), tree)];
    while let Some((node, tree)) = waiting.pop() {
        let name = bvh.name(node);
        assert_eq!(bvh.problem(node), None, "{what}, node {name}");
        assert_eq!(bvh.payloads(node), tree.rows, "{what}, node {name}");
        assert_eq!(bvh.links(node).len(), tree.children.len(), "{what}, node {name}");
        let (found, slack) = (bvh.bounds(node), if bvh.is_conservative() { 8.0 } else { 0.0 });
        let padded = Aabb::new(tree.bounds.min - slack, tree.bounds.max + slack);
        // Where parents hold the boxes, a root that is a leaf has none at all.
        let is_boxless = tree.is_leaf() && Some(node) == bvh.root() && !bvh.has_stored_box(node);
        let fits = found.contains(&tree.bounds) && padded.contains(found);
        assert!(fits || is_boxless, "{what}, node {name}");
        waiting.extend(bvh.links(node).iter().copied().zip(&tree.children));
    }
}
