//! The first nodes of a dump beside their bytes, for someone who is writing its layout.

use anyhow::Result;

use super::decoded::Dump;
use super::files::DumpFiles;
use super::fit::is_sound;
use crate::case::Layout;
use crate::formats::{Buffers, NODES, NOT_DECODED};
use crate::oracle::Survey;
use crate::tlas::{Aabb, NodeIndex, NodeName};

/// How many bytes are shown of a node whose size the layout does not state.
const USUAL_BYTES: usize = 32;

#[derive(Clone, Debug)]
pub struct PreviewNode {
    pub name: NodeName,
    /// The array that holds it, and where.
    pub place: (String, u64),
    /// None for a leaf that is only a slot in its parent.
    pub bytes: Vec<u8>,
    /// Why it could not be read, or else its box.
    pub bounds: Result<Aabb, String>,
    pub children: Vec<NodeName>,
    pub payloads: Vec<u32>,
    /// Whether its box is a likely one and within its parent's, and its links lead to new nodes.
    pub is_sound: bool,
}

/// Up to `count` nodes, breadth first from the root.
pub fn first_nodes(
    files: DumpFiles<'_>,
    layout: &Layout,
    count: usize,
) -> Result<Vec<PreviewNode>> {
    let mut buffers = Buffers::new();
    files.read_into(&mut buffers, layout)?;
    let (tree, stride) = match layout {
        Layout::Keys(keys) => (Dump::decode(layout.clone(), &buffers)?.tree, Some(keys.stride())),
        Layout::Script(script) => {
            (Survey::of(script.decode_first(&buffers, count)?).into(), script.stride())
        }
    };
    let bvh = tree.bvh();
    let mut nodes = Vec::from_iter(bvh.root());
    for next in 0..count {
        let Some(&node) = nodes.get(next) else { break };
        for &child in if bvh.exists(node) { bvh.links(node) } else { &[] } {
            if !nodes.contains(&child) && bvh.problem(child) != Some(NOT_DECODED) {
                nodes.push(child);
            }
        }
    }

    let describe = |node: NodeIndex| {
        let ((buffer, offset), name) = (bvh.byte_place(node), bvh.name(node));
        let buffer = buffer.unwrap_or(NODES);
        let rest = buffers.get(buffer).and_then(|it| it.get(offset as usize..)).unwrap_or_default();
        let size = stride.map_or(USUAL_BYTES, |stride| stride as usize);
        let mut preview = PreviewNode {
            name,
            place: (buffer.into(), offset),
            bytes: rest.iter().copied().take(if name.slot.is_some() { 0 } else { size }).collect(),
            bounds: Err(bvh.problem(node).unwrap_or("it lies past the end of the file").into()),
            children: Vec::new(),
            payloads: Vec::new(),
            is_sound: false,
        };
        if bvh.exists(node) {
            preview.bounds = Ok(*bvh.bounds(node));
            preview.children.extend(bvh.links(node).iter().map(|&child| bvh.name(child)));
            preview.payloads.extend(bvh.payloads(node));
            preview.is_sound = is_sound(&tree, node);
        }
        preview
    };
    Ok(nodes.into_iter().take(count).map(describe).collect())
}
