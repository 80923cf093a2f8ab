//! What a ray view shows.

use glam::{DVec2, DVec3, Mat3, UVec2, Vec3};

use crate::gpu::{Gpu, GpuError};
use crate::oracle::{Binarised, Survey, traversal as twin};
use crate::tlas::{Aabb, Query, Ray, RayStatus, Tlas};
use crate::viz::{Colour, Projection, View};

/// What a pixel's colour stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RayMode {
    /// The nearest leaf box, lit by a sun that casts shadows.
    #[default]
    Picture,
    /// How many nodes the ray visits.
    NodesVisited,
    /// The most nodes that wait on its stack.
    StackDepth,
    /// How many more nodes it visits in one tree than in the other.
    Difference,
}

/// A tree on the device that draws it.
#[derive(Clone, Debug, PartialEq)]
pub struct GpuTlas {
    pub(super) buffer: wgpu::Buffer,
    pub(in crate::viz) bounds: Aabb,
    /// With broken links a ray may run to its step limit, which the ray budget must allow for.
    pub(super) has_broken_links: bool,
}

impl GpuTlas {
    /// Copies any tree, right or wrong, to the device, in the `binary` form that the shader reads.
    pub fn upload(gpu: &Gpu, tree: &Survey, binary: &Binarised) -> Result<Self, GpuError> {
        Ok(Self {
            buffer: gpu.upload("nodes", &binary.tlas.to_bytes())?,
            bounds: tree.root().map_or(Aabb::EMPTY, |root| *tree.bounds(root)),
            has_broken_links: !binary.is_copy() && !tree.broken_links().is_empty(),
        })
    }

    /// A tree that was built on the device, over instances within `bounds`.
    pub fn on_device(buffer: wgpu::Buffer, bounds: Aabb) -> Self {
        Self { buffer, bounds, has_broken_links: false }
    }
}

/// Everything in one picture.
#[derive(Clone, Debug, PartialEq)]
pub struct RayFrame {
    pub view: View,
    pub mode: RayMode,
    pub tree: GpuTlas,
    /// The tree that [`RayMode::Difference`] subtracts. With none, the difference is zero.
    pub subtracted: Option<GpuTlas>,
    /// The value at the top of the colour map, or `None` to fit it to the rays. Two pictures side by
    /// side should share one.
    pub full_scale: Option<u32>,
    pub background: Colour,
}

/// What one pixel of a view stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PixelValue {
    /// In a picture: the payload of the leaf that is hit, if any.
    Instance(Option<u32>),
    /// In a heatmap: the count, or the difference.
    Count(i64),
    /// The traversal ended with neither a hit nor a miss.
    Unfinished(RayStatus),
}

impl RayFrame {
    /// The value under the cursor, from the host's copies of the frame's trees.
    pub fn value_at(&self, pixel: UVec2, tree: &Tlas, subtracted: Option<&Tlas>) -> PixelValue {
        let ray = pixel_ray(&self.view, &self.tree.bounds, pixel);
        let trace = |tlas: &Tlas| twin::trace(tlas, &ray, Query::Nearest);
        let result = trace(tree);
        let other = subtracted.filter(|_| self.mode == RayMode::Difference).map_or(result, trace);
        if let Some(stopped) = [result, other].iter().find(|walk| !walk.status.is_finished()) {
            return PixelValue::Unfinished(stopped.status);
        }
        match self.mode {
            RayMode::Picture => {
                PixelValue::Instance((result.status == RayStatus::Hit).then_some(result.payload))
            }
            RayMode::NodesVisited => PixelValue::Count(result.visited.into()),
            RayMode::StackDepth => PixelValue::Count(result.stack_depth.into()),
            RayMode::Difference => {
                PixelValue::Count(i64::from(result.visited) - i64::from(other.visited))
            }
        }
    }

    /// The trees that each pixel's ray goes through.
    pub(super) fn traced_trees(&self) -> impl Iterator<Item = &GpuTlas> {
        let other = self.subtracted.as_ref().filter(|_| self.mode == RayMode::Difference);
        std::iter::once(&self.tree).chain(other)
    }

    /// Whether both frames trace the same rays through the same trees, so that only colours differ.
    pub(super) fn has_same_rays(&self, other: &Self) -> bool {
        (self.view, self.mode) == (other.view, other.mode)
            && self
                .traced_trees()
                .map(|tree| &tree.buffer)
                .eq(other.traced_trees().map(|tree| &tree.buffer))
    }

    pub(super) fn scene_size(&self) -> f32 {
        self.tree.bounds.extent().max_element() as f32
    }
}

/// The ray that a view traces for a pixel, through a tree with these bounds.
pub fn pixel_ray(view: &View, bounds: &Aabb, pixel: UVec2) -> Ray {
    let [origin, direction] = rays_from_pixels(view, bounds);
    let place = (pixel.as_vec2() + 0.5).extend(1.0);
    Ray::new(origin * place, direction * place)
}

/// The matrices that take (x, y, 1) to a ray's origin and to its direction.
pub(super) fn rays_from_pixels(view: &View, bounds: &Aabb) -> [Mat3; 2] {
    let [(origin, direction), right, below] =
        [DVec2::ZERO, DVec2::X, DVec2::Y].map(|pixel| view.ray(pixel));
    let matrix = |columns: [DVec3; 3]| {
        let [x, y, z] = columns.map(|column| column.as_vec3().clamp(Vec3::MIN, Vec3::MAX));
        Mat3::from_cols(x, y, z)
    };
    let start = origin - direction * pull_back(view, bounds);
    [
        matrix([right.0 - origin, below.0 - origin, start]),
        matrix([right.1 - direction, below.1 - direction, direction]),
    ]
}

/// An orthographic view also shows what lies behind its eye, so its rays start outside the tree.
fn pull_back(view: &View, bounds: &Aabb) -> f64 {
    let camera = view.camera();
    if camera.projection == Projection::Perspective || !bounds.is_valid() {
        return 0.0;
    }
    let past_centre = (camera.eye() - bounds.centre()).dot(camera.basis()[2]);
    (past_centre + bounds.extent().length()).max(0.0)
}
