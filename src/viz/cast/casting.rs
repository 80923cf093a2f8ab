//! What the rays of one picture are told. Its size does not depend on the tree's.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3};

use super::{DeviceTree, MOST_STEPS};
use crate::tlas::{Aabb, NULL};
use crate::viz::focus::Sightline;
use crate::viz::{Colour, Filter, Lens, Pace, Show, Spotlight, Tree, Uncovered};

/// The least distance to the target at which the change to eye units can be made in `f32`.
const LEAST_DISTANCE: f64 = 1e-25;
/// Beyond this distance the world is divided by it first, or that change would overflow.
const VAST: f64 = (1_u128 << 64) as f64;

/// One view of a device tree.
#[derive(Debug)]
pub struct Cast {
    pub filter: Filter,
    pub tree: DeviceTree,
    casting: Casting,
}

/// `Casting` in `cast.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Casting {
    anchor: Vec3,
    scale: f32,
    offset: Vec3,
    root: u32,
    right: Vec3,
    pixel: f32,
    down: Vec3,
    samples: u32,
    core_min: Vec3,
    has_sightline: u32,
    core_max: Vec3,
    start: f32,
    way: Vec3,
    steps: u32,
    uncovered: Part,
    lit: Part,
    solid_depths: [u32; 2],
    first: u32,
    shrink: f32,
    shade: Colour,
    padding: [u32; 3],
}

/// `Part` in `cast.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Part {
    min: Vec3,
    first_leaf: u32,
    max: Vec3,
    end_leaf: u32,
}

impl Part {
    const NOTHING: Self = Self { min: Vec3::MAX, first_leaf: NULL, max: Vec3::MIN, end_leaf: 0 };
    const ALL: Self = Self { first_leaf: 0, end_leaf: NULL, ..Self::NOTHING };

    fn of(tree: Tree<'_>, part: Uncovered) -> Self {
        match part {
            Uncovered::Subtree(top) => {
                let leaves = tree.survey.leaf_range(top);
                Self {
                    first_leaf: leaves.start as u32,
                    end_leaf: leaves.end as u32,
                    ..Self::NOTHING
                }
            }
            Uncovered::Region(region @ Aabb { min, max }) if region.is_valid() => {
                Self { min, max, ..Self::NOTHING }
            }
            Uncovered::Region(_) => Self::NOTHING,
        }
    }
}

impl Cast {
    /// `None` if there is no solid to find, or the view is beyond `f32`.
    pub fn new(
        resident: &DeviceTree,
        tree: Tree<'_>,
        filter: &Filter,
        spotlight: Option<Spotlight>,
        lens: &Lens,
    ) -> Option<Self> {
        let (camera, pixel) = (lens.camera(), lens.pixel_at(1.0));
        let root = filter.root(tree).filter(|&root| tree.hull(root).is_valid())?;
        let anchor = camera.target.as_vec3();
        let offset = Vec3::from(lens.within_reach(anchor.as_dvec3()));
        let fits = camera.distance >= LEAST_DISTANCE && offset.length() < 100.0;
        let shrink = if camera.distance > VAST { VAST.recip() } else { 1.0 };
        let line = Sightline::of(tree, filter.uncovered, lens);
        let [right, up, _] = camera.basis().map(|axis| axis.as_vec3());
        let ([core_min, core_max], way) =
            line.as_ref().map(|line| (line.core.map(Vec3::from), line.way)).unwrap_or_default();
        // In a crowd, a ray would spend all its steps on the boxes that make way for the selection.
        let first = match filter.uncovered.filter(|_| resident.is_crowded && line.is_some()) {
            Some(Uncovered::Subtree(top)) if Uncovered::Subtree(root).holds(tree, top) => top.0,
            _ => NULL,
        };
        let solid_depths = if filter.show == Show::Range { filter.depths } else { [0, u32::MAX] };
        let casting = Casting {
            anchor: anchor * shrink as f32,
            scale: (camera.distance * shrink).recip() as f32,
            offset,
            root: root.0,
            right: right * pixel,
            pixel,
            down: -up * pixel,
            samples: 0,
            core_min,
            has_sightline: line.is_some().into(),
            core_max,
            start: lens.least_depth(),
            // WGSL does not say what a division by zero gives.
            way: Vec3::from(way).map(|part| if part.abs() < 1e-20 { 1e-20 } else { part }),
            steps: 0,
            uncovered: filter.uncovered.map_or(Part::NOTHING, |part| Part::of(tree, part)),
            lit: spotlight.map_or(Part::ALL, |spotlight| Part::of(tree, spotlight.lit)),
            solid_depths,
            first,
            shrink: shrink as f32,
            shade: spotlight.map_or(Colour::hex(0), |spotlight| spotlight.shade),
            padding: [0; 3],
        };
        (fits && filter.show != Show::Wires).then(|| Self {
            filter: *filter,
            tree: resident.clone(),
            casting,
        })
    }

    /// With as many rays and steps as a picture of this size has time for.
    pub(super) fn casting(&self, pace: Pace, size: UVec2) -> Casting {
        // The rays for each pixel are a power of two. A dense screen needs fewer, and can afford fewer.
        let (samples, dense_pixels, steps_in_a_crowd) = match pace {
            Pace::Moving => (2, 1600 * 900, 256),
            Pace::Resting => (8, 2560 * 1440, 1024),
        };
        Casting {
            samples: if size.element_product() > dense_pixels { samples / 2 } else { samples },
            steps: if self.tree.is_crowded { steps_in_a_crowd } else { MOST_STEPS },
            ..self.casting
        }
    }
}
