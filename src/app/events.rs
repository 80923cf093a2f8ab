//! What the window does by itself when work has finished.

use egui::Context;

use super::command::Action;
use super::model::{Event, Inspected};
use super::preferences::{ColourBy, Tab};
use super::side::{Side, SideNode};
use super::state::Notice;
use super::viewport::Transition;
use super::{Window, format};
use crate::case::Source;
use crate::tlas::NodeIndex;

impl Window {
    pub(super) fn take_in(&mut self, context: &Context, event: Event) {
        match event {
            Event::Opened(source) => self.reset_for_scene(source),
            Event::Rebuilt(side, old) => {
                let Some(new) = self.state.tree(side).cloned() else { return };
                // Why playback could not start is out of date with the tree that it was about.
                self.state.notice.take_if(|notice| matches!(notice, Notice::NoPlayback(_)));
                self.carry_over(side, old.as_deref(), &new);
                self.bring_errors_forward(context, side, old.as_deref(), &new);
            }
            Event::Shrunk { side, path, instances, is_kept } => {
                let instances = format::counted(instances, "instance", "instances");
                let place = if is_kept {
                    format!("It is kept as {}.", path.display())
                } else {
                    "Debug › Save fixture keeps it.".into()
                };
                self.state.model.open_shrunk(side, Source::File(path));
                self.respond(
                    context,
                    vec![Action::Inform(format!("Shrunk to {instances}. {place}"))],
                );
            }
            Event::Failed(message) => self.state.notice = Some(Notice::Error(message)),
        }
    }

    /// A new scene starts framed, with nothing left of the last one's selection.
    fn reset_for_scene(&mut self, source: Source) {
        self.leave_findings_colour();
        let state = &mut self.state;
        (state.selection, state.isolated, state.depths) = (None, None, None);
        (state.show, state.probe) = Default::default();
        if let Some(scene) = state.model.scene() {
            self.viewport.navigation.frame(scene.bounds, Transition::Cut);
        }
        if let Source::File(path) = source
            && !state.model.debug.is_temporary(&path)
        {
            state.preferences.remember(path);
        }
    }

    /// The selection and the isolated subtree outlast a rebuild.
    fn carry_over(&mut self, side: Side, old: Option<&Inspected>, new: &Inspected) {
        for kept in [&mut self.state.selection, &mut self.state.isolated] {
            if let Some(SideNode { node, .. }) = kept.filter(|kept| kept.side == side) {
                *kept = successor(node, old, new).map(|node| SideNode { side, node });
            }
        }
        if self.viewport.navigation.has_framed_empty_scene() {
            self.viewport.navigation.frame(new.drawable().extent(), Transition::Cut);
        }
    }

    /// A new error brings the findings forward. A stored failure or a caught race opens at its defect.
    fn bring_errors_forward(
        &mut self,
        context: &Context,
        side: Side,
        old: Option<&Inspected>,
        new: &Inspected,
    ) {
        let state = &mut self.state;
        let is_focus_sound = state.tree(state.focus).is_some_and(|tree| tree.passed());
        if state.model.player.has_failed() && !new.passed() && is_focus_sound {
            state.focus = side;
        }
        let (was_sound, tab) = (old.is_none_or(|old| old.passed()), &mut state.preferences.tab);
        let is_investigating = matches!(tab, Tab::Passes | Tab::Sweep | Tab::Rays | Tab::Motion);
        if !new.passed() && was_sound && !is_investigating {
            *tab = Tab::Findings;
        }
        if !was_sound && state.errors() == 0 {
            self.leave_findings_colour();
        }
        let is_caught = new.repeats.is_some_and(|repeats| repeats.failures > 0);
        let opens_fixture =
            old.is_none() && self.state.model.scene().is_some_and(|it| it.is_fixture());
        if (is_caught || opens_fixture && !new.passed())
            && let Some(defect) = new.findings.listed().iter().find(|it| it.node.is_some())
        {
            self.show_finding(context, side, defect);
        }
    }

    /// Showing a finding turns this colouring on, and it leaves a sound tree all grey.
    fn leave_findings_colour(&mut self) {
        let colour_by = &mut self.state.preferences.look.colour_by;
        if *colour_by == ColourBy::Findings {
            *colour_by = ColourBy::default();
        }
    }
}

/// A leaf follows its first instance, and an internal node keeps its name.
fn successor(node: NodeIndex, old: Option<&Inspected>, new: &Inspected) -> Option<NodeIndex> {
    let Some(old) = old.filter(|old| old.survey.is_reached(node)) else {
        // Only in our own format is the index the name.
        return new.survey.bvh().as_tlas().and(new.named(node.0.into()));
    };
    let namesake = new.named(old.survey.name(node));
    let Some(&payload) = old.survey.payloads(node).first() else { return namesake };
    // After a spatial split several leaves hold the instance.
    let holders = || new.survey.leaves_holding(payload);
    holders().find(|&leaf| Some(leaf) == namesake).or(holders().next())
}
