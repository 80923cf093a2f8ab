//! How each leaf is drawn, where leaves hold several instances.
//!
//! A leaf's instances are halved into nested groups, which the level of detail opens as it does
//! nodes. Drawing every n-th instance would need no memory, but a close view would then have to
//! test them all in each frame.

use crate::oracle::Survey;
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, NULL, NodeIndex};

/// A leaf of more instances than this has its box drawn as wire at any depth.
const FEW_INSTANCES: usize = 16;
/// As one solid, a leaf with more than this share of the root's area would hide many others.
const SMALL_AREA_SHARE: f64 = 0.02;

/// The instances of one leaf, or some of them, or one.
#[derive(Clone, Copy, Debug)]
pub(super) struct InstanceGroup {
    pub bounds: Aabb,
    /// The second half follows it. [`NULL`] for one instance.
    first_half: u32,
}

impl InstanceGroup {
    /// The indices of its two halves, unless it is one instance.
    pub fn halves(&self) -> Option<[u32; 2]> {
        (self.first_half != NULL).then(|| [self.first_half, self.first_half + 1])
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum LeafShape {
    /// Its box, as a solid.
    Solid,
    /// Its box, as wire: it is empty, or it is large and its instances are not known.
    Wire,
    /// The instances of a group, as solids.
    Instances { group: u32, is_large: bool },
}

/// The shape of each leaf. The default draws every leaf as a solid.
#[derive(Clone, Debug, Default)]
pub struct LeafShapes {
    /// By node. Empty where every leaf has one instance.
    shapes: Vec<LeafShape>,
    groups: Vec<InstanceGroup>,
}

impl LeafShapes {
    /// `instances` are the true ones, if they are known.
    pub fn of(survey: &Survey, instances: Option<&InstanceSet>) -> Self {
        let mut all = Self::default();
        let Some(root) = survey.root().filter(|_| survey.bvh().as_tlas().is_none()) else {
            return all;
        };
        let small_area = SMALL_AREA_SHARE * survey.bounds(root).area();
        let mut boxes = Vec::new();
        for &leaf in survey.leaves().iter().filter(|&&leaf| survey.payloads(leaf).len() != 1) {
            let (payloads, stored) = (survey.payloads(leaf), survey.bounds(leaf));
            boxes.clear();
            boxes.extend(payloads.iter().filter_map(|&it| drawn_box(survey, instances?, leaf, it)));
            let is_large = payloads.len() > FEW_INSTANCES;
            let shape = if !boxes.is_empty() {
                let group = all.add_groups(1);
                all.fill_group(group, &mut boxes);
                LeafShape::Instances { group, is_large }
            } else if is_large || payloads.is_empty() || stored.area() > small_area {
                LeafShape::Wire
            } else {
                LeafShape::Solid
            };
            all.shapes.resize(survey.bvh().node_count(), LeafShape::Solid);
            all.shapes[leaf.get()] = shape;
        }
        all
    }

    fn add_groups(&mut self, count: usize) -> u32 {
        let first = self.groups.len();
        self.groups.resize(first + count, InstanceGroup { bounds: Aabb::EMPTY, first_half: NULL });
        first as u32
    }

    /// Splits at the median, so that the recursion is at most 32 deep.
    fn fill_group(&mut self, group: u32, boxes: &mut [Aabb]) {
        let bounds = Aabb::around(&*boxes);
        let first_half = if boxes.len() > 1 { self.add_groups(2) } else { NULL };
        self.groups[group as usize] = InstanceGroup { bounds, first_half };
        if boxes.len() > 1 {
            let (axis, middle) = (bounds.extent().max_position(), boxes.len() / 2);
            let place = |one: &Aabb| one.min[axis] + one.max[axis];
            boxes.select_nth_unstable_by(middle, |a, b| place(a).total_cmp(&place(b)));
            let (first, second) = boxes.split_at_mut(middle);
            self.fill_group(first_half, first);
            self.fill_group(first_half + 1, second);
        }
    }

    #[inline]
    pub(super) fn shape(&self, leaf: NodeIndex) -> LeafShape {
        self.shapes.get(leaf.get()).copied().unwrap_or(LeafShape::Solid)
    }

    #[inline]
    pub(super) fn group(&self, index: u32) -> &InstanceGroup {
        &self.groups[index as usize]
    }

    /// The box around the instances that are drawn for a node, if any are.
    pub(super) fn instance_bounds(&self, node: NodeIndex) -> Option<&Aabb> {
        match self.shape(node) {
            LeafShape::Instances { group, .. } => Some(&self.group(group).bounds),
            LeafShape::Solid | LeafShape::Wire => None,
        }
    }
}

/// An instance's box. Of one that a spatial split put in several leaves, each leaf shows its part.
fn drawn_box(
    survey: &Survey,
    instances: &InstanceSet,
    leaf: NodeIndex,
    payload: u32,
) -> Option<Aabb> {
    let whole = Some(instances.boxes()[instances.row_of(payload)?.get()]).filter(Aabb::is_valid)?;
    let stored = survey.bounds(leaf);
    let is_split = !stored.contains(&whole) && survey.leaves_holding(payload).nth(1).is_some();
    Some(whole.intersection(stored).filter(|_| is_split).unwrap_or(whole))
}
