//! Seeded animations that move, add and remove instances.
//!
//! A row's box is a pure function of the frame, so any frame can be made again without those before.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::{InstanceSet, SceneRng};
use crate::tlas::{Aabb, Row};

/// A `u32` phase goes once to the far wall and back; this much of it is the way there.
const CROSSING: f64 = (1_u64 << 31) as f64;
/// The frames in which the fastest instances cross the scene.
const FASTEST_CROSSING: f64 = 400.0;
/// One row in this many comes and goes.
const ROWS_PER_TRANSIENT: u32 = 16;

/// Instances that slide along x and z, each at its own speed, and bounce off the scene's bounds.
/// Frame 0 is the scene as it was given, less its invalid rows.
#[derive(Clone, Debug)]
pub struct Animation {
    instances: Arc<InstanceSet>,
    motions: Vec<Option<Motion>>,
}

impl Animation {
    /// The animation of a scene for a seed.
    pub fn new(instances: Arc<InstanceSet>, seed: u64) -> Self {
        let scene = instances.bounds();
        let motions = instances.rows().zip(instances.boxes()).map(|(row, bounds)| {
            // Generators draw from the same rows with the same seed.
            let rng = SceneRng::of_row(!seed, row.0);
            bounds.is_valid().then(|| Motion::new(bounds, &scene, rng))
        });
        Self { motions: motions.collect(), instances }
    }

    /// The scene at rest, which gives the rows and their payloads.
    pub fn instances(&self) -> &InstanceSet {
        &self.instances
    }

    /// A row's box in a frame, unless the row is absent then.
    #[inline]
    pub fn bounds(&self, row: Row, frame: u32) -> Option<Aabb> {
        let motion = self.motions[row.get()].as_ref().filter(|motion| motion.is_present(frame))?;
        let rest = self.instances.boxes()[row.get()];
        let [x, z] = motion.slides.each_ref().map(|slide| slide.offset(frame));
        let moved = |corner: Vec3| (corner.as_dvec3() + DVec3::new(x, 0.0, z)).as_vec3();
        Some(if frame == 0 { rest } else { Aabb::new(moved(rest.min), moved(rest.max)) })
    }

    /// [`Animation::bounds`] of every row.
    pub fn boxes(&self, frame: u32) -> Vec<Option<Aabb>> {
        self.instances.rows().map(|row| self.bounds(row, frame)).collect()
    }

    /// The instances that are present in a frame, in row order and with their payloads.
    pub fn frame(&self, frame: u32) -> InstanceSet {
        let present = self.instances.rows().filter_map(|row| Some((row, self.bounds(row, frame)?)));
        let (rows, boxes): (Vec<_>, Vec<_>) = present.unzip();
        let mut instances = self.instances.subset(&rows);
        instances.boxes_mut().copy_from_slice(&boxes);
        instances
    }
}

#[derive(Clone, Debug)]
struct Motion {
    slides: [Slide; 2],
    /// How many frames a row that comes and goes stays, before it is away for a third as long.
    stay: Option<u32>,
}

impl Motion {
    fn new(bounds: &Aabb, scene: &Aabb, mut rng: SceneRng) -> Self {
        let room = scene.extent() - bounds.extent();
        let place = bounds.min.as_dvec3() - scene.min.as_dvec3();
        let slides = [0, 2].map(|axis| Slide {
            room: room[axis],
            start: (place[axis] / room[axis] * CROSSING).min(CROSSING) as u32,
            speed: (rng.range(-1.0, 1.0) * CROSSING / FASTEST_CROSSING) as i32,
        });
        Self { slides, stay: (rng.below(ROWS_PER_TRANSIENT) == 0).then(|| 3 + rng.below(120)) }
    }

    fn is_present(&self, frame: u32) -> bool {
        self.stay.is_none_or(|stay| frame % (stay + stay / 3) < stay)
    }
}

/// Motion along one axis, between two walls.
#[derive(Clone, Debug)]
struct Slide {
    room: f64,
    start: u32,
    speed: i32,
}

impl Slide {
    fn offset(&self, frame: u32) -> f64 {
        let phase = self.start.wrapping_add(self.speed.cast_unsigned().wrapping_mul(frame));
        let place = phase.cast_signed().unsigned_abs();
        (f64::from(place) - f64::from(self.start)) * (self.room / CROSSING)
    }
}
