//! Every generator but the city, each as a function from a row to its box.

use glam::{BVec3, DVec3, UVec3};

use super::rng::SceneRng;
use crate::tlas::Aabb;

/// The side of the cube that most scenes fill.
const SIDE: f64 = 1000.0;

/// What the rows of one scene have in common.
pub struct Shapes {
    seed: u64,
    count: f64,
    /// The mean distance between neighbours when the instances fill the cube.
    spacing: f64,
}

impl Shapes {
    pub fn new(count: u32, seed: u64) -> Self {
        let count = f64::from(count.max(1));
        Self { seed, count, spacing: SIDE / cube_root(count) }
    }

    fn rng(&self, row: u32) -> SceneRng {
        SceneRng::of_row(self.seed, row)
    }

    /// A box anywhere in the cube, scaled by `size` on each axis.
    fn scattered(&self, row: u32, size: DVec3) -> (DVec3, DVec3) {
        let mut rng = self.rng(row);
        (rng.vector(0.0, SIDE), rng.vector(0.1, 0.5) * size)
    }

    pub fn uniform(&self, row: u32) -> Aabb {
        let (centre, half) = self.scattered(row, DVec3::splat(self.spacing));
        around(centre, half)
    }

    pub fn clusters(&self, row: u32) -> Aabb {
        let mut rng = self.rng(row);
        let mut cluster = SceneRng::of_group(self.seed, rng.below(24));
        let (middle, radius) = (cluster.vector(0.0, SIDE), cluster.range(0.01, 0.09) * SIDE);
        let bell = rng.vector(-1.0, 1.0) + rng.vector(-1.0, 1.0) + rng.vector(-1.0, 1.0);
        let half = rng.vector(0.1, 0.5) * self.spacing * (4.0 * radius / SIDE);
        around(middle + bell * (0.5 * radius), half)
    }

    /// The lattice grows a face at a time, so that a row keeps its cell.
    pub fn grid(&self, row: u32) -> Aabb {
        let side = cube_root(f64::from(row) + 0.5) as u32;
        let in_shell = row - side.pow(3);
        let (on_x, on_x_or_z) = (side * side, side * (2 * side + 1));
        let cell = if in_shell < on_x {
            UVec3::new(side, in_shell / side, in_shell % side)
        } else if in_shell < on_x_or_z {
            let place = in_shell - on_x;
            UVec3::new(place % (side + 1), place / (side + 1), side)
        } else {
            let place = in_shell - on_x_or_z;
            UVec3::new(place % (side + 1), side, place / (side + 1))
        };
        around(cell.as_dvec3() * 10.0, DVec3::splat(3.0))
    }

    /// Whole centres and sizes in sixteenths are exact, so a site's boxes share their very centre.
    pub fn duplicates(&self, row: u32) -> Aabb {
        let mut rng = self.rng(row);
        let site = (rng.unit() * rng.unit() * rng.unit() * 48.0) as u32;
        let centre = SceneRng::of_group(self.seed, site).vector(0.0, SIDE).floor();
        around(centre, rng.vector(80.0, 640.0).floor() / 16.0)
    }

    pub fn identical(&self, _row: u32) -> Aabb {
        let (centre, half) = self.scattered(0, DVec3::splat(100.0));
        around(centre, half)
    }

    pub fn degenerate(&self, row: u32) -> Aabb {
        // Seven of the eight choices of axes: never all three.
        let axes = SceneRng::of_group(self.seed, row).below(7);
        let has_extent = BVec3::new(axes & 1 != 0, axes & 2 != 0, axes & 4 != 0);
        let (centre, half) = self.scattered(row, DVec3::from(has_extent) * self.spacing);
        around(centre, half)
    }

    pub fn plane(&self, row: u32) -> Aabb {
        let axes = DVec3::new(1.0, 0.0, 1.0);
        let (centre, half) = self.scattered(row, axes * (SIDE / self.count.sqrt()));
        around(centre * axes, half)
    }

    pub fn line(&self, row: u32) -> Aabb {
        let (centre, half) = self.scattered(row, DVec3::X * (SIDE / self.count));
        around(centre * DVec3::X, half)
    }

    pub fn outlier(&self, row: u32) -> Aabb {
        match row {
            1 => around(DVec3::splat(1000.0 * SIDE), DVec3::splat(0.5 * SIDE)),
            _ => self.uniform(row),
        }
    }

    /// The scene spans 0 to 1023, so a whole coordinate is its Morton cell. A code with a single bit
    /// adds a level, and the run of zero codes hangs below all thirty.
    pub fn exponential(&self, row: u32) -> Aabb {
        const BITS: u32 = 30;
        let mut rng = self.rng(row);
        let size = rng.vector(0.2, 0.8);
        let level = match row {
            0 => BITS,
            1 => return Aabb::rounded(1023.0 - size, DVec3::splat(1023.0)),
            2..32 => row - 2,
            _ => rng.below(4 * BITS),
        };
        let mut min = DVec3::ZERO;
        if let Some(bit) = (BITS - 1).checked_sub(level) {
            min[bit as usize % 3] = f64::from(1 << (bit / 3));
        }
        Aabb::rounded(min, min + size)
    }

    pub fn extreme(&self, row: u32) -> Aabb {
        let mut rng = self.rng(row);
        let scale = match rng.below(8) {
            0 | 1 => 3e38,
            2 | 3 => 1e-39,
            // Everything rounds to a zero, which keeps its sign.
            4 => 1e-60,
            _ => f64::from(f32::from_bits((1 + rng.below(254)) << 23)),
        };
        around(rng.vector(-1.0, 1.0) * scale, rng.vector(0.0, 0.1) * scale)
    }
}

fn around(centre: DVec3, half: DVec3) -> Aabb {
    Aabb::rounded(centre - half, centre + half)
}

/// Newton's method, because `f64::cbrt` differs between platforms. It descends from above and
/// stops where rounding does.
fn cube_root(value: f64) -> f64 {
    let mut root = value.sqrt().max(1.0);
    loop {
        let next = (2.0 * root + value / (root * root)) / 3.0;
        if next >= root {
            return root;
        }
        root = next;
    }
}
