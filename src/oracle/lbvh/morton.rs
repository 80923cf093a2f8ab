//! Morton: each box's centre becomes a 30-bit code.
//!
//! Devices round float division differently, so the cell is worked out in integers on the bits.

use rayon::prelude::*;

use super::WORTH_A_THREAD;
use crate::tlas::Aabb;

const LAST_CELL: u32 = 1023;

/// Bits kept below the scene's largest mantissa. With five, twice a span still fits 31 bits.
const GUARD_BITS: u32 = 5;

/// Bits of the span that enter the division. With 21, the numerator fits 32 bits.
const SPAN_BITS: u32 = 21;

/// The code of every box.
pub fn morton(boxes: &[Aabb], scene: &Aabb) -> Vec<u32> {
    let axes = Axis::all(scene);
    boxes.par_iter().with_min_len(WORTH_A_THREAD).map(|bounds| code(bounds, &axes)).collect()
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
    scale: u32,
    origin: i32,
    dropped: u32,
    span: u32,
}

impl Axis {
    fn all(scene: &Aabb) -> [Self; 3] {
        [0, 1, 2].map(|axis| Self::new(scene.min[axis], scene.max[axis]))
    }

    fn new(min: f32, max: f32) -> Self {
        let scale = exponent(min).max(exponent(max));
        let origin = fixed(min, scale);
        let span = (fixed(max, scale) - origin).cast_unsigned().wrapping_mul(2);
        let dropped = (u32::BITS - span.leading_zeros()).saturating_sub(SPAN_BITS);
        Self { scale, origin, dropped, span: span >> dropped }
    }

    #[inline]
    fn cell(&self, lo: f32, hi: f32) -> u32 {
        let from_origin = |value| (fixed(value, self.scale) - self.origin).cast_unsigned();
        let offset = from_origin(lo).wrapping_add(from_origin(hi)) >> self.dropped;
        let numerator = offset.wrapping_mul(2 * LAST_CELL).wrapping_add(self.span);
        numerator.checked_div(2 * self.span).map_or(0, |cell| cell.min(LAST_CELL))
    }
}

fn exponent_field(value: f32) -> u32 {
    value.to_bits() >> 23 & 0xFF
}

fn exponent(value: f32) -> u32 {
    exponent_field(value).max(1)
}

/// The value in fixed point, in units set by the exponent `scale`.
#[inline]
fn fixed(value: f32, scale: u32) -> i32 {
    let hidden_bit = u32::from(exponent_field(value) != 0) << 23;
    let mantissa = value.to_bits() & 0x7F_FFFF | hidden_bit;
    let shift = scale.wrapping_sub(exponent(value)).min(31);
    let magnitude = (mantissa << GUARD_BITS >> shift).cast_signed();
    if value.is_sign_negative() { -magnitude } else { magnitude }
}

/// Puts two zero bits after each of ten bits.
fn spread(cell: u32) -> u32 {
    let bits = (cell | cell << 16) & 0x0300_00FF;
    let bits = (bits | bits << 8) & 0x0300_F00F;
    let bits = (bits | bits << 4) & 0x030C_30C3;
    (bits | bits << 2) & 0x0924_9249
}
