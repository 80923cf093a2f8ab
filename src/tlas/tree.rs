//! A whole tree and its bytes.

use super::{NULL, Node, NodeIndex};

const _: () = assert!(cfg!(target_endian = "little"), "nodes are cast to little-endian bytes");

/// A root and its nodes. Nothing here is checked: any bytes make a `Tlas`, and the judge says
/// whether it is a tree.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tlas {
    /// `None` in the tree of no instances.
    pub root: Option<NodeIndex>,
    /// All stored nodes, whether the root reaches them or not.
    pub nodes: Vec<Node>,
}

/// The bytes end before the root word does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} bytes are too few for the 4-byte root word")]
pub struct MissingRoot(pub usize);

impl Tlas {
    /// The size of the root word, which comes before node 0.
    pub const HEADER_BYTES: usize = size_of::<u32>();

    /// The size of a tree over this many instances, with no spare nodes.
    pub const fn bytes_for(instances: u32) -> u64 {
        Self::HEADER_BYTES as u64 + Node::BYTES as u64 * (2 * instances as u64).saturating_sub(1)
    }

    /// Where a node starts in the bytes.
    pub const fn byte_offset(node: NodeIndex) -> u64 {
        Self::HEADER_BYTES as u64 + Node::BYTES as u64 * node.0 as u64
    }

    /// Reads the root word and every whole node after it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, MissingRoot> {
        let (root, rest) = bytes.split_first_chunk().ok_or(MissingRoot(bytes.len()))?;
        let root = u32::from_le_bytes(*root);
        Ok(Self {
            root: (root != NULL).then_some(NodeIndex(root)),
            nodes: bytemuck::pod_collect_to_vec(&rest[..rest.len() - rest.len() % Node::BYTES]),
        })
    }

    /// The first word of the bytes.
    pub fn root_word(&self) -> u32 {
        self.root.map_or(NULL, |root| root.0)
    }

    /// The bytes that an engine reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        [&self.root_word().to_le_bytes(), bytemuck::cast_slice(&self.nodes)].concat()
    }

    /// The node at an index, if there is one.
    #[inline]
    pub fn node(&self, index: NodeIndex) -> Option<&Node> {
        self.nodes.get(index.get())
    }
}
