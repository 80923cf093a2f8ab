//! The boxes that one frame draws of a tree.

use glam::{Vec3A, Vec3Swizzles};

use super::camera::Projection;
use super::cast::RayCast;
use super::focus::Occluders;
use super::lod::{LodNodes, LodTraversal, PIXELS_PER_BOX, VisibleNode};
use super::view::Frustum;
use super::{Colour, DrawableTree, Filter, Highlight, RayCastTree, Shape, Show, View};
use crate::tlas::NodeIndex;

/// A solid is drawn at least this many pixels thick, so that points and slivers show.
pub(super) const MIN_THICKNESS_PIXELS: f32 = 1.4;
/// A ghost is an occluder of the focus, drawn as faint wire. None is added past this many wires.
const MAX_GHOSTS: usize = 100;
/// With at most this many solids, each is at least [`SPECK_PIXELS`] wide, or the picture would look
/// empty.
const FEW_SOLIDS: usize = 500;
const SPECK_PIXELS: f32 = 4.0;

/// Leaves or their instances, and merged subtrees, are solids. Internal nodes and large leaves are
/// wires.
#[derive(Debug, Default)]
pub struct DrawList {
    pub(super) solids: Vec<Shape>,
    pub(super) wires: Vec<Shape>,
    /// If set, rays find the solids and `solids` is empty.
    pub(super) cast: Option<RayCast>,
    /// How many subtrees in view are drawn as one box each.
    pub merged: usize,
    /// How many of those are groups of one leaf's instances.
    pub merged_groups: usize,
    /// The size in pixels of the largest of them.
    pub merged_pixels: f32,
    /// How many large solids were left out because too many others lie in front of them.
    pub culled: usize,
}

impl DrawList {
    /// Chooses about `budget` boxes at most, and colours each. A merged subtree is one solid, in
    /// the colour of its middle leaf.
    pub fn select(
        tree: DrawableTree<'_>,
        filter: &Filter,
        view: &View,
        budget: usize,
        colour: impl Fn(NodeIndex) -> Colour,
    ) -> Self {
        let frustum = Frustum::of(view);
        let found =
            LodTraversal::run(tree, filter, view, budget, |_, corners| frustum.intersects(corners));
        let mut draw_list = Self::from_nodes(found, tree, filter, view, colour);
        draw_list.culled = limit_overdraw(&mut draw_list.solids, view, budget);
        enlarge_specks(&mut draw_list.solids, view);
        draw_list
    }

    /// Like [`Self::select`], but leaves the solids to rays through `resident`, if the view allows.
    /// Those have its colours, dimmed outside the highlight. `colour` is for the wires.
    pub fn ray_cast(
        resident: &RayCastTree,
        tree: DrawableTree<'_>,
        filter: &Filter,
        highlight: Option<Highlight>,
        view: &View,
        budget: usize,
        colour: impl Fn(NodeIndex) -> Colour,
    ) -> Self {
        let Some(cast) = RayCast::new(resident, tree, filter, highlight, view) else {
            return Self::select(tree, filter, view, budget, colour);
        };
        let (filter, frustum) = (cast.filter, Frustum::of(view));
        let mut draw_list = match filter.show {
            Show::Leaves => Self::default(),
            _ => Self::select(tree, &Filter { show: Show::Wires, ..filter }, view, budget, &colour),
        };
        let occluders = Occluders::new(tree, filter.focus, view);
        let occludes =
            |node, corners| frustum.intersects(corners) && occluders.contains(node, corners);
        let found = LodTraversal::solids(tree, &filter, view, MAX_GHOSTS, occludes);
        let room = MAX_GHOSTS.saturating_sub(draw_list.wires.len());
        // A merged subtree gets no ghost: its box can occlude the focus when none of its leaves does.
        let ghosts =
            Self::from_nodes(LodNodes { merged: Vec::new(), ..found }, tree, &filter, view, colour);
        draw_list.wires.extend(ghosts.wires.into_iter().take(room));
        Self { cast: Some(cast), ..draw_list }
    }

    pub(super) fn from_nodes(
        found: LodNodes,
        tree: DrawableTree<'_>,
        filter: &Filter,
        view: &View,
        colour: impl Fn(NodeIndex) -> Colour,
    ) -> Self {
        let mut draw_list = Self {
            merged: found.merged.len(),
            merged_groups: found.merged.iter().filter(|visible| visible.group.is_some()).count(),
            merged_pixels: found.merged_pixels,
            ..Self::default()
        };
        let wire =
            |visible: &VisibleNode, colour| Shape::new(visible.corners, colour, visible.node);
        draw_list.wires =
            found.wires.iter().map(|visible| wire(visible, colour(visible.node))).collect();

        let mut solids = found.leaves;
        let is_shown =
            |visible: &VisibleNode| visible.group.is_some() || filter.shows_leaf(visible.depth + 1);
        solids.extend(found.merged.into_iter().filter(is_shown));
        // Each look-up has a short loop of its own, so that its cache misses overlap.
        let typical: Vec<_> = solids.iter().map(|visible| tree.middle_leaf(visible.node)).collect();
        let colours: Vec<_> = typical.into_iter().map(colour).collect();

        let occluders = Occluders::new(tree, filter.focus, view);
        draw_list.solids.reserve(solids.len());
        for (visible, colour) in solids.iter().zip(colours) {
            if !occluders.contains(visible.node, visible.corners) {
                draw_list.solids.push(solid(visible, colour, view));
            } else if draw_list.wires.len() < MAX_GHOSTS {
                draw_list.wires.push(wire(visible, colour.faded(0.5)));
            }
        }
        draw_list
    }

    /// How many boxes it gives the rasteriser.
    pub fn boxes(&self) -> usize {
        self.solids.len() + self.wires.len()
    }

    /// Whether rays find its solids. They merge only what is about a pixel across.
    pub fn is_ray_cast(&self) -> bool {
        self.cast.is_some()
    }

    /// Whether its rays meet so many overlapping boxes that they stop early.
    pub fn rays_stop_early(&self) -> bool {
        self.cast.as_ref().is_some_and(|cast| cast.tree.has_heavy_overlap)
    }
}

/// The box, thick enough to show, with the corner that faces the eye first.
#[inline]
fn solid(
    &VisibleNode { node, corners: [min, max], .. }: &VisibleNode,
    colour: Colour,
    view: &View,
) -> Shape {
    let thinnest = Vec3A::splat(MIN_THICKNESS_PIXELS * view.nearest_pixel_size([min, max]));
    let padding = (thinnest - (max - min)).max(Vec3A::ZERO) * 0.5;
    let (min, max) = (min - padding, max + padding);
    let direction = match view.camera().projection {
        Projection::Perspective => min + max,
        Projection::Orthographic => view.forward(),
    };
    let min_is_near = direction.cmpge(Vec3A::ZERO);
    Shape::new(
        [Vec3A::select(min_is_near, min, max), Vec3A::select(min_is_near, max, min)],
        colour,
        node,
    )
}

/// A few large boxes on top of each other cost more than many small ones. Sorts the large solids
/// front to back, and drops those past the fill that `budget` allows. Returns how many it dropped.
fn limit_overdraw(solids: &mut Vec<Shape>, view: &View, budget: usize) -> usize {
    let (forward, picture) = (view.forward(), view.size().element_product() as f32);
    let mut large = Vec::new();
    solids.retain(|solid| {
        let (near, far) = (Vec3A::from(solid.near), Vec3A::from(solid.far));
        let (extent, depth) = ((far - near).abs(), near.dot(forward));
        let silhouette = (extent.yzx() * extent.zxy()).dot(forward.abs());
        let pixels =
            (silhouette / view.pixel_size_at(near.midpoint(far).dot(forward)).powi(2)).min(picture);
        if pixels > PIXELS_PER_BOX {
            large.push((depth, pixels, *solid));
        }
        pixels <= PIXELS_PER_BOX
    });
    large.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    // The budget is doubled, since a hidden pixel fails the depth test before it is shaded.
    let mut left = 2.0 * budget as f32 * PIXELS_PER_BOX;
    let fitting = large.iter().take_while(|(_, pixels, _)| {
        let had_room = left > 0.0;
        left -= pixels;
        had_room
    });
    let kept = fitting.count();
    solids.splice(..0, large[..kept].iter().map(|(.., solid)| *solid));
    large.len() - kept
}

fn enlarge_specks(solids: &mut [Shape], view: &View) {
    if solids.len() > FEW_SOLIDS {
        return;
    }
    for solid in solids {
        let (centre, diagonal) = (solid.near.midpoint(solid.far), solid.far - solid.near);
        let side = SPECK_PIXELS * view.pixel_size_at(centre.dot(view.forward().into()));
        if diagonal.abs().max_element() < side {
            let half = diagonal.signum() * side * 0.5;
            (solid.near, solid.far) = (centre - half, centre + half);
        }
    }
}
