//! The 32-byte node.

use bytemuck::{Pod, Zeroable};

use super::{Aabb, NULL, NodeIndex};

/// A leaf or an internal node, exactly as it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    /// The instance's box, or the union of the children's.
    pub bounds: Aabb,
    /// [`NULL`] in a leaf, otherwise the first child.
    pub child_1: u32,
    /// The payload in a leaf, otherwise the second child.
    pub child_2: u32,
}

impl Node {
    /// The size of a stored node.
    pub const BYTES: usize = size_of::<Self>();

    /// A leaf for one instance.
    #[inline]
    pub const fn leaf(bounds: Aabb, payload: u32) -> Self {
        Self { bounds, child_1: NULL, child_2: payload }
    }

    /// An internal node.
    #[inline]
    pub const fn internal(bounds: Aabb, children: [NodeIndex; 2]) -> Self {
        Self { bounds, child_1: children[0].0, child_2: children[1].0 }
    }

    /// The payload, if this is a leaf.
    #[inline]
    pub fn payload(&self) -> Option<u32> {
        (self.child_1 == NULL).then_some(self.child_2)
    }

    /// Both children, unless this is a leaf. In a damaged tree they may be out of range.
    #[inline]
    pub fn children(&self) -> Option<[NodeIndex; 2]> {
        (self.child_1 != NULL).then_some([NodeIndex(self.child_1), NodeIndex(self.child_2)])
    }
}
