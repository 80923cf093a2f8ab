//! The boxes that one frame draws of a tree.

use glam::Vec3A;

use super::camera::Projection;
use super::sight::Sightline;
use super::walk::{Seen, Walk};
use super::{Colour, Filter, Lens, Shape, Tree, fill};
use crate::tlas::NodeIndex;

/// A solid is drawn at least this many pixels thick, so that points and slivers show.
const THINNEST_PIXELS: f32 = 1.4;
/// A solid that is in the way is drawn as wire, until there are this many wires.
const MOST_GHOSTS: usize = 100;

/// What a frame draws of one tree.
#[derive(Debug, Default)]
pub struct Cut {
    pub(super) solids: Vec<Shape>,
    pub(super) wires: Vec<Shape>,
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
        let found = Walk::run(tree, filter, lens, budget);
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
        let middles: Vec<_> = solids
            .iter()
            .map(|seen| tree.survey.leaf_range(seen.node))
            .map(|range| range.start.midpoint(range.end))
            .collect();
        let typical: Vec<_> = solids
            .iter()
            .zip(middles)
            .map(|(seen, middle)| *tree.survey.leaves().get(middle).unwrap_or(&seen.node))
            .collect();
        let colours: Vec<_> = typical.into_iter().map(colour).collect();

        let sightline = filter.uncovered.and_then(|node| Sightline::to(node, tree, lens));
        cut.solids.reserve(solids.len());
        for (seen, colour) in solids.iter().zip(colours) {
            // From inside, a solid would hide everything else.
            let around_eye =
                seen.corners[0].max_element() < 0.0 && seen.corners[1].min_element() > 0.0;
            if !(around_eye
                || sightline
                    .as_ref()
                    .is_some_and(|line| line.is_blocked_by(seen.node, seen.corners)))
            {
                cut.solids.push(solid(seen, colour, lens));
            } else if cut.wires.len() < MOST_GHOSTS {
                cut.wires.push(wire(seen, colour.faded(0.5)));
            }
        }
        cut.buried = fill::limit_overdraw(&mut cut.solids, lens, budget);
        fill::enlarge_specks(&mut cut.solids, lens);
        cut
    }

    /// How many boxes it holds.
    pub fn boxes(&self) -> usize {
        self.solids.len() + self.wires.len()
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
