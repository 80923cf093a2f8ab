//! What each action and command does.

use egui::{Context, Id, Theme, ViewportCommand};

use super::Window;
use super::command::{Action, Command, Dialog, Purpose};
use super::model::SideRequest;
use super::panes::GO_TO_FIELD;
use super::preferences::{Arrangement, Tab};
use super::probe::Probe;
use super::side::Side;
use super::state::Notice;
use crate::case::{Builder, Settings, edge_counts};
use crate::hunt::playback::{Judging, Playback};
use crate::oracle::Survey;
use crate::tlas::Query;
use crate::viz::{Projection, Show, UpAxis};

impl Window {
    pub(super) fn apply(&mut self, context: &Context, action: Action) {
        let state = &mut self.state;
        match action {
            Action::Run(command) if state.allows(command) => self.run(context, command),
            Action::Run(Command::Play | Command::NextFrame) => {
                state.notice = state.model.why_no_playback().map(Notice::NoPlayback);
            }
            Action::Run(_) => {}
            Action::Open(source) => {
                state.notice = None;
                state.model.open(source);
            }
            Action::Read(reading) => {
                (state.notice, state.dialog) = (None, None);
                state.model.read_with(*reading);
            }
            Action::StartImport(side, nodes) => {
                state.model.start_import(side, nodes);
                state.dialog = Some(Dialog::ImportTree);
            }
            Action::EditImport(import) => state.model.request.import = Some(*import),
            Action::FillImport(field, path) => {
                state
                    .model
                    .request
                    .import
                    .iter_mut()
                    .for_each(|it| it.fill(field.clone(), path.clone()));
            }
            Action::Import => {
                let refusal = state.model.import().err();
                (state.notice, state.dialog) =
                    (refusal.map(|it| Notice::Error(format!("{it:#}"))), None);
            }
            Action::Count(count) => state.model.set_count(count),
            Action::Configure(side, request) => state.model.request.configure(side, request),
            Action::Rebuild(side) => state.model.rebuild(side),
            Action::Browse(purpose) => self.files.browse(context, purpose, state),
            Action::Select(node) => (state.selection, state.focus) = (Some(node), node.side),
            Action::Reveal(node) => {
                self.apply(context, Action::Select(node));
                self.apply(context, Command::FrameSelection.into());
            }
            Action::ShowFinding(side, finding) => self.show_finding(context, side, &finding),
            Action::Show(show) => state.show = show,
            Action::Depths(depths) => state.depths = Some(depths),
            Action::ToggleDepth(depth) => {
                let only = (Show::Range, Some([depth; 2]));
                let is_shown = (state.show, state.depths) == only;
                (state.show, state.depths) = if is_shown { Default::default() } else { only };
            }
            Action::CheckPrimitive(primitive) => state.model.debug.primitive = primitive,
            Action::RaceBuilds(builds) => state.race_builds = builds,
            Action::ColourBy(colour_by) => state.preferences.look.colour_by = colour_by,
            Action::Histogram(histogram) => state.preferences.histogram = histogram,
            Action::Mode(mode) => state.preferences.look.mode = mode,
            Action::Inspect(side, ray) => {
                (state.probe, state.focus) = (Some(Probe::new(ray, None)), side);
                state.selection = None;
                self.apply(context, Action::OpenTab(Tab::Rays));
            }
            Action::GoToStep(step) => state.probe.iter_mut().for_each(|probe| probe.step = step),
            Action::GateRays(rays) => state.model.ray_checks.gate_rays = rays,
            Action::StackSize(entries) => state.model.request.criteria.stack = Some(entries),
            Action::PlayTo(frame) => {
                state.model.play_to(frame);
                state.preferences.tab = Tab::Motion;
            }
            Action::MotionSeed(seed) => state.model.player.set_seed(seed),
            Action::OpenTab(tab) => {
                (state.preferences.tab, state.preferences.hide_panes) = (tab, false);
            }
            Action::OpenDialog(dialog) => state.dialog = Some(dialog),
            Action::Remember(file) => state.preferences.remember(file),
            Action::Inform(text) => state.notice = Some(Notice::Information(text)),
            Action::Fail(text) => state.notice = Some(Notice::Error(text)),
            Action::Dismiss => (state.notice, state.dialog) = (None, None),
        }
    }

    fn run(&mut self, context: &Context, command: Command) {
        let (state, navigation) = (&mut self.state, &mut self.viewport.navigation);
        let was_on = state.is_on(command) == Some(true);
        let (count, most) = state.model.count().unwrap_or_default();
        let look = &mut state.preferences.look;
        match command {
            Command::Open => self.files.browse(context, Purpose::Source, state),
            Command::SaveInstances => self.files.browse(context, Purpose::SaveInstances, state),
            Command::SaveTree => self.files.browse(context, Purpose::SaveTree, state),
            Command::Screenshot => self.files.browse(context, Purpose::Screenshot, state),
            Command::Reload => {
                state.notice = None;
                state.model.reload();
            }
            Command::ImportTree => self.apply(context, Action::StartImport(Side::A, None)),
            Command::ImportOptions => state.dialog = Some(Dialog::ImportOptions),
            Command::Shortcuts => state.dialog = Some(Dialog::Shortcuts),
            Command::Quit => context.send_viewport_cmd(ViewportCommand::Close),
            Command::Cancel => state.model.cancel(),

            Command::SaveFixture => self.files.browse(context, Purpose::SaveFixture, state),
            Command::SaveExpected => self.files.browse(context, Purpose::SaveExpected, state),
            Command::ExportShaders => {
                self.files.browse(context, Purpose::ExportShaders(state.focus), state)
            }
            Command::UnboundedLoops => {
                if let Some(settings) = state.settings_in_focus().cloned() {
                    let request =
                        SideRequest::Build(Settings { unbounded_loops: !was_on, ..settings });
                    state.model.request.configure(state.focus, request);
                }
            }
            Command::HuntRace => state.model.hunt_race(state.focus, state.race_builds),
            Command::Sweep | Command::Shrink => {
                let Some(tree) = state.tree(state.focus).cloned() else { return };
                if command == Command::Shrink {
                    return state.model.debug.start_shrink(state.focus, tree);
                }
                state.model.debug.start_sweep(state.focus, &tree);
                self.apply(context, Action::OpenTab(Tab::Sweep));
            }

            Command::ShowA | Command::ShowB => {
                look.arrangement = Arrangement::Single;
                self.focus_on(if command == Command::ShowA { Side::A } else { Side::B });
            }
            Command::Split => look.arrangement = Arrangement::Split,
            Command::Overlay => look.arrangement = Arrangement::Overlay,
            Command::Flip => {
                if look.arrangement == Arrangement::Split {
                    look.arrangement = Arrangement::Single;
                }
                self.focus_on(self.state.focus.other());
            }
            Command::NextColouring => look.colour_by = following(look.colour_by),
            Command::NextHistogram => {
                state.preferences.histogram = following(state.preferences.histogram);
            }
            Command::LeavesOnly => state.show = if was_on { Show::Tree } else { Show::Leaves },
            Command::Isolate => state.isolated = state.selection.filter(|_| !was_on),
            Command::MortonCurve => look.morton_curve = !was_on,
            Command::Grid => look.hide_grid = was_on,
            Command::HexBounds => state.preferences.hex_bounds = !was_on,
            Command::DifferencesOnly => state.preferences.differences_only = !was_on,
            Command::AgainstOracle => {
                let builder = if was_on { Builder::LEGACY } else { Builder::ORACLE };
                state.model.request.configure(Side::B, builder.into());
            }
            Command::Panes => state.preferences.hide_panes = was_on,
            Command::LightTheme => context.set_theme(Theme::from_dark_mode(was_on)),

            Command::NextMode => look.mode = following(look.mode),
            Command::Gate => {
                state.model.ray_checks.gate_is_on = !was_on;
                self.apply(context, Action::OpenTab(Tab::Rays));
            }
            Command::PreviousStep | Command::NextStep => {
                let offset = if command == Command::NextStep { 1 } else { -1 };
                if let Some(step) = state.step_of_walk(offset) {
                    self.apply(context, Action::GoToStep(step));
                    self.apply(context, Action::OpenTab(Tab::Rays));
                }
            }
            Command::StepAside => navigation.step_aside(),
            Command::AnyHit => {
                let query = if was_on { Query::Nearest } else { Query::Any };
                state.probe.iter_mut().for_each(|probe| probe.set_query(query));
            }
            Command::Play if was_on => state.model.player.pause(),
            Command::Play => self.apply(context, Action::PlayTo(Playback::ENDLESS)),
            Command::NextFrame => {
                let frame = state.model.player.next_frame();
                self.apply(context, Action::PlayTo(frame));
            }
            Command::Rewind => state.model.player.rewind(),
            Command::JudgeEveryFrame => {
                state.model.player.judging =
                    if was_on { Judging::AsTimeAllows } else { Judging::EveryFrame };
            }

            Command::FrameAll => self.frame_all(),
            Command::FrameSelection => self.frame_selection(),
            Command::ViewX => navigation.look_along(0),
            Command::ViewY => navigation.look_along(1),
            Command::ViewZ => navigation.look_along(2),
            Command::Orthographic => {
                look.projection =
                    if was_on { Projection::Perspective } else { Projection::Orthographic };
            }
            Command::ZUp => look.up = if was_on { UpAxis::Y } else { UpAxis::Z },

            Command::NextCount => state.model.set_count(count + 1),
            Command::PreviousCount => state.model.set_count(count - 1),
            Command::NextEdge => {
                let next = edge_counts(most).into_iter().find(|&edge| edge > count);
                state.model.set_count(next.unwrap_or(most));
            }
            Command::PreviousEdge => {
                state.model.set_count(edge_counts(count - 1).last().copied().unwrap_or_default());
            }
            Command::Parent => self.step(Survey::parent),
            Command::Child => self.step(|tree, node| tree.children(node).next()),
            Command::PreviousSibling => self.step(|tree, node| {
                tree.children(tree.parent(node)?).take_while(|&child| child != node).last()
            }),
            Command::NextSibling => self.step(|tree, node| {
                tree.children(tree.parent(node)?).skip_while(|&child| child != node).nth(1)
            }),
            Command::GoTo => {
                state.preferences.hide_panes = false;
                context.memory_mut(|memory| memory.request_focus(Id::unique(GO_TO_FIELD)));
            }
            Command::Deselect => (state.selection, state.probe) = (None, None),
            Command::NextDifference | Command::PreviousDifference => {
                let Some(both) = state.model.current_comparison() else { return };
                let row = match command {
                    Command::NextDifference => both.difference_after(state.selection),
                    _ => both.difference_before(state.selection),
                };
                if let Some(node) = row.map(|row| both.preferring(row, state.focus)) {
                    self.apply(context, Action::Reveal(node));
                }
            }
        }
    }
}

/// The next of all its choices, or the first after the last.
fn following<T: clap::ValueEnum + PartialEq>(current: T) -> T {
    let mut rest = T::value_variants().iter().cycle().skip_while(|choice| **choice != current);
    rest.nth(1).cloned().unwrap_or(current)
}
