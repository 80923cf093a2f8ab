//! The parameters of one ray-cast picture.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3};

use super::{MAX_STEPS, RayCastTree};
use crate::tlas::{Aabb, NULL};
use crate::viz::focus::FocusSweep;
use crate::viz::{Colour, DrawableTree, Filter, Focus, Highlight, Quality, Show, View};

/// The least distance to the target at which the change to eye units can be made in `f32`.
const MIN_DISTANCE: f64 = 1e-25;
/// Beyond this distance the world is divided by it first, or that change would overflow.
const PRESCALE_DISTANCE: f64 = (1_u128 << 64) as f64;

/// A tree on the device, and the view and filter to cast it with.
#[derive(Debug)]
pub struct RayCast {
    pub filter: Filter,
    pub tree: RayCastTree,
    uniforms: CastUniforms,
}

/// `CastUniforms` in `cast.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CastUniforms {
    anchor: Vec3,
    scale: f32,
    offset: Vec3,
    root: u32,
    right: Vec3,
    pixel: f32,
    down: Vec3,
    samples: u32,
    core_min: Vec3,
    has_focus: u32,
    core_max: Vec3,
    start: f32,
    to_eye: Vec3,
    steps: u32,
    focus: NodeSet,
    highlighted: NodeSet,
    solid_depths: [u32; 2],
    first: u32,
    shrink: f32,
    shade: Colour,
    padding: [u32; 3],
}

/// `NodeSet` in `cast.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct NodeSet {
    min: Vec3,
    first_leaf: u32,
    max: Vec3,
    end_leaf: u32,
}

impl NodeSet {
    const NOTHING: Self = Self { min: Vec3::MAX, first_leaf: NULL, max: Vec3::MIN, end_leaf: 0 };
    const ALL: Self = Self { first_leaf: 0, end_leaf: NULL, ..Self::NOTHING };

    fn of(tree: DrawableTree<'_>, part: Focus) -> Self {
        match part {
            Focus::Subtree(top) => {
                let leaves = tree.survey.leaf_range(top);
                Self {
                    first_leaf: leaves.start as u32,
                    end_leaf: leaves.end as u32,
                    ..Self::NOTHING
                }
            }
            Focus::Region(region @ Aabb { min, max }) if region.is_valid() => {
                Self { min, max, ..Self::NOTHING }
            }
            Focus::Region(_) => Self::NOTHING,
        }
    }
}

impl RayCast {
    /// `None` if there is no solid to find, or the view is beyond `f32`.
    pub fn new(
        resident: &RayCastTree,
        tree: DrawableTree<'_>,
        filter: &Filter,
        highlight: Option<Highlight>,
        view: &View,
    ) -> Option<Self> {
        let (camera, pixel) = (view.camera(), view.pixel_size_at(1.0));
        let root = filter.root(tree).filter(|&root| tree.bounds(root).is_valid())?;
        let anchor = camera.target.as_vec3();
        let offset = Vec3::from(view.point_to_eye(anchor.as_dvec3()));
        let fits = camera.distance >= MIN_DISTANCE && offset.length() < 100.0;
        let shrink =
            if camera.distance > PRESCALE_DISTANCE { PRESCALE_DISTANCE.recip() } else { 1.0 };
        let sweep = FocusSweep::of(tree, filter.focus, view);
        let [right, up, _] = camera.basis().map(|axis| axis.as_vec3());
        let ([core_min, core_max], to_eye) = sweep
            .as_ref()
            .map(|sweep| (sweep.core.map(Vec3::from), sweep.to_eye))
            .unwrap_or_default();
        // Under heavy overlap a ray would spend all its steps on occluders, so the focus goes first.
        let first = match filter.focus.filter(|_| resident.has_heavy_overlap && sweep.is_some()) {
            Some(Focus::Subtree(top)) if Focus::Subtree(root).contains(tree, top) => top.0,
            _ => NULL,
        };
        let solid_depths = if filter.show == Show::Range { filter.depths } else { [0, u32::MAX] };
        let uniforms = CastUniforms {
            anchor: anchor * shrink as f32,
            scale: (camera.distance * shrink).recip() as f32,
            offset,
            root: root.0,
            right: right * pixel,
            pixel,
            down: -up * pixel,
            samples: 0,
            core_min,
            has_focus: sweep.is_some().into(),
            core_max,
            start: view.near_depth(),
            // WGSL does not say what a division by zero gives.
            to_eye: Vec3::from(to_eye).map(|part| if part.abs() < 1e-20 { 1e-20 } else { part }),
            steps: 0,
            focus: filter.focus.map_or(NodeSet::NOTHING, |part| NodeSet::of(tree, part)),
            highlighted: highlight
                .map_or(NodeSet::ALL, |highlight| NodeSet::of(tree, highlight.focus)),
            solid_depths,
            first,
            shrink: shrink as f32,
            shade: highlight.map_or(Colour::hex(0), |highlight| highlight.shade),
            padding: [0; 3],
        };
        (fits && filter.show != Show::Wires).then(|| Self {
            filter: *filter,
            tree: resident.clone(),
            uniforms,
        })
    }

    /// The uniforms, with as many samples and steps as a picture of this size has time for.
    pub(super) fn uniforms(&self, quality: Quality, size: UVec2) -> CastUniforms {
        // Sample counts are powers of two. A high-resolution picture gets half as many.
        let (samples, dense_pixels, steps_in_overlap) = match quality {
            Quality::Interactive => (2, 1600 * 900, 256),
            Quality::Full => (8, 2560 * 1440, 1024),
        };
        CastUniforms {
            samples: if size.element_product() > dense_pixels { samples / 2 } else { samples },
            steps: if self.tree.has_heavy_overlap { steps_in_overlap } else { MAX_STEPS },
            ..self.uniforms
        }
    }
}
