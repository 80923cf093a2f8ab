//! The boxes that one frame draws of a tree.

use glam::{Vec3A, Vec3Swizzles};

use super::camera::Projection;
use super::cast::Cast;
use super::focus::Obstacles;
use super::lens::Frustum;
use super::walk::{Found, PIXELS_A_BOX, Seen, Walk};
use super::{Colour, DeviceTree, Filter, Lens, Shape, Show, Spotlight, Tree};
use crate::tlas::NodeIndex;

/// A solid is drawn at least this many pixels thick, so that points and slivers show.
pub(super) const THINNEST_PIXELS: f32 = 1.4;
/// A solid that is in the way is drawn as wire, until there are this many wires.
const MOST_GHOSTS: usize = 100;
/// Among this few solids, a speck is drawn this many pixels wide, or the picture would look empty.
const FEW_SOLIDS: usize = 500;
const SPECK_PIXELS: f32 = 4.0;

/// What a frame draws of one tree.
#[derive(Debug, Default)]
pub struct Cut {
    pub(super) solids: Vec<Shape>,
    pub(super) wires: Vec<Shape>,
    /// The rays that stand in for `solids`.
    pub(super) cast: Option<Cast>,
    /// How many subtrees in view were left closed.
    pub merged: usize,
    /// The size in pixels of the largest of them.
    pub merged_pixels: f32,
    /// How many large solids were left out because too many others lie in front of them.
    pub buried: usize,
}

impl Cut {
    /// Chooses about `budget` boxes at most, and colours each. A merged subtree is one solid, in
    /// the colour of its middle leaf.
    pub fn select(
        tree: Tree<'_>,
        filter: &Filter,
        lens: &Lens,
        budget: usize,
        colour: impl Fn(NodeIndex) -> Colour,
    ) -> Self {
        let frustum = Frustum::of(lens);
        let found = Walk::run(tree, filter, lens, budget, |_, corners| frustum.touches(corners));
        let mut cut = Self::of(found, tree, filter, lens, colour);
        cut.buried = limit_overdraw(&mut cut.solids, lens, budget);
        enlarge_specks(&mut cut.solids, lens);
        cut
    }

    /// Like [`Self::select`], but leaves the solids to rays through `resident`, if the view allows.
    /// Those have its colours, dimmed outside the spotlight. `colour` is for the wires.
    pub fn ray_cast(
        resident: &DeviceTree,
        tree: Tree<'_>,
        filter: &Filter,
        spotlight: Option<Spotlight>,
        lens: &Lens,
        budget: usize,
        colour: impl Fn(NodeIndex) -> Colour,
    ) -> Self {
        let Some(cast) = Cast::new(resident, tree, filter, spotlight, lens) else {
            return Self::select(tree, filter, lens, budget, colour);
        };
        let (filter, frustum) = (cast.filter, Frustum::of(lens));
        let mut cut = match filter.show {
            Show::Leaves => Self::default(),
            _ => Self::select(tree, &Filter { show: Show::Wires, ..filter }, lens, budget, &colour),
        };
        let obstacles = Obstacles::new(tree, filter.uncovered, lens);
        let in_the_way =
            |node, corners| frustum.touches(corners) && obstacles.include(node, corners);
        let found = Walk::solids(tree, &filter, lens, MOST_GHOSTS, in_the_way);
        let room = MOST_GHOSTS.saturating_sub(cut.wires.len());
        // A closed subtree that is in the way may have no leaf that is.
        let ghosts = Self::of(Found { merged: Vec::new(), ..found }, tree, &filter, lens, colour);
        cut.wires.extend(ghosts.wires.into_iter().take(room));
        Self { cast: Some(cast), ..cut }
    }

    pub(super) fn of(
        found: Found,
        tree: Tree<'_>,
        filter: &Filter,
        lens: &Lens,
        colour: impl Fn(NodeIndex) -> Colour,
    ) -> Self {
        let mut cut = Self {
            merged: found.merged.len(),
            merged_pixels: found.merged_pixels,
            ..Self::default()
        };
        let wire = |seen: &Seen, colour| Shape::new(seen.corners, colour, seen.node);
        cut.wires = found.wires.iter().map(|seen| wire(seen, colour(seen.node))).collect();

        let mut solids = found.leaves;
        solids.extend(found.merged.into_iter().filter(|seen| filter.shows_leaf(seen.depth + 1)));
        // Each look-up has a short loop of its own, so that its cache misses overlap.
        let typical: Vec<_> = solids.iter().map(|seen| tree.middle_leaf(seen.node)).collect();
        let colours: Vec<_> = typical.into_iter().map(colour).collect();

        let obstacles = Obstacles::new(tree, filter.uncovered, lens);
        cut.solids.reserve(solids.len());
        for (seen, colour) in solids.iter().zip(colours) {
            if !obstacles.include(seen.node, seen.corners) {
                cut.solids.push(solid(seen, colour, lens));
            } else if cut.wires.len() < MOST_GHOSTS {
                cut.wires.push(wire(seen, colour.faded(0.5)));
            }
        }
        cut
    }

    /// How many boxes it gives the rasteriser.
    pub fn boxes(&self) -> usize {
        self.solids.len() + self.wires.len()
    }

    /// Whether rays find its solids. They merge only what is about a pixel across.
    pub fn is_cast(&self) -> bool {
        self.cast.is_some()
    }

    /// Whether its rays meet so many overlapping boxes that they stop early.
    pub fn is_cut_short(&self) -> bool {
        self.cast.as_ref().is_some_and(|cast| cast.tree.is_crowded)
    }
}

/// The box, thick enough to show, with the corner that faces the eye first.
#[inline]
fn solid(&Seen { node, corners: [min, max], .. }: &Seen, colour: Colour, lens: &Lens) -> Shape {
    let thinnest = Vec3A::splat(THINNEST_PIXELS * lens.nearest_pixel([min, max]));
    let padding = (thinnest - (max - min)).max(Vec3A::ZERO) * 0.5;
    let (min, max) = (min - padding, max + padding);
    let view = match lens.camera().projection {
        Projection::Perspective => min + max,
        Projection::Orthographic => lens.forward(),
    };
    let min_is_near = view.cmpge(Vec3A::ZERO);
    Shape::new(
        [Vec3A::select(min_is_near, min, max), Vec3A::select(min_is_near, max, min)],
        colour,
        node,
    )
}

/// Puts the large solids first and front to back, and drops those that lie behind all the pixels
/// that `budget` boxes may fill. Returns how many it dropped.
fn limit_overdraw(solids: &mut Vec<Shape>, lens: &Lens, budget: usize) -> usize {
    let (forward, picture) = (lens.forward(), lens.size().element_product() as f32);
    let mut large = Vec::new();
    solids.retain(|solid| {
        let (near, far) = (Vec3A::from(solid.near), Vec3A::from(solid.far));
        let (extent, depth) = ((far - near).abs(), near.dot(forward));
        let silhouette = (extent.yzx() * extent.zxy()).dot(forward.abs());
        let pixels =
            (silhouette / lens.pixel_at(near.midpoint(far).dot(forward)).powi(2)).min(picture);
        if pixels > PIXELS_A_BOX {
            large.push((depth, pixels, *solid));
        }
        pixels <= PIXELS_A_BOX
    });
    large.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    // Twice over, since a hidden pixel fails the depth test before it is shaded.
    let mut left = 2.0 * budget as f32 * PIXELS_A_BOX;
    let fitting = large.iter().take_while(|(_, pixels, _)| {
        let had_room = left > 0.0;
        left -= pixels;
        had_room
    });
    let kept = fitting.count();
    solids.splice(..0, large[..kept].iter().map(|(.., solid)| *solid));
    large.len() - kept
}

fn enlarge_specks(solids: &mut [Shape], lens: &Lens) {
    if solids.len() > FEW_SOLIDS {
        return;
    }
    for solid in solids {
        let (centre, diagonal) = (solid.near.midpoint(solid.far), solid.far - solid.near);
        let side = SPECK_PIXELS * lens.pixel_at(centre.dot(lens.forward().into()));
        if diagonal.abs().max_element() < side {
            let half = diagonal.signum() * side * 0.5;
            (solid.near, solid.far) = (centre - half, centre + half);
        }
    }
}
