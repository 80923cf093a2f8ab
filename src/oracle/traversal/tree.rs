//! A tree as a ray meets it: boxes, links, and the instances in each leaf.

use crate::oracle::Survey;
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, NodeIndex, Tlas};

/// A tree to send rays through.
#[derive(Clone, Copy, Debug)]
pub enum RayTree<'a> {
    /// Our own format, walked as the shader walks it. A leaf's box stands for its instance.
    Own(&'a Tlas),
    /// Any other. A ray that enters a leaf goes on to the boxes of its instances.
    Decoded(DecodedTree<'a>),
}

/// A tree that a layout decoded, with the true instances if they are known.
#[derive(Clone, Copy, Debug)]
pub struct DecodedTree<'a> {
    survey: &'a Survey,
    instances: Option<&'a InstanceSet>,
}

/// A box that a ray can be tested against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoxId {
    /// The node that has the box, or the leaf that holds the instance.
    pub node: NodeIndex,
    /// The payload, where it is an instance's box and not the node's.
    pub instance: Option<u32>,
}

impl From<NodeIndex> for BoxId {
    fn from(node: NodeIndex) -> Self {
        Self { node, instance: None }
    }
}

impl<'a> RayTree<'a> {
    /// Without the true `instances`, each has its leaf's box.
    pub fn new(survey: &'a Survey, instances: Option<&'a InstanceSet>) -> Self {
        match survey.bvh().as_tlas() {
            Some(tlas) => Self::Own(tlas),
            None => Self::Decoded(DecodedTree { survey, instances }),
        }
    }

    /// The box that a walk of this tree named.
    pub fn bounds(self, BoxId { node, instance }: BoxId) -> Aabb {
        match (self, instance) {
            (Self::Own(tlas), _) => *tlas.bounds(node),
            (Self::Decoded(tree), None) => *tree.bounds(node),
            (Self::Decoded(tree), Some(payload)) => *tree.instance_bounds(node, payload),
        }
    }

    /// No walk of a proper tree takes more rounds than this.
    pub(super) fn node_count(self) -> usize {
        match self {
            Self::Own(tlas) => tlas.nodes.len(),
            Self::Decoded(tree) => tree.survey.bvh().node_count(),
        }
    }
}

impl<'a> From<&'a Tlas> for RayTree<'a> {
    fn from(tlas: &'a Tlas) -> Self {
        Self::Own(tlas)
    }
}

/// What the walk reads. It is compiled once for each form, so ours pays nothing for the other.
pub(super) trait Nodes {
    fn root(&self) -> Option<NodeIndex>;
    fn exists(&self, node: NodeIndex) -> bool;
    fn bounds(&self, node: NodeIndex) -> &Aabb;
    /// One or more, unless the node is a leaf.
    fn children(&self, node: NodeIndex) -> Option<impl AsRef<[NodeIndex]>>;
    /// The payload of a leaf whose box is that of its only instance, and so needs no second test.
    fn sole_instance(&self, leaf: NodeIndex) -> Option<u32>;
    /// The payloads and boxes to test in any other leaf.
    fn instances(&self, leaf: NodeIndex) -> impl Iterator<Item = (u32, &Aabb)>;
    /// A walk that tests more boxes than this is given up, however few its rounds.
    fn most_tests(&self) -> u64;
}

impl Nodes for Tlas {
    #[inline]
    fn root(&self) -> Option<NodeIndex> {
        self.root
    }

    #[inline]
    fn exists(&self, node: NodeIndex) -> bool {
        self.node(node).is_some()
    }

    #[inline]
    fn bounds(&self, node: NodeIndex) -> &Aabb {
        &self.nodes[node.get()].bounds
    }

    #[inline]
    fn children(&self, node: NodeIndex) -> Option<impl AsRef<[NodeIndex]>> {
        self.nodes[node.get()].children()
    }

    #[inline]
    fn sole_instance(&self, leaf: NodeIndex) -> Option<u32> {
        self.nodes[leaf.get()].payload()
    }

    #[inline]
    fn instances(&self, _: NodeIndex) -> impl Iterator<Item = (u32, &Aabb)> {
        std::iter::empty()
    }

    /// The shader counts rounds alone.
    #[inline]
    fn most_tests(&self) -> u64 {
        u64::MAX
    }
}

impl DecodedTree<'_> {
    /// An unknown instance has its leaf's box. No ray hits an invalid one, as in brute force.
    fn instance_bounds(&self, leaf: NodeIndex, payload: u32) -> &Aabb {
        let known = self.instances.and_then(|set| Some(&set.boxes()[set.row_of(payload)?.get()]));
        let bounds = known.unwrap_or_else(|| self.survey.bounds(leaf));
        if bounds.is_valid() { bounds } else { &Aabb::EMPTY }
    }
}

impl Nodes for DecodedTree<'_> {
    fn root(&self) -> Option<NodeIndex> {
        self.survey.bvh().root()
    }

    fn exists(&self, node: NodeIndex) -> bool {
        self.survey.bvh().exists(node)
    }

    fn bounds(&self, node: NodeIndex) -> &Aabb {
        self.survey.bounds(node)
    }

    fn children(&self, node: NodeIndex) -> Option<impl AsRef<[NodeIndex]>> {
        Some(self.survey.bvh().links(node)).filter(|links| !links.is_empty())
    }

    fn sole_instance(&self, leaf: NodeIndex) -> Option<u32> {
        let &[payload] = self.survey.payloads(leaf) else { return None };
        (self.instance_bounds(leaf, payload) == self.bounds(leaf)).then_some(payload)
    }

    fn instances(&self, leaf: NodeIndex) -> impl Iterator<Item = (u32, &Aabb)> {
        let payloads = self.survey.payloads(leaf).iter();
        payloads.map(move |&payload| (payload, self.instance_bounds(leaf, payload)))
    }

    /// Each box once. A cycle through a large leaf would otherwise take quadratic time.
    fn most_tests(&self) -> u64 {
        let instances = self.survey.root().map_or(0, |root| self.survey.instance_count(root));
        (self.survey.bvh().node_count() + instances) as u64
    }
}
