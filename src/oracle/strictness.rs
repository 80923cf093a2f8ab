//! How closely a stored box must match the right one.

use super::Survey;
use crate::tlas::Aabb;

/// How closely boxes must agree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strictness {
    /// Bit for bit, as this crate's builders promise.
    Exact,
    /// For trees built elsewhere: −0 equals +0, and a box may be padded.
    Foreign {
        /// How far any side of a box may lie beyond the instances below it, in scene units.
        tolerance: f32,
    },
    /// For trees with spatial splits: an instance may be in several leaves, whose boxes clip it.
    Splits,
}

impl Strictness {
    /// What a verdict under this strictness leaves open, as phrases that follow "not checked: ".
    #[doc(hidden)]
    pub fn not_checked(self, tree: &Survey) -> Vec<String> {
        let clipped = "whether the clipped boxes cover their triangles and are tight, as --splits \
                       has only the instances' boxes to go by";
        Vec::from_iter((self == Self::Splits && tree.root().is_some()).then(|| clipped.into()))
    }

    /// Whether a box that is larger than it need be is an error in this tree, and not a figure.
    #[inline]
    pub(super) fn holds_tight(self, tree: &Survey) -> bool {
        self != Self::Splits && !tree.bvh().is_conservative()
    }

    /// Whether `stored` holds all of `needed`.
    #[inline]
    pub(super) fn covers(self, stored: &Aabb, needed: &Aabb) -> bool {
        match self {
            Self::Exact => stored.union(needed).to_bits() == stored.to_bits(),
            Self::Foreign { .. } | Self::Splits => stored.contains(needed),
        }
    }

    /// Whether `stored` holds `needed` with no more room than is allowed.
    #[inline]
    pub(super) fn fits(self, stored: &Aabb, needed: &Aabb) -> bool {
        stored.to_bits() == needed.to_bits()
            || self != Self::Exact
                && stored.contains(needed)
                && self.padded(needed).contains(stored)
    }

    /// Whether two trees' boxes agree, with neither taken as the truth.
    #[inline]
    pub(super) fn agree(self, a: &Aabb, b: &Aabb) -> bool {
        a.to_bits() == b.to_bits() || self.agree_nearly(a, b)
    }

    #[cold]
    fn agree_nearly(self, a: &Aabb, b: &Aabb) -> bool {
        self != Self::Exact && self.padded(a).contains(b) && self.padded(b).contains(a)
    }

    /// Rounded outwards, so that a box padded by exactly the tolerance in `f32` passes.
    fn padded(self, bounds: &Aabb) -> Aabb {
        let Self::Foreign { tolerance } = self else { return *bounds };
        let padding = f64::from(tolerance);
        Aabb::rounded_outwards(bounds.min.as_dvec3() - padding, bounds.max.as_dvec3() + padding)
    }
}
