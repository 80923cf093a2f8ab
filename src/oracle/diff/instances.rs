//! Whether two trees hold the same instances, however they group them into leaves.

use crate::oracle::pairing::{PayloadEntry, for_each_payload};
use crate::oracle::{Strictness, Survey};
use crate::scene::InstanceSet;
use crate::tlas::Aabb;

/// A tree, with what is known of the instances in it.
#[derive(Clone, Copy, Debug)]
pub struct HeldInstances<'a> {
    /// The tree.
    pub tree: &'a Survey,
    /// The true instances, if they are known.
    pub truth: Option<&'a InstanceSet>,
    /// Whether spatial splits clip its leaves.
    pub has_splits: bool,
}

/// What one tree says of an instance's box.
#[derive(Clone, Copy)]
enum Extent {
    Exactly(Aabb),
    /// Its leaf is rounded outwards, or holds other instances too.
    Within(Aabb),
    /// Its leaves are clipped, so they show only where it is.
    Touching(Aabb),
}

impl HeldInstances<'_> {
    /// Whether the box of every instance is known, and not only that of a leaf around it.
    pub fn has_exact_boxes(&self) -> bool {
        self.truth.is_some() || self.has_tight_leaves() && self.has_no_large_leaf()
    }

    fn has_tight_leaves(&self) -> bool {
        !self.has_splits && !self.tree.bvh().is_conservative()
    }

    fn has_no_large_leaf(&self) -> bool {
        let tree = self.tree;
        tree.bvh().as_tlas().is_some()
            || tree.leaves().iter().all(|&leaf| tree.payloads(leaf).len() < 2)
    }

    /// `holders` are the leaves with one payload.
    fn extent(&self, holders: &[PayloadEntry]) -> Option<Extent> {
        let first = holders.first()?;
        let known =
            self.truth.and_then(|set| Some(set.boxes()[set.row_of(first.payload())?.get()]));
        let leaves = Aabb::around(holders.iter().map(|holder| self.tree.bounds(holder.leaf())));
        let is_alone = self.tree.payloads(first.leaf()).len() == 1;
        Some(match known {
            Some(bounds) => Extent::Exactly(bounds),
            None if self.has_splits => Extent::Touching(leaves),
            None if self.has_tight_leaves() && is_alone => Extent::Exactly(leaves),
            None => Extent::Within(leaves),
        })
    }
}

/// Whether both hold the same payloads, and nothing that is known of their boxes tells them apart.
pub fn same_instances([a, b]: [HeldInstances<'_>; 2], strictness: Strictness) -> bool {
    let mut same = true;
    for_each_payload([a.tree.leaves_by_payload(), b.tree.leaves_by_payload()], |ours, theirs| {
        let extents = a.extent(ours).zip(b.extent(theirs));
        same &= extents.is_some_and(|(ours, theirs)| can_be_one_box(ours, theirs, strictness));
    });
    same
}

fn can_be_one_box(a: Extent, b: Extent, strictness: Strictness) -> bool {
    use Extent::{Exactly, Touching, Within};
    let holds = |outer: Aabb, inner: Aabb| strictness.agree(&outer, &outer.union(&inner));
    match (a, b) {
        (Exactly(a), Exactly(b)) => strictness.agree(&a, &b),
        (Exactly(inner), Within(outer)) | (Within(outer), Exactly(inner)) => holds(outer, inner),
        (Exactly(a) | Within(a) | Touching(a), Exactly(b) | Within(b) | Touching(b)) => {
            let nearest = a.min.max(b.min).min(b.max);
            holds(a, Aabb::new(nearest, nearest))
        }
    }
}
