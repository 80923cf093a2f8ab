//! All that panes read: the results, the one selection, and how things are shown.

use std::sync::Arc;

use super::command::{Command, Dialog};
use super::model::{Inspected, Model};
use super::preferences::{Arrangement, Preferences, Tab};
use super::probe::Probe;
use super::side::{Side, SideNode};
use crate::case::{Builder, Settings};
use crate::hunt::playback::Judging;
use crate::oracle::{Kind, Severity};
use crate::tlas::{NodeIndex, Query};
use crate::viz::{Filter, Focus, Projection, Show, UpAxis};

/// A line that stays at the top of the window until it is dismissed or overtaken.
pub enum Notice {
    Information(String),
    Error(String),
    /// Why playback did not start. It goes with the next tree.
    NoPlayback(String),
}

pub struct State {
    pub model: Model,
    pub preferences: Preferences,
    pub dark: bool,
    /// The side that the outline, the cost pane and a single picture show.
    pub focus: Side,
    pub selection: Option<SideNode>,
    pub isolated: Option<SideNode>,
    pub probe: Option<Probe>,
    pub show: Show,
    /// `None` leaves the range to [`Filter::readable`].
    pub depths: Option<[u32; 2]>,
    /// How many builds a race hunt makes.
    pub race_builds: u32,
    pub notice: Option<Notice>,
    pub dialog: Option<Dialog>,
}

impl State {
    pub fn new(model: Model, preferences: Preferences) -> Self {
        Self {
            model,
            preferences,
            dark: true,
            focus: Side::A,
            selection: None,
            isolated: None,
            probe: None,
            show: Show::default(),
            depths: None,
            race_builds: 1000,
            notice: None,
            dialog: None,
        }
    }

    pub fn tree(&self, side: Side) -> Option<&Arc<Inspected>> {
        self.model.tree(side)
    }

    /// Of the sides in one picture, the one whose marks it shows.
    pub fn foremost(&self, sides: &[Side]) -> Side {
        if sides.contains(&self.focus) { self.focus } else { self.focus.other() }
    }

    /// The sides that have a tree.
    pub fn trees(&self) -> impl Iterator<Item = (Side, &Arc<Inspected>)> {
        Side::BOTH.into_iter().filter_map(|side| Some((side, self.tree(side)?)))
    }

    /// The greatest depth in either tree.
    pub fn deepest(&self) -> u32 {
        self.trees().map(|(_, tree)| tree.metrics.max_depth()).fold(0, u32::max)
    }

    /// The errors in the trees that are current. What is wrong with their shared source counts once.
    pub fn errors(&self) -> usize {
        let trees = Side::BOTH.map(|side| self.model.judged(side));
        let all: usize =
            trees.iter().flatten().map(|tree| tree.findings.count(Severity::Error)).sum();
        let twice = |kind| {
            let [a, b] = trees.map(|tree| tree?.findings.counts().get(&kind).copied());
            a.min(b).unwrap_or_default()
        };
        all + self.model.ray_checks.findings().len()
            - twice(Kind::InvalidInstance)
            - twice(Kind::DamagedSource)
    }

    /// What the verdict does not cover, a line for each side and one for the gate.
    pub fn not_checked(&self) -> Vec<String> {
        let of_side = |side: Side| {
            (
                side.to_string(),
                self.model.judged(side).map(|it| it.not_checked()).unwrap_or_default(),
            )
        };
        let gate = ("the gate".into(), self.model.ray_checks.not_checked());
        let gaps =
            Side::BOTH.map(of_side).into_iter().chain([gate]).filter(|(_, gaps)| !gaps.is_empty());
        gaps.map(|(place, gaps)| format!("Not checked in {place}: {}", gaps.join("; "))).collect()
    }

    /// The selection and its tree.
    pub fn selected(&self) -> Option<(&Arc<Inspected>, SideNode)> {
        let selection = self.selection?;
        let tree =
            self.tree(selection.side).filter(|tree| tree.survey.is_reached(selection.node))?;
        Some((tree, selection))
    }

    /// The selected node if it is on this side, and otherwise its partner there.
    pub fn selected_on(&self, side: Side) -> Option<NodeIndex> {
        self.on_side(self.selection?, side)
    }

    pub fn on_side(&self, node: SideNode, side: Side) -> Option<NodeIndex> {
        if node.side == side {
            return self.tree(side)?.survey.is_reached(node.node).then_some(node.node);
        }
        self.model.current_comparison()?.on_side(node, side)
    }

    /// What the viewport draws of a side. Both sides get the same depths, so that they compare.
    pub fn filter(&self, side: Side) -> Filter {
        let filled = self.trees().filter(|(_, tree)| tree.survey.root().is_some());
        let readable = filled.map(|(_, tree)| Filter::readable(&tree.metrics).depths);
        let mut depths = readable.min().unwrap_or_default();
        if let Some(SideNode { side, node }) = self.isolated
            && let Some(depth) = self.tree(side).and_then(|tree| tree.survey.depth(node))
        {
            depths[1] += depth;
        }
        Filter {
            isolated: self.isolated.and_then(|node| self.on_side(node, side)),
            focus: self.selection_focus(side),
            depths: self.depths.unwrap_or(depths),
            show: self.show,
        }
    }

    /// The selection as a side shows it: its own node, or else the place of the other tree's.
    pub fn selection_focus(&self, side: Side) -> Option<Focus> {
        let (tree, SideNode { node, .. }) = self.selected()?;
        let place = Focus::Region(*tree.drawable().bounds(node));
        Some(self.selected_on(side).map_or(place, Focus::Subtree))
    }

    /// Whether the ray inspector is on show, and so a click in the viewport casts a ray.
    pub fn shows_walk(&self) -> bool {
        self.preferences.tab == Tab::Rays && !self.preferences.hide_panes
    }

    /// The step of the inspected walk that lies this many from the current one.
    pub fn step_of_walk(&self, offset: isize) -> Option<usize> {
        self.probe.as_ref()?.neighbour(self.focus, offset)
    }

    pub fn settings_in_focus(&self) -> Option<&Settings> {
        self.model.request.side(self.focus).settings()
    }

    /// Whether a command would do anything now.
    pub fn allows(&self, command: Command) -> bool {
        let in_focus = self.tree(self.focus);
        let built_here = self.model.judged(self.focus).filter(|tree| tree.case.builder().is_some());
        match command {
            Command::SaveFixture => in_focus.is_some(),
            Command::Sweep | Command::HuntRace => built_here.is_some(),
            Command::Shrink => built_here.is_some_and(|tree| !tree.passed()),
            Command::UnboundedLoops => {
                self.settings_in_focus().is_some_and(|settings| settings.shaders.is_some())
            }
            Command::SaveInstances | Command::SaveExpected => self.model.scene().is_some(),
            Command::SaveTree | Command::GoTo | Command::Child => in_focus.is_some(),
            Command::Isolate => self.isolated.is_some() || self.selected().is_some(),
            Command::FrameSelection => self.selected().is_some(),
            Command::Deselect => self.selected().is_some() || self.probe.is_some(),
            Command::PreviousStep => self.step_of_walk(-1).is_some(),
            Command::NextStep => self.step_of_walk(1).is_some(),
            Command::StepAside | Command::AnyHit => self.probe.is_some(),
            Command::Play | Command::NextFrame => {
                self.model.player.is_playing()
                    || self.model.why_no_playback().is_none() && !self.model.player.has_failed()
            }
            Command::Rewind => self.model.player.is_started(),
            Command::Parent | Command::PreviousSibling | Command::NextSibling => {
                self.selected().is_some()
            }
            Command::NextCount | Command::NextEdge => {
                self.model.count().is_some_and(|(n, most)| n < most)
            }
            Command::PreviousCount | Command::PreviousEdge => {
                self.model.count().is_some_and(|(n, _)| n > 0)
            }
            Command::NextDifference | Command::PreviousDifference => {
                self.model.current_comparison().is_some_and(|both| !both.differences.is_empty())
            }
            Command::Cancel => self.model.is_busy(),
            _ => true,
        }
    }

    /// For a command that is a switch, whether it is on.
    pub fn is_on(&self, command: Command) -> Option<bool> {
        let (preferences, look) = (&self.preferences, &self.preferences.look);
        Some(match command {
            Command::ShowA => look.arrangement == Arrangement::Single && self.focus == Side::A,
            Command::ShowB => look.arrangement == Arrangement::Single && self.focus == Side::B,
            Command::Split => look.arrangement == Arrangement::Split,
            Command::Overlay => look.arrangement == Arrangement::Overlay,
            Command::LeavesOnly => self.show == Show::Leaves,
            Command::Isolate => self.isolated.is_some(),
            Command::MortonCurve => look.morton_curve,
            Command::Grid => !look.hide_grid,
            Command::HexBounds => preferences.hex_bounds,
            Command::DifferencesOnly => preferences.differences_only,
            Command::AgainstOracle => *self.model.request.side(Side::B) == Builder::ORACLE.into(),
            Command::Panes => !preferences.hide_panes,
            Command::LightTheme => !self.dark,
            Command::Orthographic => look.projection == Projection::Orthographic,
            Command::UnboundedLoops => {
                self.settings_in_focus().is_some_and(|settings| settings.unbounded_loops)
            }
            Command::Gate => self.model.ray_checks.gate_is_on,
            Command::AnyHit => self.probe.as_ref().is_some_and(|it| it.query() == Query::Any),
            Command::Play => self.model.player.is_playing(),
            Command::JudgeEveryFrame => self.model.player.judging == Judging::EveryFrame,
            Command::ZUp => look.up == UpAxis::Z,
            _ => return None,
        })
    }
}
