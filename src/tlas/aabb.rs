//! The axis-aligned box.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

/// An axis-aligned box. `==` compares values, so −0 equals +0; [`Aabb::to_bits`] tells them apart.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Aabb {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Aabb {
    /// The empty box, which is the identity of [`Aabb::union`].
    pub const EMPTY: Self = Self::new(Vec3::INFINITY, Vec3::NEG_INFINITY);

    /// The box between two corners, taken as they are.
    pub const fn new(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    /// The smallest `f32` box that holds the given `f64` one.
    pub fn rounded_outwards(min: DVec3, max: DVec3) -> Self {
        let down = |exact: f64| match exact as f32 {
            near if f64::from(near) > exact => near.next_down(),
            near => near,
        };
        let up = |exact: f64| -down(-exact);
        Self::new(min.to_array().map(down).into(), max.to_array().map(up).into())
    }

    /// The box between the nearest `f32` corners. Rounding keeps their order, and so the box valid.
    pub(crate) fn rounded(min: DVec3, max: DVec3) -> Self {
        Self::new(min.as_vec3(), max.as_vec3())
    }

    /// Whether a builder accepts it: finite, and not inverted on any axis.
    #[inline]
    pub fn is_valid(&self) -> bool {
        self.min.is_finite() && self.max.is_finite() && self.min.cmple(self.max).all()
    }

    /// The smallest box around both. −0 counts as below +0, as it does in the kernels.
    #[inline]
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self::around([self, other])
    }

    /// The union of all the boxes, or [`Aabb::EMPTY`] of none.
    #[inline]
    pub fn around<'a>(boxes: impl IntoIterator<Item = &'a Self>) -> Self {
        let widen = |all: [i32; 6], one: [i32; 6]| {
            std::array::from_fn(|i| if i < 3 { all[i].min(one[i]) } else { all[i].max(one[i]) })
        };
        let union = boxes.into_iter().map(|one| one.to_bits().map(ordered)).reduce(widen);
        union.map_or(Self::EMPTY, |words| {
            bytemuck::cast(words.map(|word| ordered(word.cast_unsigned())))
        })
    }

    /// The part that lies in both, unless they are apart.
    #[inline]
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        Some(Self::new(self.min.max(other.min), self.max.min(other.max))).filter(Self::is_valid)
    }

    /// Whether no part of `inner` lies outside. False if either holds a NaN.
    #[inline]
    pub fn contains(&self, inner: &Self) -> bool {
        self.min.cmple(inner.min).all() && self.max.cmpge(inner.max).all()
    }

    /// The side lengths, in `f64` because they can overflow `f32`.
    #[inline]
    pub fn extent(&self) -> DVec3 {
        self.max.as_dvec3() - self.min.as_dvec3()
    }

    /// The midpoint, in `f64` because the sum of the corners can overflow `f32`.
    #[inline]
    pub fn centre(&self) -> DVec3 {
        (self.min.as_dvec3() + self.max.as_dvec3()) * 0.5
    }

    /// The surface area.
    #[inline]
    pub fn area(&self) -> f64 {
        let DVec3 { x, y, z } = self.extent();
        2.0 * (x * y + y * z + z * x)
    }

    /// The six words as they are stored: min x, y, z, then max x, y, z.
    #[inline]
    pub fn to_bits(&self) -> [u32; 6] {
        bytemuck::cast(*self)
    }
}

/// Maps float bits to an integer that sorts as the float does. It is its own inverse.
#[inline]
fn ordered(bits: u32) -> i32 {
    let bits = bits.cast_signed();
    bits ^ ((bits >> 31) & i32::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn union_orders_the_zeros_whichever_comes_first() {
        let negative = Aabb::new(Vec3::splat(-0.0), Vec3::splat(-0.0));
        let positive = Aabb::new(Vec3::ZERO, Vec3::ZERO);
        let expected = Aabb::new(negative.min, positive.max).to_bits();
        assert_eq!(negative.union(&positive).to_bits(), expected);
        assert_eq!(positive.union(&negative).to_bits(), expected);
    }

    #[test]
    fn narrowing_rounds_outwards_and_keeps_exact_values() {
        let (min, max) = (DVec3::new(100_000.1, -0.1, 2.0), DVec3::new(100_000.2, -0.1, 2.0));
        let narrowed = Aabb::rounded_outwards(min, max);
        assert!(narrowed.min.as_dvec3().cmple(min).all());
        assert!(narrowed.max.as_dvec3().cmpge(max).all());
        assert_eq!(narrowed.min.y.next_up(), narrowed.max.y);
        assert_eq!((narrowed.min.z, narrowed.max.z), (2.0, 2.0));
    }

    #[test]
    fn only_finite_upright_boxes_are_valid() {
        assert!(Aabb::new(Vec3::ONE, Vec3::ONE).is_valid());
        assert!(!Aabb::new(Vec3::ONE, Vec3::ZERO).is_valid());
        assert!(!Aabb::new(Vec3::ZERO, Vec3::INFINITY).is_valid());
        assert!(!Aabb::new(Vec3::NAN, Vec3::ONE).is_valid());
    }
}
