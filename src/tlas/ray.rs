//! A ray and its result, laid out as the traversal reads and writes them.

use bytemuck::{CheckedBitPattern, Pod, Zeroable};
use glam::Vec3;

use super::Aabb;

/// The points `origin + t * direction` for `t` from 0 up to `t_max`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, serde::Serialize, serde::Deserialize)]
#[repr(C)]
pub struct Ray {
    /// Where `t` is 0.
    #[serde(serialize_with = "widened")]
    pub origin: Vec3,
    /// Where the ray ends.
    #[serde(default = "endless", skip_serializing_if = "is_endless")]
    pub t_max: f32,
    /// How far one unit of `t` goes.
    #[serde(serialize_with = "widened")]
    pub direction: Vec3,
    #[serde(skip)]
    padding: u32,
}

impl Ray {
    /// A ray as long as `f32` allows.
    pub const fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, t_max: endless(), direction, padding: 0 }
    }

    /// The same ray, ending at `t_max`.
    #[must_use]
    pub const fn until(self, t_max: f32) -> Self {
        Self { t_max, ..self }
    }

    /// The first `t` at which the ray is in the closed box, worked out in `f64`.
    ///
    /// Rounding keeps order, so a ray that enters a box enters every box around it no later.
    pub fn entry(&self, bounds: &Aabb) -> Option<f64> {
        let (mut near, mut far) = (0.0, f64::INFINITY);
        for axis in 0..3 {
            let (origin, step) = (f64::from(self.origin[axis]), f64::from(self.direction[axis]));
            let [low, high] = [bounds.min, bounds.max].map(|side| f64::from(side[axis]) - origin);
            if step != 0.0 && low <= high {
                let (enter, leave) = if step > 0.0 { (low, high) } else { (high, low) };
                (near, far) = (f64::max(near, enter / step), far.min(leave / step));
            } else if !(low <= 0.0 && 0.0 <= high) {
                return None;
            }
        }
        (near <= far && near < f64::from(self.t_max)).then_some(near)
    }
}

/// What a ray asks of a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    /// The leaf box that it enters first.
    Nearest,
    /// Whichever leaf box the walk finds first, as for a shadow.
    Any,
}

/// How a walk ended. Only the first two say anything about the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
#[repr(u32)]
pub enum RayStatus {
    /// The ray enters no leaf box.
    Miss = 0,
    /// The ray enters a leaf box.
    Hit = 1,
    /// A node had to wait, and the stack was full.
    OutOfStack = 2,
    /// The walk was too long, as it is in a cycle.
    OutOfSteps = 3,
    /// The root word or a child points past the last node.
    BadIndex = 4,
}

impl RayStatus {
    /// Whether the walk came to a hit or a miss.
    pub fn is_finished(self) -> bool {
        matches!(self, Self::Miss | Self::Hit)
    }
}

impl std::fmt::Display for RayStatus {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Miss => "hits nothing",
            Self::Hit => "hits a leaf",
            Self::OutOfStack => "runs out of stack",
            Self::OutOfSteps => "runs out of steps",
            Self::BadIndex => "meets a node index out of range",
        })
    }
}

/// What a walk found and what it cost, as the traversal writes it.
#[derive(Clone, Copy, Debug, PartialEq, CheckedBitPattern)]
#[repr(C)]
pub struct RayResult {
    /// How the walk ended.
    pub status: RayStatus,
    /// Where the ray enters the best leaf so far; its `t_max` if there is none.
    pub t: f32,
    /// That leaf's node index, or [`NULL`](super::NULL).
    pub leaf: u32,
    /// That leaf's payload.
    pub payload: u32,
    /// How many nodes had their box tested.
    pub visited: u32,
    /// The most nodes that waited on the stack at once.
    pub stack_depth: u32,
}

/// `f64` text reads back as the same number in either width; the shortest `f32` text does not.
fn widened<S: serde::Serializer>(vector: &Vec3, serializer: S) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&vector.as_dvec3(), serializer)
}

const fn endless() -> f32 {
    f32::MAX
}

fn is_endless(t_max: &f32) -> bool {
    *t_max == endless()
}
