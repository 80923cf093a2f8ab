//! Trees that another program wrote. Any bytes long enough for the header are read: what is wrong
//! with them is for the judge to say.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Result, ensure};

use super::layout::{MAX_NODES, Root};
use super::{NodeLayout, file};
use crate::tlas::{NULL, NodeIndex, Tlas};

const NODES_PER_READ: u32 = 2048;

/// Reads every whole node, each keeping its index.
pub fn read(path: &Path, layout: &NodeLayout) -> Result<Tlas> {
    let (mut file, length) = file::open(path)?;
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
