//! What the shader's `f32` box test can make of a ray, on any device.
//!
//! The bounds allow for WGSL's division, for fused multiply-adds and for denormals flushed to zero.

use super::twin::PARALLEL_BELOW;
use crate::tlas::{Aabb, Ray};

/// The relative error of a distance. A subtraction, a division and a product come to 8 parts in
/// 2^24, and the box test forgives 17 more between two distances.
pub const RELATIVE_ERROR: f64 = 32.0 / (1 << 24) as f64;

const SMALLEST_NORMAL: f64 = f32::MIN_POSITIVE as f64;
/// The most that flushing two halved positions and their difference can move a plane.
const FLUSHED_POSITION: f64 = 8.0 * SMALLEST_NORMAL;
/// From an origin of this size on, a plane is at the origin or too far from it for that to count.
const SAFE_ORIGIN: f64 = 1e-22;

/// The least and the most that a computed value can be.
#[derive(Clone, Copy)]
struct Interval {
    least: f64,
    most: f64,
}

impl Interval {
    const EVERYWHERE: [Self; 2] = [Self::exactly(0.0), Self::exactly(f64::INFINITY)];
    const NOWHERE: [Self; 2] = [Self::exactly(f64::INFINITY), Self::exactly(f64::NEG_INFINITY)];

    const fn exactly(value: f64) -> Self {
        Self { least: value, most: value }
    }

    fn offset(plane: f32, origin: f32) -> Self {
        let (plane, origin) = (f64::from(plane), f64::from(origin));
        let flushed = FLUSHED_POSITION.min(2.0 * (plane.abs() + origin.abs()));
        let error = if origin.abs() < SAFE_ORIGIN { flushed } else { 0.0 };
        Self { least: plane - origin - error, most: plane - origin + error }
    }

    fn divided_by(self, step: f64) -> Self {
        let error = |t: f64| RELATIVE_ERROR * t.abs() + t.abs().min(SMALLEST_NORMAL);
        let (a, b) = (self.least / step, self.most / step);
        let (least, most) = (a.min(b), a.max(b));
        Self { least: least - error(least), most: most + error(most) }
    }
}

/// Where a ray enters and leaves each slab of a valid box.
pub struct RoundedSlabs([[Interval; 2]; 3]);

impl RoundedSlabs {
    pub fn new(ray: &Ray, bounds: &Aabb) -> Self {
        Self(std::array::from_fn(|axis| {
            let offset = |plane| Interval::offset(plane, ray.origin[axis]);
            let (low, high) = (offset(bounds.min[axis]), offset(bounds.max[axis]));
            let step = ray.direction[axis];
            if step.abs() >= PARALLEL_BELOW {
                let planes = if step > 0.0 { [low, high] } else { [high, low] };
                planes.map(|plane| plane.divided_by(step.into()))
            } else if low.most <= 0.0 && high.least >= 0.0 {
                Interval::EVERYWHERE
            } else if low.least <= 0.0 && high.most >= 0.0 {
                [Interval::exactly(0.0), Interval { least: f64::NEG_INFINITY, most: f64::INFINITY }]
            } else {
                Interval::NOWHERE
            }
        }))
    }

    /// Whether some device can find that the ray enters the box at `t`.
    pub fn can_enter_at(&self, t: f64) -> bool {
        let earliest = self.0.iter().map(|[enter, _]| enter.least).fold(0.0, f64::max);
        self.0.iter().all(|[_, leave]| earliest <= leave.most)
            && (earliest..=self.latest_entry()).contains(&t)
    }

    /// The `t` by which every device finds that the ray has entered the box, if every device does.
    pub fn certain_entry(&self) -> Option<f64> {
        // Rounding keeps the order of one slab's two planes, however thin it is.
        let is_left_last = |axis: usize| {
            let others = [1, 2].map(|next| self.0[(axis + next) % 3][0].most);
            others.into_iter().fold(0.0, f64::max) <= self.0[axis][1].least
        };
        (0..3).all(is_left_last).then(|| self.latest_entry())
    }

    fn latest_entry(&self) -> f64 {
        self.0.iter().map(|[enter, _]| enter.most).fold(0.0, f64::max)
    }
}
