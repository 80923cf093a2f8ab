//! Lines that are not boxes: the ground grid and the Morton curve.

use glam::{DVec2, DVec3};

use super::{Colour, ColourMap, DrawableTree, Shape, View};
use crate::tlas::{Aabb, NodeIndex};

/// Cells from the middle of the grid to its rim.
const GRID_RADIUS: i32 = 16;

/// The side of a cell of the ground grid: 1, 2 or 5 times a power of ten.
pub fn grid_step(view: &View) -> f64 {
    let least = view.camera().distance / f64::from(GRID_RADIUS);
    let decade = 10f64.powf(least.log10().floor());
    decade * [1.0, 2.0, 5.0].into_iter().find(|step| step * decade >= least).unwrap_or(10.0)
}

fn ground_height(view: &View, scene: &Aabb) -> f64 {
    if scene.is_valid() { scene.min[view.camera().up.index()].into() } else { 0.0 }
}

/// The point to zoom to under a pixel that shows nothing: at the target's depth, or on the ground
/// if that is nearer.
pub fn empty_point(view: &View, scene: &Aabb, pixel: DVec2) -> DVec3 {
    let (point, (_, direction)) = (view.on_target_plane(pixel), view.ray(pixel));
    let up = view.camera().up.index();
    let past_ground = (point[up] - ground_height(view, scene)) / direction[up];
    let is_through = direction[up] < 0.0 && (0.0..view.camera().distance).contains(&past_ground);
    if is_through { point - direction * past_ground } else { point }
}

/// A grid under `scene` that follows the camera's target and fades towards its rim.
pub fn ground_grid(view: &View, scene: &Aabb, colour: Colour) -> Vec<Shape> {
    let (step, up) = (grid_step(view), view.camera().up.index());
    let mut under_target = view.camera().target;
    under_target[up] = ground_height(view, scene);
    // A little lower, so that it does not show through a flat box that lies on it.
    under_target[up] -= view.camera().distance * 4e-3;
    let mut middle = (under_target / step).round() * step;
    middle[up] = under_target[up];

    let axes = [1, 2].map(|turn| DVec3::AXES[(up + turn) % 3] * step);
    let cells = || -GRID_RADIUS..GRID_RADIUS;
    let corners = cells().flat_map(|u| {
        cells().map(move |v| middle + axes[0] * f64::from(u) + axes[1] * f64::from(v))
    });
    let sides = corners.flat_map(|corner| axes.map(|axis| [corner, corner + axis]));
    sides
        .filter_map(|ends| {
            let out = ends[0].midpoint(ends[1]).distance(under_target) / view.camera().distance;
            let strength = (1.0 - out * out) as f32;
            let ends = ends.map(|end| view.point_to_eye(end));
            (strength > 0.0).then(|| Shape::line(ends, colour.faded(strength)))
        })
        .collect()
}

/// The path through the centres of the leaves under `root`, in the tree's order. Past about
/// `budget` leaves it goes through small subtrees instead.
pub fn morton_curve(
    tree: DrawableTree<'_>,
    root: NodeIndex,
    view: &View,
    budget: usize,
) -> Vec<Shape> {
    let run = tree.survey.leaf_range(root).len().div_ceil(budget.max(1));
    let mut stack = vec![root];
    let mut centres = Vec::new();
    // The limit is for a lopsided tree, which has as many small subtrees as leaves.
    while let Some(node) = stack.pop().filter(|_| centres.len() + stack.len() < 4 * budget) {
        if tree.survey.leaf_range(node).len() > run {
            stack.extend(tree.survey.children(node).rev());
        } else if tree.bounds(node).is_valid() {
            centres.push(view.point_to_eye(tree.bounds(node).centre()));
        }
    }
    let colour = |step: usize| ColourMap::VIRIDIS.at(step as f32 / centres.len() as f32);
    centres
        .array_windows()
        .enumerate()
        .map(|(step, ends)| Shape::line(*ends, colour(step)))
        .collect()
}
