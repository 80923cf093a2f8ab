//! Morton: each box's centre becomes a 30-bit code.
//!
//! Devices round float division differently, so the cell is worked out in integers on the bits.

use rayon::prelude::*;

use crate::tlas::Aabb;

const LAST_CELL: u32 = 1023;

/// Bits kept below the scene's largest mantissa. With five, twice a span still fits 31 bits.
const GUARD_BITS: u32 = 5;

/// Bits of the span that enter the division. With 21, the numerator fits 32 bits.
const SPAN_BITS: u32 = 21;

/// The code of every box.
pub fn morton(boxes: &[Aabb], scene: &Aabb) -> Vec<u32> {
    boxes.par_iter().with_min_len(4096).map(|bounds| morton_code(bounds, scene)).collect()
}

/// The three cells of a box's centre, interleaved with x lowest.
#[inline]
pub fn morton_code(bounds: &Aabb, scene: &Aabb) -> u32 {
    let on = |axis| cell([bounds.min[axis], bounds.max[axis]], [scene.min[axis], scene.max[axis]]);
    spread(on(0)) | spread(on(1)) << 1 | spread(on(2)) << 2
}

/// The cell, 0 to 1023, of the centre of `lo..hi` within `min..max`.
#[inline]
pub fn cell([lo, hi]: [f32; 2], [min, max]: [f32; 2]) -> u32 {
    let scale = exponent(min).max(exponent(max));
    let from_min = |value| (fixed(value, scale) - fixed(min, scale)).cast_unsigned();
    let span = from_min(max).wrapping_mul(2);
    let offset = from_min(lo).wrapping_add(from_min(hi));

    let dropped = (u32::BITS - span.leading_zeros()).saturating_sub(SPAN_BITS);
    let (span, offset) = (span >> dropped, offset >> dropped);
    let numerator = offset.wrapping_mul(2 * LAST_CELL).wrapping_add(span);
    numerator.checked_div(2 * span).map_or(0, |cell| cell.min(LAST_CELL))
}

fn exponent_field(value: f32) -> u32 {
    value.to_bits() >> 23 & 0xFF
}

fn exponent(value: f32) -> u32 {
    exponent_field(value).max(1)
}

/// The value in fixed point, in units set by the exponent `scale`.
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
