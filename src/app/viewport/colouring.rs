//! The colour of each node, and the legend that explains it.

use std::sync::Arc;

use egui::{Rect, Ui};

use super::legend::{corner, keys, ramp};
use crate::app::format;
use crate::app::model::{Inspected, Topology};
use crate::app::preferences::{Arrangement, ColourBy};
use crate::app::side::{Side, SideNode};
use crate::app::state::State;
use crate::app::theme::{Palette, to_egui, to_viz};
use crate::oracle::Relation;
use crate::run::Same;
use crate::tlas::{Aabb, NodeIndex};
use crate::viz::{Colour, ColourMap, Focus, Highlight};

/// Everything that one side's colours depend on. It leaves out the selection, so that selecting
/// uploads no colours.
#[derive(Clone, PartialEq)]
pub struct Colouring {
    pub side: Side,
    tree: Same<Inspected>,
    palette: &'static Palette,
    colour_by: Option<ColourBy>,
    span: f32,
    comparison: Option<Same<Topology>>,
}

/// `None` in an overlay, which colours by side.
fn colour_by(state: &State) -> Option<ColourBy> {
    let look = &state.preferences.look;
    (look.arrangement != Arrangement::Overlay).then_some(look.colour_by)
}

/// The range of values that the colour map spans. It covers both sides, so that equal colours mean
/// equal values.
fn span(state: &State) -> f32 {
    match colour_by(state) {
        Some(ColourBy::Depth) => state.deepest() as f32,
        // In powers of ten, from 1% of an even share to 1.
        Some(ColourBy::SahShare) => {
            let nodes =
                state.trees().map(|(_, tree)| tree.survey.order().len()).fold(1, usize::max);
            (nodes as f32 * 100.0).log10().round()
        }
        _ => 1.0,
    }
}

impl Colouring {
    pub fn new(state: &State, side: Side, palette: &'static Palette) -> Option<Self> {
        let (tree, colour_by) = (state.tree(side)?, colour_by(state));
        let comparison =
            state.model.current_comparison().filter(|_| colour_by == Some(ColourBy::Difference));
        Some(Self {
            side,
            tree: Same(tree.clone()),
            palette,
            colour_by,
            span: span(state),
            comparison: comparison.cloned().map(Same),
        })
    }

    pub fn tree(&self) -> &Inspected {
        &self.tree.0
    }

    #[inline]
    pub fn of(&self, node: NodeIndex) -> Colour {
        self.try_of(node).unwrap_or_else(|| to_viz(self.palette.neutral))
    }

    #[inline]
    fn try_of(&self, node: NodeIndex) -> Option<Colour> {
        let (tree, palette) = (self.tree(), self.palette);
        let Some(colour_by) = self.colour_by else {
            return (!tree.survey.is_leaf(node)).then(|| to_viz(palette.side(self.side)));
        };
        Some(match colour_by {
            ColourBy::Depth => ColourMap::VIRIDIS.at(tree.survey.depth(node)? as f32 / self.span),
            ColourBy::MortonOrder => {
                let leaves = tree.survey.leaf_range(node);
                let rank = tree.morton_ranks.get(leaves.start.midpoint(leaves.end))?;
                let colour =
                    ColourMap::VIRIDIS.at((*rank as f32 + 0.5) / tree.morton_ranks.len() as f32);
                // A wire has the colour of the leaves inside it, and has to stand out from them.
                let contrast = if leaves.len() > 1 { 0.45 } else { 0.0 };
                to_viz(to_egui(colour).lerp_to_gamma(palette.text, contrast))
            }
            ColourBy::SahShare => {
                ColourMap::PLASMA.at(1.0 + (tree.sah_share(node)? as f32).log10() / self.span)
            }
            ColourBy::SiblingOverlap => ColourMap::PLASMA.at(tree.sibling_overlap(node)? as f32),
            ColourBy::Difference => {
                let result =
                    self.comparison.as_ref()?.0.result(SideNode { side: self.side, node })?;
                to_viz(palette.relation(result.relation))
            }
            ColourBy::Findings => to_viz(tree.is_flagged(node).then_some(palette.error)?),
        })
    }
}

/// Dims all but a selection of several instances. Otherwise dims everything while the Morton curve
/// shows.
pub fn highlight(state: &State, side: Side, palette: &Palette) -> Option<Highlight> {
    let curve = state.preferences.look.morton_curve;
    let has_several =
        |(tree, it): (&Arc<Inspected>, SideNode)| tree.survey.instance_count(it.node) > 1;
    let selected =
        state.selection_focus(side).filter(|_| state.selected().is_some_and(has_several));
    let focus = selected.or(curve.then_some(Focus::Region(Aabb::EMPTY)))?;
    Some(Highlight { focus, shade: to_viz(palette.neutral.lerp_to_gamma(palette.canvas, 0.5)) })
}

/// Draws the legend in the bottom right corner of `area`.
pub fn legend(ui: &mut Ui, state: &State, area: Rect) {
    let palette = Palette::of(ui);
    corner(ui, area, |ui| {
        let (viridis, plasma) = (ColourMap::VIRIDIS, ColourMap::PLASMA);
        let Some(colour_by) = colour_by(state) else {
            return keys(
                ui,
                Side::BOTH.map(|side| (palette.side(side), format!("{side}'s nodes"))),
            );
        };
        match colour_by {
            ColourBy::Depth => ramp(ui, viridis, "depth 0", &span(state).to_string()),
            ColourBy::MortonOrder => ramp(ui, viridis, "Morton order: first", "last"),
            ColourBy::SahShare => {
                ramp(ui, plasma, &format!("SAH share 1e−{}", span(state)), "1");
            }
            ColourBy::SiblingOverlap => ramp(ui, plasma, "overlap 0%", "100%"),
            ColourBy::Difference => {
                let relations =
                    [Relation::Same, Relation::Resized, Relation::Reshaped, Relation::Unmatched];
                keys(
                    ui,
                    relations.map(|relation| {
                        (palette.relation(relation), format::relation(relation).into())
                    }),
                );
            }
            ColourBy::Findings => {
                keys(
                    ui,
                    [(palette.neutral, "sound".into()), (palette.error, "has an error".into())],
                );
            }
        }
    });
}
