//! Whether a table of instances was printed with fewer digits than the tree was built from.
//!
//! Short numbers alone prove nothing, since a scene can be made of them. The leaves must also
//! miss them as rounding does: often, in both directions, and by at most half the last digit.

use std::fmt;

use super::sides::words;
use crate::oracle::Survey;
use crate::scene::InstanceSet;
use crate::tlas::Aabb;

/// Full-length numbers all end early with a chance of at most one in two to this power.
const EVIDENCE_BITS: f64 = 24.0;

/// How a number is printed: as by `%g`, or as by `%f`.
#[derive(Clone, Copy)]
pub(super) enum Precision {
    Digits(i32),
    Decimals(i32),
}

/// A table that looks printed.
pub(super) struct Printed {
    pub precision: Precision,
    /// The instances, with each side that is the rounding of its leaf's moved to that.
    pub restored: InstanceSet,
    /// How many sides were moved.
    pub moved: usize,
    /// The furthest of those moves.
    pub largest: f64,
}

impl Precision {
    /// What the last digit of a number is worth.
    fn unit(self, value: f32) -> f64 {
        match self {
            Self::Digits(_) if value == 0.0 => 0.0,
            Self::Digits(digits) => {
                // A printed power of ten can be read as the `f32` just below it.
                let exponent = f64::from(value.abs().next_up()).log10().floor();
                10_f64.powi(exponent as i32 + 1 - digits)
            }
            Self::Decimals(decimals) => 10_f64.powi(-decimals),
        }
    }

    /// The number of units that was printed, if the value can have been read from one.
    fn printed(self, value: f32) -> Option<f64> {
        let (unit, exact) = (self.unit(value), f64::from(value));
        let units = if value == 0.0 { 0.0 } else { (exact / unit).round() };
        ((units * unit - exact).abs() <= spacing(value)).then_some(units)
    }

    /// How unlikely it is, in bits, that the values only happen to look printed like this.
    fn evidence(self, values: impl Iterator<Item = f32>) -> Option<f64> {
        let (mut bits, mut shortened, mut need_last_digit) = (0.0, 0_usize, 0);
        for value in values.filter(|&value| value != 0.0) {
            let units = self.printed(value)?;
            if self.loses_bits(value) {
                bits += (self.unit(value) / (2.0 * spacing(value))).log2();
                shortened += 1;
                need_last_digit += usize::from(units % 10.0 != 0.0);
            }
        }
        (bits >= EVIDENCE_BITS && 4 * need_last_digit >= shortened).then_some(bits)
    }

    fn loses_bits(self, value: f32) -> bool {
        value != 0.0 && self.unit(value) > 2.0 * spacing(value)
    }

    fn rounds(self, stored: f32, value: f32) -> bool {
        let unit = self.unit(value);
        // A tie is rounded either way, and the product is not exact.
        let is_near = |units: f64| (units * unit - f64::from(stored)).abs() <= 0.500_001 * unit;
        self.printed(value).is_some_and(is_near)
    }
}

impl fmt::Display for Precision {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Digits(count) | Self::Decimals(count)) = *self;
        let noun = if matches!(self, Self::Digits(_)) { "digits" } else { "decimals" };
        write!(out, "{} {noun}", ["three", "four", "five", "six", "seven"][count as usize - 3])
    }
}

fn spacing(value: f32) -> f64 {
    f64::from(value.abs().next_up() - value.abs())
}

impl Printed {
    pub fn of(tree: &Survey, instances: &InstanceSet) -> Option<Self> {
        let values = || instances.boxes().iter().filter(|own| own.is_valid()).flat_map(words);
        let candidates = (3..=7).map(Precision::Decimals).chain((4..=7).map(Precision::Digits));
        let fitting = candidates.filter_map(|it| Some((it, it.evidence(values())?)));
        // Of two that say the same, the later is the more usual.
        let (precision, _) = fitting.max_by_key(|&(_, bits)| bits.round() as u64)?;

        let mut restored = instances.clone();
        let (mut equal, mut inside, mut outside, mut largest) = (0, 0, 0, 0.0_f64);
        for entry in tree.leaves_by_payload() {
            let Some(row) = instances.row_of(entry.payload()) else { continue };
            let (own, stored) = (&instances.boxes()[row.get()], tree.bounds(entry.leaf()));
            if !own.is_valid() || !stored.is_valid() {
                continue;
            }
            let mut sides = words(&restored.boxes()[row.get()]);
            for (side, (value, stored)) in words(own).into_iter().zip(words(stored)).enumerate() {
                if stored == value {
                    equal += usize::from(precision.loses_bits(value));
                } else if precision.rounds(stored, value) {
                    *if (stored > value) == (side < 3) { &mut inside } else { &mut outside } += 1;
                    largest = largest.max((f64::from(stored) - f64::from(value)).abs());
                    sides[side] = stored;
                    // The opposite side of a flat box moves along.
                    if sides[side % 3] > sides[side % 3 + 3] {
                        sides[(side + 3) % 6] = stored;
                    }
                }
            }
            restored.boxes_mut()[row.get()] = bytemuck::cast::<_, Aabb>(sides);
        }
        let moved: usize = inside + outside;
        let is_rounding =
            moved >= 4 && 2 * moved >= equal && 8 * usize::min(inside, outside) >= moved;
        is_rounding.then_some(Self { precision, restored, moved, largest })
    }
}
