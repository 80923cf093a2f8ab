//! Trees that another program wrote. Any bytes long enough for the header are read: what is wrong
//! with them is for the judge to say.

use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::layout::{MAX_NODES, Root, several_instances};
use super::{NodeLayout, file};
use crate::tlas::{Bvh, NULL, NodeIndex, Tlas};

const NODES_PER_READ: u32 = 2048;

/// Reads every whole node, each keeping its index. The text, if any, says that the leaves evidently
/// hold several instances, so that figures from this tree would be wrong.
pub fn read(path: &Path, layout: &NodeLayout) -> Result<(Bvh, Option<String>)> {
    let (file, length) = file::open(path)?;
    read_from(file, length, layout)
}

/// As [`read`], for a dump that is in memory.
pub fn decode(bytes: &[u8], layout: &NodeLayout) -> Result<(Bvh, Option<String>)> {
    read_from(Cursor::new(bytes), bytes.len() as u64, layout)
}

fn read_from(
    mut file: impl Read + Seek,
    length: u64,
    layout: &NodeLayout,
) -> Result<(Bvh, Option<String>)> {
    let tlas = read_nodes(&mut file, length, layout)?;
    let warning = several_instances(&tlas, layout, |node, bytes| {
        file.seek(SeekFrom::Start(layout.byte_offset(node)))?;
        file.read_exact(bytes)
    })?;
    Ok((Bvh::stored_at(Arc::new(tlas), layout.header, layout.stride), warning))
}

/// A piece at a time, so that the file's bytes and the tree are never both in memory.
fn read_nodes(file: &mut (impl Read + Seek), length: u64, layout: &NodeLayout) -> Result<Tlas> {
    let (header, stride) = (u64::from(layout.header), u64::from(layout.stride));
    ensure!(length >= header, "{length} bytes are too few for the header of {header} bytes");
    let count = (length - header) / stride;
    ensure!(count <= MAX_NODES.into(), "{count} nodes are past the limit of {MAX_NODES}");
    let count = count as u32;

    let root = match layout.root {
        Root::Word(offset) => {
            let mut word = [0; 4];
            file.seek(SeekFrom::Start(offset.into()))?;
            file.read_exact(&mut word)?;
            Some(u32::from_le_bytes(word)).filter(|root| *root != NULL)
        }
        // With nothing after the header the tree is empty; with part of a node it is cut off.
        _ if length == header => None,
        Root::Index(index) => Some(index),
        Root::Last => Some(count.saturating_sub(1)),
    };

    file.seek(SeekFrom::Start(header))?;
    let mut nodes = Vec::with_capacity(count as usize);
    let mut bytes = Vec::new();
    for first in (0..count).step_by(NODES_PER_READ as usize) {
        bytes.resize((NODES_PER_READ.min(count - first) * layout.stride) as usize, 0);
        file.read_exact(&mut bytes)?;
        let stored = bytes.chunks_exact(stride as usize).zip(first..count);
        nodes.extend(stored.map(|(node, index)| layout.decode(node, index, count)));
    }
    Ok(Tlas { root: root.map(NodeIndex), nodes })
}
