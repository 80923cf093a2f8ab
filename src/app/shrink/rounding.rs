//! Plainer numbers for a box. Each rule keeps the order of values, so a box stays upright.

use crate::tlas::Aabb;

/// A way to make a number plainer.
#[derive(Clone, Copy)]
pub(super) enum Rounding {
    Zero,
    Digits(usize),
    Whole,
}

impl Rounding {
    /// The plainest first.
    pub const ALL: [Self; 6] = [
        Self::Zero,
        Self::Digits(1),
        Self::Whole,
        Self::Digits(2),
        Self::Digits(3),
        Self::Digits(5),
    ];

    fn of(self, value: f32) -> f32 {
        match self {
            Self::Zero => 0.0,
            // Adding 0 turns −0 into +0.
            Self::Whole => value.round() + 0.0,
            Self::Digits(digits) => format!("{value:.0$e}", digits - 1).parse().unwrap_or(value),
        }
    }

    /// Rounds both ends of one axis, unless that would change whether the box is valid.
    pub fn apply(self, bounds: &mut Aabb, axis: usize) {
        let mut rounded = *bounds;
        rounded.min[axis] = self.of(bounds.min[axis]);
        rounded.max[axis] = self.of(bounds.max[axis]);
        if rounded.is_valid() == bounds.is_valid() {
            *bounds = rounded;
        }
    }
}
