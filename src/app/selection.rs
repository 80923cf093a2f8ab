//! Moves the selection, and takes the camera to it.

use egui::Context;

use super::Window;
use super::command::Action;
use super::preferences::ColourBy;
use super::probe::Probe;
use super::side::{Side, SideNode};
use super::viewport::Transition;
use crate::oracle::{Finding, Severity, Survey};
use crate::tlas::{Aabb, NodeIndex};

/// A selected node fills about one part in this many of the picture, so its neighbours show too.
const SURROUNDINGS: f64 = 1.7;

impl Window {
    /// The selection goes along, if the other tree has its partner.
    pub(super) fn focus_on(&mut self, side: Side) {
        let state = &mut self.state;
        state.focus = side;
        state.selection =
            state.selected_on(side).map(|node| SideNode { side, node }).or(state.selection);
    }

    /// Moves the selection along a link, or starts it at the root.
    pub(super) fn step(&mut self, link: fn(&Survey, NodeIndex) -> Option<NodeIndex>) {
        let state = &mut self.state;
        let (side, node) = match state.selected() {
            Some((tree, SideNode { side, node })) => (side, link(&tree.survey, node)),
            None => (state.focus, state.tree(state.focus).and_then(|tree| tree.survey.root())),
        };
        if let Some(node) = node {
            (state.selection, state.focus) = (Some(SideNode { side, node }), side);
        }
    }

    pub(super) fn frame_all(&mut self) {
        let state = &self.state;
        let isolated = state.isolated.and_then(|SideNode { side, node }| {
            let tree = state.tree(side).filter(|tree| tree.survey.is_reached(node))?;
            Some(*tree.drawable().bounds(node))
        });
        let in_focus = state.tree(state.focus).map(|tree| tree.drawable().extent());
        let scene = state.model.scene().map(|scene| scene.bounds);
        if let Some(bounds) = isolated.or(in_focus).filter(Aabb::is_valid).or(scene) {
            self.viewport.navigation.frame(bounds, Transition::Fly);
        }
    }

    pub(super) fn frame_selection(&mut self) {
        if let Some((tree, SideNode { node, .. })) = self.state.selected() {
            let (near, all) =
                (surroundings(tree.drawable().bounds(node)), tree.drawable().extent());
            let view = if near.area() < all.area() { near } else { all };
            self.viewport.navigation.frame(view, Transition::Fly);
        }
    }

    /// Flies to a finding's node, or else to its instance, which may be in no leaf at all.
    /// Its ray, if it has one, goes to the inspector.
    pub(super) fn show_finding(&mut self, context: &Context, side: Side, finding: &Finding) {
        let Some(tree) = self.state.tree(side).cloned() else { return };
        if finding.severity == Severity::Error && finding.node.is_some() {
            self.state.preferences.look.colour_by = ColourBy::Findings;
        }
        let instance = finding.row.and_then(|row| tree.instances().boxes().get(row.get()));
        self.state.probe = finding.ray.map(|ray| Probe::new(ray, instance.copied()));
        self.state.focus = side;
        if let Some(node) = tree.place_of(finding) {
            self.apply(context, Action::Reveal(SideNode { side, node }));
        } else if let Some(bounds) = instance {
            self.viewport.navigation.frame(surroundings(bounds), Transition::Fly);
        }
    }
}

fn surroundings(bounds: &Aabb) -> Aabb {
    let reach = bounds.extent() * 0.5 * SURROUNDINGS;
    let larger = Aabb::rounded_outwards(bounds.centre() - reach, bounds.centre() + reach);
    if larger.is_valid() { larger } else { *bounds }
}
