//! The view transform: from pixels to rays, and from the world to pixels.
//!
//! Drawing works in *eye units*: world axes, the eye at the origin and the target at distance 1.
//! The change to them is made in `f64`, so `f32` is enough afterwards at any scale and offset.

use glam::{DVec2, DVec3, Mat4, UVec2, Vec2, Vec3A, Vec4};

use super::camera::{Camera, Projection, TAN_HALF_FOV, corners, edges};
use crate::tlas::Aabb;

/// The near plane of a perspective view, in eye units.
pub(super) const NEAR: f32 = 1e-3;
/// Coordinates in eye units are clamped to this.
pub(super) const MAX_COORDINATE: f32 = 1e5;
/// An orthographic view holds this much on either side of the target, in eye units.
pub(super) const ORTHO_HALF_DEPTH: f32 = 200.0;

/// A camera and the size of its picture. Pixels count from the top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    camera: Camera,
    size: UVec2,
    basis: [DVec3; 3],
    /// This and the next two are cached, because every box needs them.
    forward: Vec3A,
    eye_per_world_unit: f64,
    pixel_at_target: f32,
}

impl View {
    /// A size of zero is raised to one pixel.
    pub fn new(camera: Camera, size: UVec2) -> Self {
        let (size, basis) = (size.max(UVec2::ONE), camera.basis());
        Self {
            camera,
            size,
            basis,
            forward: basis[2].as_vec3().into(),
            eye_per_world_unit: camera.distance.recip(),
            pixel_at_target: 2.0 * TAN_HALF_FOV as f32 / size.y as f32,
        }
    }

    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// The picture's width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn aspect(&self) -> f64 {
        f64::from(self.size.x) / f64::from(self.size.y)
    }

    /// The world origin and direction of the ray through a pixel. Both are affine in the pixel, so
    /// the direction is not of unit length: its part along the view is 1.
    pub fn ray(&self, pixel: DVec2) -> (DVec3, DVec3) {
        let (origin, direction) = self.eye_ray(pixel);
        (self.to_world(origin), direction)
    }

    /// The world point under a pixel that is as deep as the target.
    pub(super) fn on_target_plane(&self, pixel: DVec2) -> DVec3 {
        self.camera.target + self.off_centre(pixel) * self.camera.distance
    }

    /// The pixel of a world point, unless it is behind the eye.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        self.project_segment([point; 2]).map(|[pixel, _]| pixel)
    }

    /// The pixels at the ends of the part of a world segment that lies in or near the picture.
    pub fn project_segment(&self, ends: [DVec3; 2]) -> Option<[DVec2; 2]> {
        let [mut a, mut b] = ends.map(|end| self.homogeneous(self.in_eye_units(end)));
        let reach = self.size.as_dvec2();
        let planes = [
            (DVec3::Z, f64::from(NEAR)),
            (DVec3::new(1.0, 0.0, reach.x), 0.0),
            (DVec3::new(-1.0, 0.0, reach.x), 0.0),
            (DVec3::new(0.0, 1.0, reach.y), 0.0),
            (DVec3::new(0.0, -1.0, reach.y), 0.0),
        ];
        for (normal, offset) in planes {
            let [inside_a, inside_b] = [a, b].map(|end| end.dot(normal) - offset);
            match (inside_a >= 0.0, inside_b >= 0.0) {
                (true, true) => {}
                (true, false) => b = a + (b - a) * (inside_a / (inside_a - inside_b)),
                (false, true) => a = b + (a - b) * (inside_b / (inside_b - inside_a)),
                (false, false) => return None,
            }
        }
        let pixels = [a, b].map(|end| end.truncate() / end.z + reach * 0.5);
        pixels.iter().all(|pixel| pixel.is_finite()).then_some(pixels)
    }

    /// The visible parts of a box's twelve edges, in pixels.
    pub fn project_edges(&self, bounds: &Aabb) -> impl Iterator<Item = [DVec2; 2]> {
        let corners = corners(bounds);
        edges().filter_map(move |(from, to)| self.project_segment([corners[from], corners[to]]))
    }

    /// [`View::ray`] in eye units, where a hit's parameter is its depth.
    pub(super) fn eye_ray(&self, pixel: DVec2) -> (DVec3, DVec3) {
        match self.camera.projection {
            Projection::Perspective => (DVec3::ZERO, self.basis[2] + self.off_centre(pixel)),
            Projection::Orthographic => (self.off_centre(pixel), self.basis[2]),
        }
    }

    pub(super) fn to_world(self, point: DVec3) -> DVec3 {
        self.camera.target + (point - self.basis[2]) * self.camera.distance
    }

    #[inline]
    fn in_eye_units(&self, point: DVec3) -> DVec3 {
        (point - self.camera.target) * self.eye_per_world_unit + self.basis[2]
    }

    /// A world point in eye units, clamped so that clipping in `f32` cannot overflow.
    #[inline]
    pub(super) fn point_to_eye(&self, point: DVec3) -> Vec3A {
        self.in_eye_units(point)
            .as_vec3a()
            .clamp(Vec3A::splat(-MAX_COORDINATE), Vec3A::splat(MAX_COORDINATE))
    }

    /// A box's min and max corners in eye units.
    #[inline]
    pub(super) fn box_to_eye(&self, bounds: &Aabb) -> [Vec3A; 2] {
        [self.point_to_eye(bounds.min.as_dvec3()), self.point_to_eye(bounds.max.as_dvec3())]
    }

    #[inline]
    pub(super) fn forward(&self) -> Vec3A {
        self.forward
    }

    /// The side of a pixel at a box's nearest corner.
    #[inline]
    pub(super) fn nearest_pixel_size(&self, [min, max]: [Vec3A; 2]) -> f32 {
        self.pixel_size_at((min * self.forward).min(max * self.forward).element_sum())
    }

    /// The side of a pixel at a depth, both in eye units.
    #[inline]
    pub(super) fn pixel_size_at(&self, depth: f32) -> f32 {
        match self.camera.projection {
            Projection::Perspective => self.pixel_at_target * depth.max(NEAR),
            Projection::Orthographic => self.pixel_at_target,
        }
    }

    /// Nothing nearer than this is drawn.
    pub(super) fn near_depth(&self) -> f32 {
        match self.camera.projection {
            Projection::Perspective => NEAR,
            Projection::Orthographic => 1.0 - ORTHO_HALF_DEPTH,
        }
    }

    /// From eye units to clip space. Depth is reversed, 1 being nearest, to suit a float buffer.
    pub(super) fn clip_from_eye(&self) -> Mat4 {
        let [right, up, forward] = self.basis;
        let x = (right / (TAN_HALF_FOV * self.aspect())).as_vec3().extend(0.0);
        let y = (up / TAN_HALF_FOV).as_vec3().extend(0.0);
        let forward = forward.as_vec3();
        let (z, w) = match self.camera.projection {
            Projection::Perspective => (Vec4::W * NEAR, forward.extend(0.0)),
            Projection::Orthographic => {
                ((-forward).extend(1.0 + ORTHO_HALF_DEPTH) / (2.0 * ORTHO_HALF_DEPTH), Vec4::W)
            }
        };
        Mat4::from_cols(x, y, z, w).transpose()
    }

    fn off_centre(&self, pixel: DVec2) -> DVec3 {
        let offset = (pixel - self.size.as_dvec2() * 0.5) * f64::from(self.pixel_size_at(1.0));
        self.basis[0] * offset.x - self.basis[1] * offset.y
    }

    /// Pixels from the centre, before the division by z.
    fn homogeneous(&self, point: DVec3) -> DVec3 {
        let [right, up, forward] = self.basis;
        let across =
            DVec2::new(point.dot(right), -point.dot(up)) / f64::from(self.pixel_size_at(1.0));
        across.extend(match self.camera.projection {
            Projection::Perspective => point.dot(forward),
            Projection::Orthographic => 1.0,
        })
    }
}

/// The four side planes of a view, transposed so that one SIMD test covers them all.
pub(super) struct Frustum([Vec4; 4]);

impl Frustum {
    pub fn of(view: &View) -> Self {
        Self::new(&view.clip_from_eye())
    }

    /// The part of the view that is within `radius` pixels of a pixel.
    pub fn around(view: &View, pixel: DVec2, radius: f32) -> Self {
        let half = view.size().as_vec2() / 2.0;
        let centre = (pixel.as_vec2() / half - 1.0) * Vec2::new(1.0, -1.0);
        let zoom = Mat4::from_scale((half / radius).extend(1.0));
        Self::new(&(zoom * Mat4::from_translation(-centre.extend(0.0)) * view.clip_from_eye()))
    }

    fn new(clip_from_eye: &Mat4) -> Self {
        Self([0, 1, 2, 3].map(|axis| {
            let clip = clip_from_eye.col(axis);
            Vec4::new(clip.x, -clip.x, clip.y, -clip.y) + clip.w
        }))
    }

    #[inline]
    pub fn intersects(&self, [min, max]: [Vec3A; 2]) -> bool {
        let [x, y, z, offset] = self.0;
        let most = |normal: Vec4, low: f32, high: f32| (normal * low).max(normal * high);
        let inside = most(x, min.x, max.x) + most(y, min.y, max.y) + most(z, min.z, max.z) + offset;
        inside.cmpge(Vec4::ZERO).all()
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn framing_fills_the_picture_at_any_scale_and_offset() {
        let size = UVec2::new(800, 600);
        for (low, high) in [(0.0, 1e-3), (1e7, 1e7 + 4.0), (-3e38, 3e38), (0.0, 1e-40)] {
            for projection in [Projection::Perspective, Projection::Orthographic] {
                let bounds = Aabb::new(Vec3::splat(low), Vec3::splat(high));
                let camera = Camera { projection, ..Camera::default() };
                let view = View::new(camera.framing(&bounds, 800.0 / 600.0), size);
                let rows = corners(&bounds).map(|corner| view.project(corner).unwrap().y);
                assert!(rows.iter().all(|row| (0.0..600.0).contains(row)), "{rows:?}");
                assert!(rows.iter().any(|row| (row - 300.0).abs() > 240.0), "{rows:?}");
            }
        }
    }

    #[test]
    fn zooming_keeps_the_anchor_under_its_pixel() {
        let (size, pixel) = (UVec2::new(800, 600), DVec2::new(123.0, 456.0));
        let mut camera = Camera::default();
        let (origin, direction) = View::new(camera, size).ray(pixel);
        let anchor = origin + direction * 3.0;
        camera.zoom_about(anchor, 0.25);
        assert!(View::new(camera, size).project(anchor).unwrap().distance(pixel) < 1e-6);
    }
}
