//! Small trees of every family that a layout can decode, open to planted defects.

use tlascope::oracle::{Survey, lbvh};
use tlascope::scene::InstanceSet;
use tlascope::tlas::{Aabb, BvhDraft, BytePlace, NodeContents, NodeName};

/// How instances are grouped.
#[derive(Clone, Copy, Debug)]
pub struct Family {
    pub arity: usize,
    pub leaf_size: usize,
    /// How far each leaf's box is rounded outwards. It then sticks out of its parent's.
    pub padding: f32,
    /// Whether each leaf hangs below a node of its own, and the root has an empty leaf too.
    pub has_oddities: bool,
}

impl Family {
    pub const BINARY: Self = Self { arity: 2, leaf_size: 1, padding: 0.0, has_oddities: false };
    pub const WIDE: Self = Self { arity: 8, leaf_size: 3, ..Self::BINARY };
    pub const ALL: [Self; 7] = [
        Self::BINARY,
        Self::WIDE,
        Self { leaf_size: 5, ..Self::BINARY },
        Self { leaf_size: usize::MAX, ..Self::BINARY },
        Self { arity: 3, has_oddities: true, ..Self::BINARY },
        Self { arity: 4, padding: 0.25, ..Self::BINARY },
        Self { padding: 0.25, has_oddities: true, ..Self::WIDE },
    ];
}

#[derive(Clone, Debug)]
pub struct GroupedNode {
    pub bounds: Aabb,
    pub children: Vec<usize>,
    pub payloads: Vec<u32>,
}

/// Leaves come first and the root last.
#[derive(Clone, Debug)]
pub struct Grouped {
    pub nodes: Vec<GroupedNode>,
    is_conservative: bool,
}

impl Grouped {
    /// A right tree over runs of the instances in Morton order. Their payloads must be their rows.
    pub fn of(instances: &InstanceSet, family: Family) -> Self {
        let sorted = Survey::of(lbvh::build(instances));
        let order = Vec::from_iter(sorted.leaves().iter().map(|&leaf| sorted.payloads(leaf)[0]));
        let leaf = |payloads: &[u32]| GroupedNode {
            bounds: Aabb::around(payloads.iter().map(|&row| &instances.boxes()[row as usize])),
            children: Vec::new(),
            payloads: payloads.to_vec(),
        };
        let nodes = order.chunks(family.leaf_size).map(leaf).collect();
        let mut tree = Self { nodes, is_conservative: family.padding > 0.0 };
        let leaves = 0..tree.nodes.len();
        let mut level = Vec::from_iter(leaves.clone());
        if family.has_oddities {
            level = level.iter().map(|&leaf| tree.join(&[leaf])).collect();
            level.push(tree.nodes.len());
            tree.nodes.push(leaf(&[]));
        }
        while level.len() > 1 {
            level = level.chunks(family.arity).map(|children| tree.join(children)).collect();
        }
        for GroupedNode { bounds, .. } in &mut tree.nodes[leaves] {
            *bounds = Aabb::new(bounds.min - family.padding, bounds.max + family.padding);
        }
        tree
    }

    fn join(&mut self, children: &[usize]) -> usize {
        let bounds = Aabb::around(children.iter().map(|&child| &self.nodes[child].bounds));
        self.nodes.push(GroupedNode { bounds, children: children.to_vec(), payloads: Vec::new() });
        self.nodes.len() - 1
    }

    /// Names are byte offsets, so that none is its node's index.
    pub fn name(node: usize) -> NodeName {
        NodeName::from(64 * (node as u32 + 1))
    }

    pub fn survey(&self) -> Survey {
        let mut draft = BvhDraft::default();
        for (index, node) in self.nodes.iter().enumerate() {
            let children = Vec::from_iter(node.children.iter().copied().map(Self::name));
            let contents = match children[..] {
                [] => NodeContents::Instances(&node.payloads),
                _ => NodeContents::Children(&children),
            };
            draft.add(Self::name(index), BytePlace::default(), Some(node.bounds), contents);
        }
        let root = self.nodes.len().checked_sub(1).map(Self::name);
        Survey::of(draft.finish(root, self.is_conservative))
    }
}
