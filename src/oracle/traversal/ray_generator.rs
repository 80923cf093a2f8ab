//! The gate's rays. Each is a pure function of the scene, its kind and its number.

use glam::{DVec3, Vec3};

use crate::scene::{InstanceSet, SceneRng};
use crate::tlas::{Aabb, Query, Ray};

const SEED: u64 = 0x7261_7973;

/// Where a ray of the gate comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RayKind {
    /// From an eye outside the scene to a point inside.
    Primary,
    /// From the top of an instance towards the sky; any hit ends it.
    Shadow,
    /// From a point in the scene to a point in an instance.
    Random,
    /// Outwards from an instance's lowest or highest corner. It is lost if any box above the
    /// instance is too small by one bit.
    Corner,
}

impl RayKind {
    pub(super) const ALL: [Self; 4] = [Self::Corner, Self::Primary, Self::Random, Self::Shadow];

    /// What rays of this kind ask.
    pub fn query(self) -> Query {
        if self == Self::Shadow { Query::Any } else { Query::Nearest }
    }
}

impl std::fmt::Display for RayKind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Primary => "primary",
            Self::Shadow => "shadow",
            Self::Random => "random",
            Self::Corner => "corner",
        })
    }
}

pub struct RayGenerator {
    targets: Vec<Aabb>,
    scene: Aabb,
}

impl RayGenerator {
    pub fn new(instances: &InstanceSet) -> Self {
        let mut targets: Vec<_> =
            instances.boxes().iter().copied().filter(Aabb::is_valid).collect();
        if targets.is_empty() {
            targets.push(Aabb::new(Vec3::NEG_ONE, Vec3::ONE));
        }
        Self { scene: Aabb::around(&targets), targets }
    }

    /// Ray `number` of `count` of one kind.
    pub fn ray(&self, kind: RayKind, number: u32, count: u32) -> Ray {
        let mut rng = SceneRng::of_row(SEED + kind as u64, number);
        let target = &self.targets[rng.below(self.targets.len() as u32) as usize];
        let (origin, direction) = match kind {
            RayKind::Primary => {
                let reach = self.scene.extent().length();
                let eye = self.scene.centre() + unit(rng.vector(-1.0, 1.0)) * reach;
                (eye, point_in(&self.scene, &mut rng) - narrowed(eye).as_dvec3())
            }
            RayKind::Shadow => {
                let top = point_in(target, &mut rng).with_y(target.max.y.next_up().into());
                (top, rng.vector(-1.0, 1.0).with_y(1.0))
            }
            RayKind::Random => {
                let start = narrowed(point_in(&self.scene, &mut rng)).as_dvec3();
                (start, point_in(target, &mut rng) - start)
            }
            RayKind::Corner => {
                // Pairs are spread evenly over the instances, so enough of them leave none out.
                let (pair, pairs) = (u64::from(number / 2), u64::from((count / 2).max(1)));
                let spread = pair * self.targets.len() as u64 / pairs;
                let Aabb { min, max } = self.targets[spread as usize % self.targets.len()];
                let (corner, outwards) =
                    if number.is_multiple_of(2) { (max, 1.0) } else { (min, -1.0) };
                (corner.as_dvec3(), rng.vector(0.1, 1.0) * outwards)
            }
        };
        Ray::new(narrowed(origin), unit(direction).as_vec3())
    }
}

fn point_in(bounds: &Aabb, rng: &mut SceneRng) -> DVec3 {
    bounds.min.as_dvec3() + bounds.extent() * rng.vector(0.0, 1.0)
}

fn narrowed(point: DVec3) -> Vec3 {
    point.as_vec3().clamp(Vec3::MIN, Vec3::MAX)
}

fn unit(direction: DVec3) -> DVec3 {
    direction.normalize_or(DVec3::X)
}
