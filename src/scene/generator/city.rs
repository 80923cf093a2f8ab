//! The city, in metres with Y up. Row 0 is the ground; blocks then spiral out from the middle, each
//! a pavement, four buildings of three parts, and its trees, lamps and cars.

use glam::{DVec2, DVec3, IVec2};

use super::rng::SceneRng;
use crate::tlas::Aabb;

const ROWS_PER_BLOCK: u32 = 32;
const LOTS: u32 = 4;
const PARTS_PER_BUILDING: u32 = 3;
const FIRST_PROP: u32 = 1 + LOTS * PARTS_PER_BUILDING;

/// From the middle of one street to the next.
const PITCH: f64 = 80.0;
/// From a block's middle to its kerb, and to the fronts of its buildings.
const KERB: f64 = 32.0;
const FRONTAGE: f64 = 26.0;
const PAVEMENT_HEIGHT: f64 = 0.3;
const STOREY: f64 = 3.5;
/// In blocks.
const DISTRICT_SIDE: i32 = 25;

/// What the rows of one city have in common.
pub struct City {
    seed: u64,
    ground: Rect,
    /// In blocks. Downtown grows with the city, so that there is a skyline at every size.
    downtown_radius: f64,
    tallest: f64,
}

impl City {
    pub fn new(count: u32, seed: u64) -> Self {
        let blocks = count.saturating_sub(1).div_ceil(ROWS_PER_BLOCK);
        let (low, high) = (0..blocks)
            .map(spiral_cell)
            .fold((IVec2::ZERO, IVec2::ZERO), |(low, high), cell| (low.min(cell), high.max(cell)));
        let side = f64::from((high - low).min_element() + 1);
        Self {
            seed,
            ground: Rect {
                min: (low.as_dvec2() - 0.55) * PITCH,
                max: (high.as_dvec2() + 0.55) * PITCH,
            },
            downtown_radius: 0.5 + 0.17 * side.min(20.0 + 0.3 * side),
            tallest: 85.0 * side.sqrt(),
        }
    }

    pub fn instance(&self, row: u32) -> Aabb {
        let Some(index) = row.checked_sub(1) else {
            return self.ground.extrude(-2.0, 0.0);
        };
        let block = self.block(index / ROWS_PER_BLOCK);
        let mut rng = SceneRng::of_row(self.seed, row);
        match index % ROWS_PER_BLOCK {
            0 => Rect::around(block.middle, DVec2::splat(KERB)).extrude(0.0, PAVEMENT_HEIGHT),
            _ if block.is_park => tree(block.middle + square(&mut rng) * FRONTAGE, &mut rng),
            slot @ 1..FIRST_PROP => {
                // Every lot gets its first part before any gets a second, for the smallest cities.
                let (part, lot) = ((slot - 1) / LOTS, (slot - 1) % LOTS);
                let mut building = SceneRng::of_row(self.seed, row - part * LOTS);
                block.building(lot, &mut building)[part as usize]
            }
            slot => block.prop(slot - FIRST_PROP, &mut rng),
        }
    }

    fn block(&self, index: u32) -> Block {
        let mut rng = SceneRng::of_group(self.seed, index);
        let cell = spiral_cell(index);
        let middle = cell.as_dvec2() * PITCH;
        let district = self.district(cell);
        let downtown = hill(cell.as_dvec2(), self.downtown_radius) * self.tallest;
        Block {
            middle,
            lots_meet: middle + square(&mut rng) * 7.0,
            tallest: rng.range(10.0, 30.0) + downtown + district.height,
            is_park: district.is_park || (index >= 4 && rng.below(14) == 0),
        }
    }

    /// Large cities have districts round the central one, each with a high street or a great park.
    fn district(&self, cell: IVec2) -> District {
        let place = (cell + DISTRICT_SIDE / 2).div_euclid(IVec2::splat(DISTRICT_SIDE));
        if place == IVec2::ZERO {
            return District { height: 0.0, is_park: false };
        }
        let key = (place.x << 16 | place.y & 0xFFFF).cast_unsigned();
        let mut rng = SceneRng::of_group(!self.seed, key);
        let offset = (cell - place * DISTRICT_SIDE).as_dvec2() + square(&mut rng) * 5.0;
        let reach = rng.range(2.5, 6.0);
        match rng.below(3) {
            0 => District { height: 0.0, is_park: offset.abs().max_element() < 1.3 * reach },
            _ => District { height: hill(offset, reach) * 90.0 * reach, is_park: false },
        }
    }
}

/// What a district does to one of its blocks.
struct District {
    height: f64,
    is_park: bool,
}

/// 1 in the middle, a quarter at the radius.
fn hill(offset: DVec2, radius: f64) -> f64 {
    let falloff = 1.0 + offset.length_squared() / (radius * radius);
    1.0 / (falloff * falloff)
}

struct Block {
    middle: DVec2,
    lots_meet: DVec2,
    tallest: f64,
    is_park: bool,
}

impl Block {
    /// A base, a narrower shaft on it, and a mast or a plant room on top.
    fn building(&self, lot: u32, rng: &mut SceneRng) -> [Aabb; PARTS_PER_BUILDING as usize] {
        let corner = self.middle + quarter_turns(DVec2::splat(FRONTAGE), lot);
        let lot_half = (corner - self.lots_meet).abs() * 0.5;
        let middle = (corner + self.lots_meet) * 0.5;
        let base_half = lot_half - rng.range(0.8, 2.5);
        let shaft_half = base_half * (0.72 + 0.15 * square(rng));
        let shaft_middle = middle + (base_half - shaft_half) * square(rng);

        let share = rng.range(0.3, 1.0);
        let height = self.tallest * share * share;
        let storeys = |height: f64| (height / STOREY).ceil() * STOREY;
        let base_top = PAVEMENT_HEIGHT + storeys(height * rng.range(0.2, 0.55));
        let shaft_top = base_top + storeys((height - base_top).max(1.0));
        let (crown_half, crown_height) = if share > 0.85 && height > 60.0 {
            (DVec2::splat(1.0), 0.18 * height)
        } else {
            (shaft_half * rng.range(0.3, 0.6), 1.5 + 0.04 * height)
        };
        [
            Rect::around(middle, base_half).extrude(PAVEMENT_HEIGHT, base_top),
            Rect::around(shaft_middle, shaft_half).extrude(base_top, shaft_top),
            Rect::around(shaft_middle, crown_half).extrude(shaft_top, shaft_top + crown_height),
        ]
    }

    /// Props go round the block's four sides, each round with its own stretch of kerb.
    fn prop(&self, index: u32, rng: &mut SceneRng) -> Aabb {
        let (round, side) = (index / 4, index % 4);
        let at = |along, out| self.middle + quarter_turns(DVec2::new(along, out), side);
        let along = rng.range(6.0, 25.0) * if round < 2 { 1.0 } else { -1.0 };
        match round {
            0 | 2 => tree(at(along, KERB - 2.8), rng),
            1 | 3 => {
                let is_bus = rng.below(8) == 0;
                let (half_length, height) = if is_bus { (5.5, 3.2) } else { (2.2, 1.5) };
                let half = quarter_turns(DVec2::new(half_length, 1.0), side).abs();
                Rect::around(at(along, KERB + 4.0), half).extrude(0.0, height)
            }
            _ => {
                let lamp = Rect::around(at(KERB - 1.0, KERB - 1.0), DVec2::splat(0.3));
                lamp.extrude(PAVEMENT_HEIGHT, 8.0)
            }
        }
    }
}

fn tree(at: DVec2, rng: &mut SceneRng) -> Aabb {
    let radius = rng.range(1.4, 2.6);
    Rect::around(at, DVec2::splat(radius)).extrude(PAVEMENT_HEIGHT, radius * rng.range(2.4, 3.4))
}

/// A footprint: x and z.
struct Rect {
    min: DVec2,
    max: DVec2,
}

impl Rect {
    fn around(middle: DVec2, half: DVec2) -> Self {
        Self { min: middle - half, max: middle + half }
    }

    fn extrude(&self, bottom: f64, top: f64) -> Aabb {
        Aabb::rounded(
            DVec3::new(self.min.x, bottom, self.min.y),
            DVec3::new(self.max.x, top, self.max.y),
        )
    }
}

/// A point with both coordinates from −1 to 1.
fn square(rng: &mut SceneRng) -> DVec2 {
    DVec2::new(rng.range(-1.0, 1.0), rng.range(-1.0, 1.0))
}

fn quarter_turns(vector: DVec2, turns: u32) -> DVec2 {
    (0..turns).fold(vector, |vector, _| vector.perp())
}

/// The cells of a square spiral. After k² of them, the next 2k + 1 wrap two sides of that square.
fn spiral_cell(index: u32) -> IVec2 {
    let side = index.isqrt().cast_signed();
    let step = index.cast_signed() - side * side;
    let far = (side + 1) / 2;
    let along = far - (side - step).abs();
    let cell = if step < side { IVec2::new(far, along) } else { IVec2::new(along, far) };
    if side % 2 == 1 { cell } else { -cell }
}
