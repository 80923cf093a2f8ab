//! What is in view, and what is in the way. Boxes are min and max corners in eye units.

use glam::{DVec2, Mat4, Vec2, Vec3A, Vec4};

use super::camera::Projection;
use super::{Filter, Lens, Tree, Uncovered};
use crate::tlas::NodeIndex;

/// The four sides of the view, one in each lane.
pub(super) struct Frustum([Vec4; 4]);

impl Frustum {
    pub fn of(lens: &Lens) -> Self {
        Self::new(&lens.clip_from_eye())
    }

    /// The part of the view that is within `radius` pixels of a pixel.
    pub fn around(lens: &Lens, pixel: DVec2, radius: f32) -> Self {
        let half = lens.size().as_vec2() / 2.0;
        let centre = (pixel.as_vec2() / half - 1.0) * Vec2::new(1.0, -1.0);
        let zoom = Mat4::from_scale((half / radius).extend(1.0));
        Self::new(&(zoom * Mat4::from_translation(-centre.extend(0.0)) * lens.clip_from_eye()))
    }

    fn new(clip_from_eye: &Mat4) -> Self {
        Self([0, 1, 2, 3].map(|axis| {
            let clip = clip_from_eye.col(axis);
            Vec4::new(clip.x, -clip.x, clip.y, -clip.y) + clip.w
        }))
    }

    #[inline]
    pub fn touches(&self, [min, max]: [Vec3A; 2]) -> bool {
        let [x, y, z, offset] = self.0;
        let most = |normal: Vec4, low: f32, high: f32| (normal * low).max(normal * high);
        let inside = most(x, min.x, max.x) + most(y, min.y, max.y) + most(z, min.z, max.z) + offset;
        inside.cmpge(Vec4::ZERO).all()
    }
}

/// The solids that are drawn as wire: those around the eye, which would hide everything else, and
/// those in front of what is uncovered.
pub(super) struct Obstacles<'a>(Option<Sightline<'a>>);

impl<'a> Obstacles<'a> {
    pub fn new(tree: Tree<'a>, filter: &Filter, lens: &Lens) -> Self {
        Self(Sightline::of(tree, filter, lens))
    }

    #[inline]
    pub fn include(&self, node: NodeIndex, [min, max]: [Vec3A; 2]) -> bool {
        (min.max_element() < 0.0 && max.min_element() > 0.0)
            || self.0.as_ref().is_some_and(|line| line.is_blocked_by(node, [min, max]))
    }
}

/// The space that the uncovered box sweeps on its way to the eye.
pub(super) struct Sightline<'a> {
    tree: Tree<'a>,
    uncovered: Uncovered,
    /// A little smaller than the box, so that the floor that it stands on is not in the way.
    pub core: [Vec3A; 2],
    /// From its centre to the eye.
    pub way: Vec3A,
}

impl<'a> Sightline<'a> {
    pub fn of(tree: Tree<'a>, filter: &Filter, lens: &Lens) -> Option<Self> {
        let uncovered = filter.uncovered?;
        let [min, max] = lens.relative(&uncovered.bounds(tree)?);
        let way = match lens.camera().projection {
            Projection::Perspective => -min.midpoint(max),
            Projection::Orthographic => -lens.forward() * super::lens::SLAB,
        };
        let core = [min.lerp(max, 0.1), min.lerp(max, 0.9)];
        Some(Self { tree, uncovered, core, way })
    }

    /// What is uncovered does not block itself.
    #[inline]
    fn is_blocked_by(&self, node: NodeIndex, [min, max]: [Vec3A; 2]) -> bool {
        let [a, b] = [min - self.core[1], max - self.core[0]].map(|corner| corner / self.way);
        a.min(b).max_element().max(0.0) < a.max(b).min_element().min(1.0)
            && !self.uncovered.holds(self.tree, node)
    }
}
