//! Where a plain binary tree keeps its boxes, links and payloads.

use glam::Vec3;

use crate::tlas::{Aabb, NULL, Node, NodeIndex, Tlas};

/// How a dump stores its nodes, such as `header=0,root=0,left=24,right=adjacent,leaf=28:nonzero`.
/// Whatever a description leaves out is as in our own layout, which is the default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeLayout {
    pub(in crate::formats) header: u32,
    pub(in crate::formats) stride: u32,
    pub(in crate::formats) root: Root,
    pub(super) min: u32,
    pub(super) max: u32,
    pub(super) left: Child,
    pub(super) right: Child,
    pub(super) payload: Field,
    pub(super) leaf: LeafMark,
    /// Whether a stored link counts from its own node.
    pub(super) is_relative: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Index(u32),
    /// The index is the `u32` at this byte of the file.
    Word(u32),
    Last,
}

/// The bits of a node's `u32` that a mask selects, shifted down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub offset: u32,
    pub mask: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Child {
    Stored(Field),
    /// The left child follows its parent; the right child follows the left.
    Adjacent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeafMark {
    Equals(Field, u32),
    NonZero(Field),
    /// N − 1 internal nodes come first, then N leaves.
    UpperHalf,
}

impl Default for NodeLayout {
    fn default() -> Self {
        let word = |offset: usize| Field { offset: offset as u32, mask: u32::MAX };
        let child_1 = word(std::mem::offset_of!(Node, child_1));
        let child_2 = word(std::mem::offset_of!(Node, child_2));
        Self {
            header: Tlas::HEADER_BYTES as u32,
            stride: Node::BYTES as u32,
            root: Root::Word(0),
            min: 0,
            max: size_of::<Vec3>() as u32,
            left: Child::Stored(child_1),
            right: Child::Stored(child_2),
            payload: child_2,
            leaf: LeafMark::Equals(child_1, NULL),
            is_relative: false,
        }
    }
}

impl NodeLayout {
    /// Where a node starts in the file.
    pub fn byte_offset(&self, node: NodeIndex) -> u64 {
        u64::from(self.header) + u64::from(self.stride) * u64::from(node.0)
    }

    /// Translates node `index` of `count`, given its `stride` bytes.
    #[inline]
    pub(in crate::formats) fn decode(&self, bytes: &[u8], index: u32, count: u32) -> Node {
        let bounds = Aabb::new(read_at(bytes, self.min), read_at(bytes, self.max));
        let is_leaf = match self.leaf {
            LeafMark::Equals(field, value) => field.read(bytes) == value,
            LeafMark::NonZero(field) => field.read(bytes) != 0,
            LeafMark::UpperHalf => index >= count / 2,
        };
        if is_leaf {
            return Node::leaf(bounds, self.payload.read(bytes));
        }
        let base = if self.is_relative { index } else { 0 };
        // A null link must stay a broken link, and not turn its node into a leaf.
        let left = self.left.read(bytes, base, index).min(NULL - 1);
        Node::internal(bounds, [left, self.right.read(bytes, base, left)].map(NodeIndex))
    }
}

#[inline]
fn read_at<T: bytemuck::Pod>(bytes: &[u8], offset: u32) -> T {
    bytemuck::pod_read_unaligned(&bytes[offset as usize..][..size_of::<T>()])
}

impl Field {
    #[inline]
    pub fn read(self, bytes: &[u8]) -> u32 {
        (read_at::<u32>(bytes, self.offset) & self.mask) >> self.mask.trailing_zeros()
    }
}

impl Child {
    #[inline]
    fn read(self, bytes: &[u8], base: u32, follows: u32) -> u32 {
        match self {
            // Wrapping makes a whole word signed.
            Self::Stored(field) => base.wrapping_add(field.read(bytes)),
            Self::Adjacent => follows + 1,
        }
    }
}
