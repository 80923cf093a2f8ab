//! Picking. It tests the boxes that were drawn, so it always agrees with the picture.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use super::draw_list::MIN_THICKNESS_PIXELS;
use super::lod::LodTraversal;
use super::view::Frustum;
use super::{Colour, DrawList, DrawableTree, Shape, View};
use crate::tlas::NodeIndex;

/// How near to a wire the pointer has to be.
const GRAB_PIXELS: f32 = 3.0;
/// A ray-cast list holds no solids, so picking collects up to this many under the pixel.
const MAX_CANDIDATES: usize = 4_000;

/// What lies under a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    /// The node that was drawn there.
    pub node: NodeIndex,
    /// The point on it, in the world.
    pub point: DVec3,
}

impl DrawList {
    /// The nearest solid or wire under a pixel. `tree` and `view` are those that made the list.
    pub fn pick(&self, tree: DrawableTree<'_>, view: &View, pixel: DVec2) -> Option<Pick> {
        let candidates = self.cast.as_ref().map(|cast| {
            let beam = Frustum::around(view, pixel, MIN_THICKNESS_PIXELS);
            let found =
                LodTraversal::solids(tree, &cast.filter, view, MAX_CANDIDATES, |_, corners| {
                    beam.intersects(corners)
                });
            Self::from_nodes(found, tree, &cast.filter, view, |_| Colour::hex(0))
        });
        let (origin, direction) = view.eye_ray(pixel);
        let ray = PickRay {
            origin: origin.as_vec3(),
            direction: direction.as_vec3(),
            start: view.near_depth(),
        };
        let solids = candidates.as_ref().unwrap_or(self).solids.iter();
        let solids = solids.filter_map(|solid| Some((ray.enters(solid)?, solid.node)));
        let wires =
            self.wires.iter().filter_map(|wire| Some((ray.passes_edge(wire, view)?, wire.node)));
        let (depth, node) = solids.chain(wires).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Pick { node, point: view.to_world(origin + direction * f64::from(depth)) })
    }
}

struct PickRay {
    origin: Vec3,
    direction: Vec3,
    start: f32,
}

impl PickRay {
    fn enters(&self, solid: &Shape) -> Option<f32> {
        let [a, b] = [solid.near, solid.far].map(|corner| (corner - self.origin) / self.direction);
        let entry = a.min(b).max_element().max(self.start);
        (entry <= a.max(b).min_element()).then_some(entry)
    }

    /// The depth at which the ray passes nearest to an edge, if that is within grabbing distance.
    fn passes_edge(&self, wire: &Shape, view: &View) -> Option<f32> {
        let edges = Vec3::AXES.into_iter().flat_map(|axis| (0..4).map(move |side| (axis, side)));
        let (min, max) = (wire.near.min(wire.far), wire.near.max(wire.far));
        let depths = edges.filter_map(|(axis, side)| {
            // Seen along the edge, the edge is a point.
            let flatten = Vec3::ONE - axis;
            let [first, second] = [axis.zxy(), axis.yzx()];
            let high = first * f32::from(side & 1u8) + second * f32::from(side >> 1);
            let corner = Vec3::select(high.cmpgt(Vec3::ZERO), max, min);
            let heading = self.direction * flatten;
            let depth = (corner - self.origin).dot(heading) / heading.length_squared();
            let point = self.origin + self.direction * depth;
            let on_edge = corner * flatten + point.clamp(min, max) * axis;
            let near_enough = point.distance(on_edge) <= GRAB_PIXELS * view.pixel_size_at(depth);
            (depth >= self.start && near_enough).then_some(depth)
        });
        depths.min_by(f32::total_cmp)
    }
}
