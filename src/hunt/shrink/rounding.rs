//! Plainer numbers for a box, an axis at a time.

use crate::tlas::Aabb;

/// A way to make an interval plainer. None of them turns it over.
#[derive(Clone, Copy)]
pub(super) enum Rounding {
    /// From 0 to 1.
    Unit,
    /// One long, from the centre rounded to this many digits.
    UnitAtCentre(usize),
    /// Both ends to this many digits.
    Digits(usize),
    /// Both ends to whole numbers.
    Whole,
}

impl Rounding {
    /// The plainest first.
    pub const ALL: [Self; 8] = [
        Self::Unit,
        Self::UnitAtCentre(1),
        Self::Digits(1),
        Self::UnitAtCentre(2),
        Self::Whole,
        Self::Digits(2),
        Self::Digits(3),
        Self::Digits(5),
    ];

    /// Rounds one axis, unless that would change whether the box is valid.
    pub fn apply(self, bounds: &mut Aabb, axis: usize) {
        let mut rounded = *bounds;
        [rounded.min[axis], rounded.max[axis]] = self.of([bounds.min[axis], bounds.max[axis]]);
        if rounded.is_valid() == bounds.is_valid() {
            *bounds = rounded;
        }
    }

    fn of(self, ends @ [low, high]: [f32; 2]) -> [f32; 2] {
        let unit_from = |start: f32| [start, start + 1.0];
        match self {
            Self::Unit => unit_from(0.0),
            Self::UnitAtCentre(digits) => unit_from(to_digits(low.midpoint(high).floor(), digits)),
            Self::Digits(digits) => ends.map(|end| to_digits(end, digits)),
            // Adding 0 turns −0 into +0.
            Self::Whole => ends.map(|end| end.round() + 0.0),
        }
    }
}

fn to_digits(value: f32, digits: usize) -> f32 {
    format!("{value:.0$e}", digits - 1).parse().unwrap_or(value)
}
