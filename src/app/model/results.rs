//! Keeps the results in step with the request.
//!
//! Each result is a [`Task`] whose key is everything that it depends on, so changing the request is
//! all that it takes to redo what is stale. Each side has a thread and a device of its own, so the
//! GPU's tree never waits for the legacy one, and neither waits for a measurement.

use std::path::PathBuf;
use std::sync::Arc;

use super::debug_tasks::DebugTasks;
use super::player::Player;
use super::ray_checks::RayChecks;
use super::request::{Launch, Request};
use super::scene::{Scene, SceneKey};
use super::{
    ImportField, ImportPreview, Inspected, Scaling, SideRequest, SweepRun, Topology, TreeImport,
    repainter,
};
use crate::app::side::Side;
use crate::case::{Builder, Source, SourceOptions};
use crate::gpu::Gpu;
use crate::run::{Adapter, Runner, Same, Task, Timing, WorkerThread};
use crate::scene::MAX_INSTANCES;

/// The scene, the request, the side's revision and the stack size.
type TreeKey = (Same<Scene>, SideRequest, u32, Option<u32>);

/// One side's results.
pub(super) struct SideWork {
    pub thread: WorkerThread<Runner>,
    /// Counts the reasons to build again, such as saves in its shader folder.
    pub revision: u32,
    /// The builds of a race hunt that is yet to start.
    pub hunt: Option<u32>,
    pub tree: Task<TreeKey, Arc<Inspected>>,
    pub timing: Task<Same<Inspected>, Timing>,
}

pub struct Model {
    pub request: Request,
    pub debug: DebugTasks,
    pub player: Player,
    pub ray_checks: RayChecks,
    pub(super) loading_thread: WorkerThread<()>,
    pub(super) comparing_thread: WorkerThread<()>,
    pub(super) measuring_thread: WorkerThread<Runner>,
    pub(super) adapter: Task<(), Adapter>,
    pub(super) scene: Task<SceneKey, Arc<Scene>>,
    pub(super) import_preview: Task<TreeImport, ImportPreview>,
    pub(super) sides: [SideWork; 2],
    pub(super) comparison: Task<[Same<Inspected>; 2], Arc<Topology>>,
    pub(super) scaling: Task<(SceneKey, [Option<Builder>; 2]), Scaling>,
}

impl Model {
    /// `drawing` is the window's own device.
    pub fn new(context: &egui::Context, launch: &Launch, drawing: Gpu) -> Self {
        let waker = &repainter(context);
        let runner_thread = || {
            let options = launch.device.clone();
            WorkerThread::spawn(waker, || Runner::new(options))
        };
        let side = |_| SideWork {
            thread: runner_thread(),
            revision: 0,
            hunt: None,
            tree: Task::default(),
            timing: Task::default(),
        };
        Self {
            request: launch.into(),
            debug: DebugTasks::new(runner_thread(), launch.shrunk_folder.clone()),
            player: Player::new(waker, drawing, launch.device.clone()),
            ray_checks: RayChecks::new(waker, launch.options.criteria.rays),
            loading_thread: WorkerThread::spawn(waker, || ()),
            comparing_thread: WorkerThread::spawn(waker, || ()),
            measuring_thread: runner_thread(),
            adapter: Task::default(),
            scene: Task::default(),
            import_preview: Task::default(),
            sides: Side::BOTH.map(side),
            comparison: Task::default(),
            scaling: Task::default(),
        }
    }

    pub fn scene(&self) -> Option<&Arc<Scene>> {
        self.scene.value()
    }

    /// The side's tree: of the frame that was judged last, while the scene is in motion.
    pub fn tree(&self, side: Side) -> Option<&Arc<Inspected>> {
        self.player.tree(side).or(self.sides[side].tree.value())
    }

    /// The latest comparison, which may for a moment be of the trees before these.
    pub fn comparison(&self) -> Option<&Arc<Topology>> {
        self.comparison.value()
    }

    /// The comparison of just the trees that [`Model::tree`] gives.
    pub fn current_comparison(&self) -> Option<&Arc<Topology>> {
        let is_shown = |side, tree| self.tree(side).is_some_and(|shown| Arc::ptr_eq(shown, tree));
        self.comparison()
            .filter(|both| Side::BOTH.into_iter().all(|side| is_shown(side, &both.trees[side])))
    }

    pub fn timing(&self, side: Side) -> Option<&Timing> {
        self.sides[side].timing.value().filter(|_| !self.player.is_playing())
    }

    pub fn scaling(&self) -> Option<&Scaling> {
        self.scaling.value()
    }

    /// Whether a side's tree is being replaced, and so is not the one that was asked for.
    pub fn is_building(&self, side: Side) -> bool {
        self.scene.is_busy() || self.sides[side].tree.is_busy()
    }

    /// The side's tree, if it is the one that was asked for. A verdict speaks of no other.
    pub fn judged(&self, side: Side) -> Option<&Arc<Inspected>> {
        self.tree(side).filter(|_| !self.is_building(side) && self.problem(side).is_none())
    }

    /// Whether both trees are current and of the same instances, so that their costs compare.
    pub fn sides_compare(&self) -> bool {
        let [Some(a), Some(b)] = Side::BOTH.map(|side| self.judged(side)) else { return false };
        Arc::ptr_eq(&a.case.instances, &b.case.instances)
            || self.current_comparison().is_some_and(|both| both.different_instances.is_none())
    }

    /// Whether the side that was swept has changed since.
    pub fn is_outdated(&self, run: &SweepRun) -> bool {
        let is_rebuilt = self.sides[run.side].revision != run.revision;
        let tree = self.sides[run.side].tree.value().filter(|_| self.judged(run.side).is_some());
        let has_changed = match (&run.sweep.builder, tree) {
            // A program's own changes cannot be seen.
            (Builder::Program(_), _) | (_, None) => is_rebuilt,
            (swept, Some(tree)) => tree.case.builder() != Some(swept),
        };
        let has_other_stack =
            self.request.criteria.stack.is_some_and(|it| Some(it) != run.sweep.criteria.stack);
        has_changed || has_other_stack || *self.request.side(run.side) != run.request
    }

    /// Playback builds both sides itself, which would hide a tree that only the user's code can make.
    pub fn why_no_playback(&self) -> Option<String> {
        let is_lost =
            |side: Side| match self.sides[side].tree.value().map(|tree| tree.case.builder()) {
                Some(Some(builder @ Builder::Gpu(..))) => {
                    side == Side::B && builder.edits().is_some()
                }
                Some(Some(Builder::Cpu(_))) => false,
                Some(_) => true,
                None => self.request.side(side).settings().is_none_or(|it| it.brings_code()),
            };
        let still = self.sides[Side::A].tree.value().filter(|_| self.judged(Side::A).is_some());
        match Side::BOTH.into_iter().find(|&side| is_lost(side)) {
            _ if still.is_none_or(|tree| tree.build_failed()) => {
                Some("Playback needs a current build on side A.".into())
            }
            Some(side) => Some(format!(
                "Playback would replace {side} ({}), since it builds A on the GPU and B with the legacy builder. Choose a builder for {side} first.",
                self.request.side(side).name()
            )),
            None => None,
        }
    }

    pub fn play_to(&mut self, frame: u32) {
        if let Some(still) = self.sides[Side::A].tree.value() {
            self.player.play_to(frame, still, self.request.side(Side::B));
        }
    }

    /// N, and the most that it can be. A stored tree has no other N than its own.
    pub fn count(&self) -> Option<(u32, u32)> {
        let wanted = &self.request.scene;
        if let Source::Generator(spec) = wanted.source {
            return Some((spec.count, MAX_INSTANCES));
        }
        let scene =
            self.scene().filter(|scene| scene.stored.is_none() && scene.key.continues(wanted))?;
        let rows = scene.all_rows().len() as u32;
        Some((wanted.first_rows.map_or(rows, |first| first.min(rows)), rows))
    }

    pub fn set_count(&mut self, count: u32) {
        let Some((_, most)) = self.count() else { return };
        self.request.as_launched = None;
        match &mut self.request.scene.source {
            Source::Generator(spec) => spec.count = count.min(most),
            _ => self.request.scene.first_rows = Some(count).filter(|&count| count < most),
        }
    }

    /// Opening the open file reads it again.
    pub fn open(&mut self, source: Source) {
        let scene = &mut self.request.scene;
        scene.layout_is_taken |= scene.reading.is_needed_by(&scene.source);
        (scene.source, scene.first_rows) = (source, None);
        self.read_with(self.request.scene.reading.clone());
    }

    /// Fills the import dialog from the dump that the side has, or else from the scene's options.
    /// What was typed there and not opened comes back instead.
    pub fn start_import(&mut self, side: Side, nodes: Option<PathBuf>) {
        if let Some(mut import) = self.request.import_aside.take() {
            if let Some(nodes) = nodes {
                import.fill(ImportField::Nodes, nodes);
                import.side = side;
            }
            return self.request.import = Some(import);
        }
        let scene = &self.request.scene;
        let (open, mut reading) = match (self.request.side(side), &scene.source) {
            (SideRequest::Dump(path, Some(own)), _) => (Some(path), SourceOptions::clone(own)),
            (_, Source::File(path)) if scene.source.is_dump(&scene.reading) => {
                (Some(path), scene.reading_of(&scene.source))
            }
            _ => (None, scene.reading.clone()),
        };
        if side == Side::B && !scene.source.is_dump(&scene.reading) {
            reading.against = Some(scene.source.clone());
        }
        let (nodes, splits) = (nodes.as_ref().or(open), self.request.criteria.splits);
        self.request.import =
            Some(TreeImport::new(side, nodes.map(AsRef::as_ref), &reading, splits));
    }

    pub fn import_preview(&self) -> Option<&ImportPreview> {
        self.import_preview.value()
    }

    /// Opens what the import dialog describes.
    pub fn import(&mut self) -> anyhow::Result<()> {
        let Some(import) = self.request.import.take() else { return Ok(()) };
        let reading = import.reading(&self.request.scene.reading)?;
        self.request.criteria.splits = import.splits;
        match (import.nodes_file(), import.side) {
            (Some(nodes), Side::B) => {
                self.request.configure(Side::B, SideRequest::Dump(nodes, Some(Box::new(reading))));
            }
            (nodes, _) => {
                match nodes {
                    Some(nodes) => self.open(Source::File(nodes)),
                    None if reading == self.request.scene.reading => {}
                    // The layout is for the user's program, which must then stay beside a fixture.
                    None => {
                        let is_own = |&side: &Side| self.request.side(side).is_users_own();
                        self.request.carried = Side::BOTH.into_iter().find(is_own);
                    }
                }
                self.request.scene.layout_is_taken = false;
                self.read_with(reading);
            }
        }
        Side::BOTH.into_iter().for_each(|side| self.rebuild(side));
        Ok(())
    }

    /// The user's shaders or program stay on the side that was shrunk, so that a fix shows at once.
    pub fn open_shrunk(&mut self, side: Side, fixture: Source) {
        self.open(fixture);
        self.request.carried = self.request.side(side).is_users_own().then_some(side);
    }

    pub fn read_with(&mut self, reading: SourceOptions) {
        (self.request.scene.reading, self.request.as_launched) = (reading, None);
        self.request.scene.revision += 1;
    }

    pub fn reload(&mut self) {
        self.read_with(self.request.scene.reading.clone());
        Side::BOTH.into_iter().for_each(|side| self.rebuild(side));
    }

    pub fn rebuild(&mut self, side: Side) {
        self.sides[side].revision += 1;
    }

    pub fn hunt_race(&mut self, side: Side, builds: u32) {
        self.sides[side].hunt = Some(builds);
        self.rebuild(side);
    }

    /// A load is undone. Other work stays undone until its request changes, or until a reload.
    pub fn cancel(&mut self) {
        if self.scene.is_busy() {
            self.return_to_loaded_scene();
        }
        for (work, side) in self.sides.iter_mut().zip(Side::BOTH) {
            let request = self.request.side(side);
            let is_rebuild = |(tree, scene): (&Arc<Inspected>, &Arc<Scene>)| {
                tree.request == *request && scene.is_under(tree)
            };
            // The tree from before a race hunt or a saved shader stays, as the last good build.
            if work.tree.value().zip(self.scene.value()).is_some_and(is_rebuild) {
                work.tree.stop_early();
            } else {
                work.tree.cancel();
            }
            work.timing.cancel();
        }
        self.comparison.cancel();
        self.scaling.cancel();
        self.debug.cancel();
        self.ray_checks.cancel();
        self.player.pause();
    }

    /// The import options stay as they are, since they may be meant for the next file.
    pub(super) fn return_to_loaded_scene(&mut self) {
        if let Some(loaded) = self.scene.value() {
            let reading = self.request.scene.reading.clone();
            self.request.scene = SceneKey { reading, ..loaded.key.clone() };
        }
        self.scene.settle_for(self.request.scene.clone());
    }
}
