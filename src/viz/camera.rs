//! The orbit camera. It is kept in `f64`, so that it reaches every finite `f32` box.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::tlas::Aabb;

/// The tangent of half the vertical field of view.
pub(super) const TAN_HALF_FOV: f64 = 0.36;

/// The distance can frame anything from a denormal box to the whole range of `f32`.
const MIN_DISTANCE: f64 = 1e-45;
const MAX_DISTANCE: f64 = 1e41;

/// The world axis that points up on screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum UpAxis {
    /// As in glTF.
    #[default]
    Y,
    /// As in most modelling tools.
    Z,
}

impl UpAxis {
    pub fn index(self) -> usize {
        match self {
            Self::Y => 1,
            Self::Z => 2,
        }
    }
}

/// How depth affects size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Projection {
    /// Far boxes are smaller.
    #[default]
    Perspective,
    /// Every box has the size that it would have at the target.
    Orthographic,
}

/// Looks at a target from a distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The point that the camera orbits.
    pub target: DVec3,
    /// From the eye to the target.
    pub distance: f64,
    /// Radians about the up axis.
    pub yaw: f64,
    /// Radians above the ground.
    pub pitch: f64,
    pub up: UpAxis,
    pub projection: Projection,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            target: DVec3::ZERO,
            distance: 10.0,
            yaw: 0.62,
            pitch: 0.52,
            up: UpAxis::default(),
            projection: Projection::default(),
        }
    }
}

impl Camera {
    /// The screen's right, its up and the direction of view, in the world.
    pub fn basis(&self) -> [DVec3; 3] {
        let upright = match self.up {
            UpAxis::Y => DQuat::IDENTITY,
            UpAxis::Z => DQuat::from_rotation_x(FRAC_PI_2),
        };
        let turn = upright * DQuat::from_rotation_y(self.yaw) * DQuat::from_rotation_x(-self.pitch);
        [DVec3::X, DVec3::Y, DVec3::NEG_Z].map(|axis| turn * axis)
    }

    pub fn eye(&self) -> DVec3 {
        self.target - self.basis()[2] * self.distance
    }

    /// Moves the eye around the target by yaw and pitch.
    pub fn orbit(&mut self, radians: DVec2) {
        self.yaw = (self.yaw - radians.x).rem_euclid(TAU);
        self.pitch = (self.pitch + radians.y).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Rotates about the eye, so the target moves.
    pub fn look(&mut self, radians: DVec2) {
        let before = self.basis()[2];
        self.orbit(radians);
        self.target += (self.basis()[2] - before) * self.distance;
    }

    /// Moves right, up and forward, in half heights of the view at the target.
    pub fn travel(&mut self, by: DVec3) {
        let [right, up, forward] = self.basis();
        self.target += (right * by.x + up * by.y + forward * by.z) * self.distance * TAN_HALF_FOV;
    }

    /// Scales the distance, and keeps `anchor` where it is on screen.
    pub fn zoom_about(&mut self, anchor: DVec3, factor: f64) {
        let distance = (self.distance * factor).clamp(MIN_DISTANCE, MAX_DISTANCE);
        self.target = anchor + (self.target - anchor) * (distance / self.distance);
        self.distance = distance;
    }

    /// The same direction of view, with the box filling a picture `aspect` times as wide as high.
    #[must_use]
    pub fn framing(&self, bounds: &Aabb, aspect: f64) -> Self {
        const MARGIN: f64 = 1.08;
        let [right, up, forward] = self.basis();
        let target = bounds.centre();
        let needed = corners(bounds).map(|corner| {
            let offset = corner - target;
            let across = (offset.dot(right).abs() / aspect).max(offset.dot(up).abs());
            let nearer = match self.projection {
                Projection::Perspective => -offset.dot(forward),
                Projection::Orthographic => 0.0,
            };
            across * MARGIN / TAN_HALF_FOV + nearer
        });
        match needed.into_iter().fold(0.0, f64::max) {
            _ if !bounds.is_valid() => *self,
            // A point has no size to fit, so the distance stays.
            0.0 => Self { target, ..*self },
            distance => {
                Self { target, distance: distance.clamp(MIN_DISTANCE, MAX_DISTANCE), ..*self }
            }
        }
    }

    /// The camera a fraction of the way to another, at an even apparent speed.
    #[must_use]
    pub fn towards(&self, goal: &Self, fraction: f64) -> Self {
        if fraction >= 1.0 {
            return *goal;
        }
        let distance = self.distance * (goal.distance / self.distance).powf(fraction);
        let zoomed = (distance - self.distance) / (goal.distance - self.distance);
        let turn = (goal.yaw - self.yaw + PI).rem_euclid(TAU) - PI;
        let zooms = (goal.distance / self.distance - 1.0).abs() > 1e-3;
        Self {
            target: self.target.lerp(goal.target, if zooms { zoomed } else { fraction }),
            distance,
            yaw: self.yaw + turn * fraction,
            pitch: self.pitch + (goal.pitch - self.pitch) * fraction,
            ..*goal
        }
    }
}

/// A box's corners. Bit k of the index picks the high side of axis k.
pub(super) fn corners(bounds: &Aabb) -> [DVec3; 8] {
    std::array::from_fn(|corner| {
        let side =
            |axis: usize| if corner >> axis & 1 == 0 { bounds.min } else { bounds.max }[axis];
        glam::Vec3::new(side(0), side(1), side(2)).as_dvec3()
    })
}

/// A box's twelve edges, as pairs of [`corners`].
pub(super) fn edges() -> impl Iterator<Item = (usize, usize)> {
    (0..8)
        .flat_map(|from| [1, 2, 4].map(|axis| (from, from | axis)))
        .filter(|(from, to)| from != to)
}
