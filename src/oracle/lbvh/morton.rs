//! Morton: each box's centre becomes a 30-bit code.
//!
//! Devices round float division differently, so the cell is worked out in fixed point.

use rayon::prelude::*;

use super::parallel::MIN_ITEMS_PER_THREAD;
use crate::tlas::Aabb;

const LAST_CELL: u32 = 1023;

/// Bits kept below the scene's largest mantissa. With five, twice a span still fits 31 bits.
const GUARD_BITS: u32 = 5;

/// Bits of the span that enter the division. With 21, the numerator fits 32 bits.
const SPAN_BITS: u32 = 21;

/// The code of every box.
pub fn morton(boxes: &[Aabb], scene: &Aabb) -> Vec<u32> {
    let axes = Axis::all(scene);
    boxes.par_iter().with_min_len(MIN_ITEMS_PER_THREAD).map(|bounds| code(bounds, &axes)).collect()
}

/// The three cells of a box's centre, interleaved with x lowest.
pub fn morton_code(bounds: &Aabb, scene: &Aabb) -> u32 {
    code(bounds, &Axis::all(scene))
}

/// The cell, 0 to 1023, of the centre of `lo..hi` within `min..max`.
pub fn cell([lo, hi]: [f32; 2], [min, max]: [f32; 2]) -> u32 {
    Axis::new(min, max).cell(lo, hi)
}

#[inline]
fn code(Aabb { min, max }: &Aabb, [x, y, z]: &[Axis; 3]) -> u32 {
    spread(x.cell(min.x, max.x))
        | spread(y.cell(min.y, max.y)) << 1
        | spread(z.cell(min.z, max.z)) << 2
}

/// One side of the scene, in fixed point.
struct Axis {
    units_in_one: f64,
    origin: i32,
    dropped: u32,
    span: u32,
}

impl Axis {
    fn all(scene: &Aabb) -> [Self; 3] {
        [0, 1, 2].map(|axis| Self::new(scene.min[axis], scene.max[axis]))
    }

    fn new(min: f32, max: f32) -> Self {
        let units_in_one = f64::from(1 << GUARD_BITS) / last_place(min).max(last_place(max));
        let origin = fixed(min, units_in_one);
        let span = fixed(max, units_in_one).wrapping_sub(origin).cast_unsigned().wrapping_mul(2);
        let dropped = (u32::BITS - span.leading_zeros()).saturating_sub(SPAN_BITS);
        Self { units_in_one, origin, dropped, span: span >> dropped }
    }

    #[inline]
    fn cell(&self, lo: f32, hi: f32) -> u32 {
        let from_origin = |value| fixed(value, self.units_in_one).wrapping_sub(self.origin);
        let offset = from_origin(lo).wrapping_add(from_origin(hi)).cast_unsigned() >> self.dropped;
        let numerator = offset.wrapping_mul(2 * LAST_CELL).wrapping_add(self.span);
        (numerator / (2 * self.span).max(1)).min(LAST_CELL)
    }
}

/// What the last bit of the value's mantissa is worth.
fn last_place(value: f32) -> f64 {
    let leading_place = f32::from_bits(value.to_bits() & f32::INFINITY.to_bits());
    f64::from(leading_place.max(f32::MIN_POSITIVE)) * f64::from(f32::EPSILON)
}

/// The product is exact, since the factor is a power of two. The cast rounds towards zero.
#[inline]
fn fixed(value: f32, units_in_one: f64) -> i32 {
    (f64::from(value) * units_in_one) as i32
}

/// Each cell with two zero bits after each of its ten.
const SPREAD: [u32; LAST_CELL as usize + 1] = {
    let mut spread = [0; LAST_CELL as usize + 1];
    let mut cell = 1;
    while cell < spread.len() {
        spread[cell] = spread[cell / 2] << 3 | cell as u32 & 1;
        cell += 1;
    }
    spread
};

#[inline]
fn spread(cell: u32) -> u32 {
    SPREAD[cell as usize]
}
