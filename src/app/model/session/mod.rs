//! Keeps the results in step with the request.
//!
//! Each result is a [`Task`] whose key is everything that it depends on, so changing the request is
//! all that it takes to redo what is stale. Each side has a lane and a device of its own, so the
//! GPU's tree never waits for the legacy one, and neither waits for a measurement.

mod advance;

use std::path::PathBuf;
use std::sync::Arc;

use super::lab::Lab;
use super::lane::{Lane, Same, Task};
use super::player::Player;
use super::ray_checks::RayChecks;
use super::request::{Launch, Request};
use super::scene::{Scene, SceneKey, Stored};
use super::{Comparison, Inspected, Scaling, SideRequest, Timing};
use crate::app::side::Side;
use crate::case::Recipe;
use crate::case::source::{Source, SourceOptions};
use crate::gpu::Gpu;
use crate::run::{Adapter, Runner, RunnerOptions};
use crate::scene::MAX_INSTANCES;

/// Something that has just finished.
pub enum Event {
    /// A scene that does not continue the last one.
    Opened(Source),
    /// A side has a new tree, in place of this one.
    Rebuilt(Side, Option<Arc<Inspected>>),
    /// Shrinking has left a fixture here, of this many instances.
    Shrunk(PathBuf, usize),
    /// Why some work gave nothing. All that was there stays.
    Failed(String),
}

/// One side's results.
pub(super) struct SideWork {
    lane: Lane<Runner>,
    /// Counts the saves in its shader folder.
    revision: u32,
    /// The builds of a race hunt that is yet to start.
    hunt: Option<u32>,
    pub tree: Task<(Same<Scene>, SideRequest, u32), Arc<Inspected>>,
    pub timing: Task<Same<Inspected>, Timing>,
}

pub struct Session {
    pub request: Request,
    pub lab: Lab,
    pub player: Player,
    pub ray_checks: RayChecks,
    loader: Lane<()>,
    analyst: Lane<()>,
    meter: Lane<Runner>,
    pub(super) adapter: Task<(), Adapter>,
    pub(super) scene: Task<SceneKey, Arc<Scene>>,
    pub(super) sides: [SideWork; 2],
    pub(super) comparison: Task<[Same<Inspected>; 2], Arc<Comparison>>,
    pub(super) scaling: Task<(SceneKey, [Option<Recipe>; 2]), Scaling>,
}

impl Session {
    /// `drawing` is the window's own device, on which moving scenes are built.
    pub fn new(context: &egui::Context, launch: &Launch, drawing: Gpu) -> Self {
        let runner_lane = |options: RunnerOptions| Lane::new(context, || Runner::new(options));
        let side = |_| SideWork {
            lane: runner_lane(launch.device.clone()),
            revision: 0,
            hunt: None,
            tree: Task::default(),
            timing: Task::default(),
        };
        Self {
            request: launch.into(),
            lab: Lab::new(runner_lane(launch.device.clone())),
            player: Player::new(context, drawing),
            ray_checks: RayChecks::new(context, launch.options.criteria.rays),
            loader: Lane::new(context, || ()),
            analyst: Lane::new(context, || ()),
            meter: runner_lane(launch.device.clone()),
            adapter: Task::default(),
            scene: Task::default(),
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
    pub fn comparison(&self) -> Option<&Arc<Comparison>> {
        self.comparison.value()
    }

    /// The comparison of just the trees that [`Session::tree`] gives.
    pub fn current_comparison(&self) -> Option<&Arc<Comparison>> {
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

    /// Whether the side's tree is the one that was asked for.
    pub fn is_judged(&self, side: Side) -> bool {
        self.tree(side).is_some()
            && !self.sides[side].tree.is_overdue()
            && self.problem(side).is_none()
    }

    /// False while one side still shows the scene before.
    pub fn sides_share_a_scene(&self) -> bool {
        let [Some(a), Some(b)] = Side::BOTH.map(|side| self.tree(side)) else { return false };
        let is_dump = |tree: &Inspected| matches!(tree.request, SideRequest::Dump(_));
        Arc::ptr_eq(&a.case.instances, &b.case.instances) || is_dump(a) || is_dump(b)
    }

    pub fn shows_a_fixture(&self, side: Side) -> bool {
        let is_fixture = |scene: &Arc<Scene>| matches!(scene.stored, Some(Stored::Fixture(_)));
        self.request.sides[side] == SideRequest::Stored && self.scene().is_some_and(is_fixture)
    }

    /// N, and the most that it can be. A stored tree has no other N than its own.
    pub fn count(&self) -> Option<(u32, u32)> {
        let wanted = &self.request.scene;
        if let Source::Generator(spec) = wanted.source {
            return Some((spec.count, MAX_INSTANCES));
        }
        let scene =
            self.scene().filter(|scene| scene.stored.is_none() && scene.key.continues(wanted))?;
        let rows = scene.whole.len() as u32;
        Some((wanted.first_rows.map_or(rows, |first| first.min(rows)), rows))
    }

    pub fn set_count(&mut self, count: u32) {
        let Some((_, most)) = self.count() else { return };
        match &mut self.request.scene.source {
            Source::Generator(spec) => spec.count = count.min(most),
            _ => self.request.scene.first_rows = Some(count).filter(|&count| count < most),
        }
    }

    /// Opening the open file reads it again.
    pub fn open(&mut self, source: Source) {
        (self.request.scene.source, self.request.scene.first_rows) = (source, None);
        self.reload();
    }

    pub fn read_with(&mut self, reading: SourceOptions) {
        self.request.scene.reading = reading;
    }

    pub fn reload(&mut self) {
        self.request.scene.revision += 1;
    }

    pub fn rebuild(&mut self, side: Side) {
        self.sides[side].revision += 1;
    }

    /// Both trees are judged again, against a stack of this size.
    pub fn set_stack(&mut self, entries: u32) {
        self.request.criteria.stack = Some(entries);
        Side::BOTH.into_iter().for_each(|side| self.rebuild(side));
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
        for (work, request) in self.sides.iter_mut().zip(&self.request.sides) {
            let is_rebuild = |(tree, scene): (&Arc<Inspected>, &Arc<Scene>)| {
                tree.request == *request && scene.is_under(tree)
            };
            // The tree from before a race hunt or a saved shader stays, as the last good build.
            if work.tree.value().zip(self.scene.value()).is_some_and(is_rebuild) {
                work.tree.hurry();
            } else {
                work.tree.cancel();
            }
            work.timing.cancel();
        }
        self.comparison.cancel();
        self.scaling.cancel();
        self.lab.cancel();
        self.ray_checks.cancel();
        self.player.pause();
    }

    /// The import options stay as they are, since they may be meant for the next file.
    fn return_to_loaded_scene(&mut self) {
        if let Some(loaded) = self.scene.value() {
            let reading = self.request.scene.reading.clone();
            self.request.scene = SceneKey { reading, ..loaded.key.clone() };
        }
        self.scene.settle_for(self.request.scene.clone());
    }
}
