//! The space that a node takes up, where its stored box alone does not tell.

use std::collections::HashMap;

use crate::oracle::{Strictness, Survey};
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, NodeIndex, Row};

/// What each node asks of its parent's box. That is its own box, unless the file stores none or
/// no instance is below it.
pub(super) struct Extents<'a> {
    pub tree: &'a Survey,
    /// `None` where damage hides the extent.
    stand_ins: HashMap<NodeIndex, Option<Aabb>>,
}

impl<'a> Extents<'a> {
    /// The extents as far as the tree alone shows them.
    pub fn stored(tree: &'a Survey) -> Self {
        Self::with(tree, |_| None)
    }

    /// A leaf with no stored box takes up what its instances do, unless they may be clipped.
    pub fn of(tree: &'a Survey, instances: &InstanceSet, strictness: Strictness) -> Self {
        Self::with(tree, |leaf| match strictness {
            Strictness::Splits => Some(Aabb::EMPTY),
            _ => Some(union_of_instances(tree, instances, leaf)),
        })
    }

    fn with(tree: &'a Survey, boxless_leaf: impl Fn(NodeIndex) -> Option<Aabb>) -> Self {
        let mut extents = Self { tree, stand_ins: HashMap::new() };
        // Our own nodes all have a box, and an instance below them.
        if tree.bvh().as_tlas().is_some() {
            return extents;
        }
        for &node in tree.order().iter().rev() {
            let is_vacant = tree.instance_count(node) == 0
                && tree.bvh().links(node).iter().all(|&child| extents.is_vacant(child));
            let stand_in = match (tree.bvh().has_stored_box(node), tree.is_leaf(node)) {
                _ if is_vacant => Some(Aabb::EMPTY),
                (true, _) => continue,
                (false, true) => boxless_leaf(node),
                (false, false) => extents.of_children(node),
            };
            extents.stand_ins.insert(node, stand_in);
        }
        extents
    }

    /// Whether the node asks nothing of its parent, as an unused slot does.
    pub fn is_vacant(&self, node: NodeIndex) -> bool {
        self.stand_ins.get(&node) == Some(&Some(Aabb::EMPTY))
    }

    /// The stored box of a node, unless it has none or nothing depends on it.
    #[inline]
    pub fn box_to_judge(&self, node: NodeIndex) -> Option<&'a Aabb> {
        (!self.has_stand_in(node)).then(|| self.tree.bounds(node))
    }

    #[inline]
    fn has_stand_in(&self, node: NodeIndex) -> bool {
        !self.stand_ins.is_empty() && self.stand_ins.contains_key(&node)
    }

    /// `None` for a node that is missing or has an invalid box.
    #[inline]
    pub fn of_node(&self, node: NodeIndex) -> Option<&Aabb> {
        if self.has_stand_in(node) {
            return self.stand_ins[&node].as_ref();
        }
        self.tree.bvh().exists(node).then(|| self.tree.bounds(node)).filter(|it| it.is_valid())
    }

    /// `None` for a leaf, and where a child is missing or has an invalid box.
    #[inline]
    pub fn of_children(&self, node: NodeIndex) -> Option<Aabb> {
        let (&first, others) = self.tree.bvh().links(node).split_first()?;
        let widen = |all: Aabb, &child| Some(all.union(self.of_node(child)?));
        others.iter().try_fold(*self.of_node(first)?, widen)
    }
}

/// The rows of a leaf that exist and are valid, with their boxes.
pub(super) fn instances_of<'a>(
    tree: &Survey,
    instances: &'a InstanceSet,
    leaf: NodeIndex,
) -> impl Iterator<Item = (Row, &'a Aabb)> {
    let rows = tree.payloads(leaf).iter().filter_map(|&payload| instances.row_of(payload));
    rows.map(|row| (row, &instances.boxes()[row.get()])).filter(|(_, own)| own.is_valid())
}

/// The box around the valid instances that a leaf names.
pub fn union_of_instances(tree: &Survey, instances: &InstanceSet, leaf: NodeIndex) -> Aabb {
    Aabb::around(instances_of(tree, instances, leaf).map(|(_, own)| own))
}

/// Where a ray can get to each leaf.
pub(super) struct Regions<'a> {
    tree: &'a Survey,
    /// By node. Empty where every leaf's own box is its region.
    clipped: Vec<Aabb>,
}

impl<'a> Regions<'a> {
    /// A conservative box is clipped to its ancestors. A leaf with no box has its parent's region.
    pub fn of(tree: &'a Survey) -> Self {
        let bvh = tree.bvh();
        if !bvh.is_conservative() && tree.leaves().iter().all(|&leaf| bvh.has_stored_box(leaf)) {
            return Self { tree, clipped: Vec::new() };
        }
        let mut clipped = vec![EVERYWHERE; bvh.node_count()];
        for &node in tree.order() {
            let above = tree.parent(node).map_or(EVERYWHERE, |parent| clipped[parent.get()]);
            let own = tree.bounds(node);
            // An invalid box has its own finding, and clips nothing.
            clipped[node.get()] = match bvh.has_stored_box(node) && own.is_valid() {
                false => above,
                true if bvh.is_conservative() => own.intersection(&above).unwrap_or(Aabb::EMPTY),
                true => *own,
            };
        }
        Self { tree, clipped }
    }

    /// Invalid where no ray gets there, and [`EVERYWHERE`] where no box is in the way.
    #[inline]
    pub fn of_leaf(&self, leaf: NodeIndex) -> &Aabb {
        self.clipped.get(leaf.get()).unwrap_or_else(|| self.tree.bounds(leaf))
    }
}

pub(super) const EVERYWHERE: Aabb = Aabb::new(glam::Vec3::MIN, glam::Vec3::MAX);
