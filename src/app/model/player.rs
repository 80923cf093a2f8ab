//! Plays a moving scene for the window.
//!
//! A lane steps the [`Playback`] in *beats*, and the window asks for the next when it has taken in
//! the last, so no frame is built that could not be shown. The frames that were judged take the place
//! of the still trees in every pane.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::lane::{Lane, Same, Task};
use super::{Inspected, SideRequest};
use crate::app::side::Side;
use crate::case::{Builder, Recipe, RunError};
use crate::gpu::Gpu;
use crate::hunt::playback::{History, Judging, Playback, Review};
use crate::run::Status;
use crate::viz::rays::GpuTlas;

const FRAME_TIME: Duration = Duration::from_micros(16_667);
/// A beat that only waits for the judge ends after this long, so that a new goal is heard.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// Playback as a beat left it.
pub struct Beat {
    pub history: History,
    frame: u32,
    tree: GpuTlas,
    review: Option<Arc<Review>>,
    has_failed: bool,
    is_settled: bool,
    began: Instant,
}

/// A judged frame, ready for the panes.
struct Frame {
    number: u32,
    trees: [Arc<Inspected>; 2],
}

/// One run from frame 0.
struct Run {
    /// The still tree of side A and the request for side B. The run ends when either changes.
    basis: (Same<Inspected>, SideRequest),
    stage: Lane<Result<Playback, RunError>>,
    inspector: Lane<()>,
    beat: Task<(), Beat>,
    frame: Task<Same<Review>, Frame>,
}

pub struct Player {
    pub judging: Judging,
    seed: u64,
    /// The frame to go to. `None` shows the still scene.
    goal: Option<u32>,
    run: Option<Run>,
    context: egui::Context,
    gpu: Gpu,
}

impl Player {
    /// The goal of playback that runs until it is paused.
    pub const ENDLESS: u32 = u32::MAX;

    /// `gpu` is the device that draws.
    pub(super) fn new(context: &egui::Context, gpu: Gpu) -> Self {
        let judging = Judging::default();
        Self { judging, seed: 1, goal: None, run: None, context: context.clone(), gpu }
    }

    pub fn play_to(&mut self, frame: u32) {
        self.goal = Some(frame);
    }

    pub fn pause(&mut self) {
        self.goal = self.goal.map(|_| self.newest_frame());
    }

    /// The frame after the one that it is at, or is stepping to.
    pub fn next_frame(&self) -> u32 {
        let from = self.goal.filter(|&goal| goal != Self::ENDLESS).unwrap_or_default();
        from.max(self.newest_frame()) + 1
    }

    pub fn rewind(&mut self) {
        self.goal = None;
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn set_seed(&mut self, seed: u64) {
        (self.seed, self.goal) = (seed, None);
    }

    pub fn is_started(&self) -> bool {
        self.goal.is_some()
    }

    pub fn is_playing(&self) -> bool {
        self.goal == Some(Self::ENDLESS) && !self.has_failed()
    }

    /// Whether a bad frame has stopped it.
    pub fn has_failed(&self) -> bool {
        self.beat().is_some_and(|beat| beat.has_failed)
    }

    pub fn beat(&self) -> Option<&Beat> {
        self.run.as_ref()?.beat.value()
    }

    /// The frame that the panes show.
    pub fn judged_frame(&self) -> Option<u32> {
        Some(self.frame()?.number)
    }

    /// The newest frame's number and its tree on the device, if that may be traced before it is
    /// judged. A wrong tree can make every ray take all its steps.
    pub fn unjudged(&self) -> Option<(u32, &GpuTlas)> {
        let (run, beat) = self.run.as_ref().zip(self.beat())?;
        let is_suspect = run.basis.0.0.case.recipe().is_some_and(Recipe::has_overrides);
        let may_run_ahead = self.judging == Judging::AsTimeAllows && !is_suspect;
        (may_run_ahead && !beat.has_failed).then_some((beat.frame, &beat.tree))
    }

    pub(super) fn tree(&self, side: Side) -> Option<&Arc<Inspected>> {
        Some(&self.frame()?.trees[side])
    }

    pub(super) fn status(&self) -> Option<Status> {
        let run = self.run.as_ref()?;
        run.beat.status().or_else(|| run.frame.status())
    }

    fn frame(&self) -> Option<&Frame> {
        self.run.as_ref()?.frame.value()
    }

    fn newest_frame(&self) -> u32 {
        self.beat().map_or(0, |beat| beat.frame)
    }

    /// Takes in what has finished and starts what is missing. An error ends the run.
    pub(super) fn advance(
        &mut self,
        still: Option<&Arc<Inspected>>,
        b: &SideRequest,
    ) -> Result<(), String> {
        let basis = still.map(|still| (Same(still.clone()), b.clone()));
        let is_outdated = self.run.as_ref().is_some_and(|run| Some(&run.basis) != basis.as_ref());
        let Some((goal, basis)) = self.goal.zip(basis).filter(|_| !is_outdated) else {
            (self.goal, self.run) = (None, None);
            return Ok(());
        };
        let Self { context, gpu, seed, judging, .. } = self;
        let run = self.run.get_or_insert_with(|| Run::new(context, gpu.clone(), basis, *seed));
        run.advance(goal, *judging).inspect_err(|_| (self.goal, self.run) = (None, None))
    }
}

impl Run {
    fn new(
        context: &egui::Context,
        gpu: Gpu,
        basis: (Same<Inspected>, SideRequest),
        seed: u64,
    ) -> Self {
        let case = basis.0.0.case.clone();
        Self {
            basis,
            stage: Lane::new(context, move || Playback::new(&gpu, &case, seed)),
            inspector: Lane::new(context, || ()),
            beat: Task::default(),
            frame: Task::default(),
        }
    }

    fn advance(&mut self, goal: u32, judging: Judging) -> Result<(), String> {
        self.beat.poll();
        self.frame.poll();
        if let Some(error) = self.beat.error().or(self.frame.error()) {
            return Err(format!("playback: {error}"));
        }
        let last = self.beat.value();
        if let Some(review) = last.and_then(|beat| beat.review.clone())
            && !self.frame.is_busy()
        {
            let request = self.basis.0.0.request.clone();
            self.frame.ask(&self.inspector, Same(review), |(), Same(review), _| {
                Ok(Frame::new(&review, request))
            });
        }
        let is_over = |beat: &Beat| beat.is_settled && (beat.has_failed || beat.frame >= goal);
        if !self.beat.is_busy() && !last.is_some_and(is_over) {
            let due = last.filter(|_| goal == Player::ENDLESS).map(|beat| beat.began + FRAME_TIME);
            self.beat.forget_key();
            self.beat.ask(&self.stage, (), move |playback, (), _| {
                let playback = playback.as_mut().map_err(|error| error.clone())?;
                playback.judging = judging;
                std::thread::sleep(due.map_or(Duration::ZERO, |due| due - Instant::now()));
                Ok(Beat::take(playback, goal)?)
            });
        }
        Ok(())
    }
}

impl Beat {
    /// Takes a step towards the goal, or else waits a little for the judge.
    fn take(playback: &mut Playback, goal: u32) -> Result<Self, RunError> {
        let began = Instant::now();
        let may_step = |playback: &Playback| playback.frame() < goal && playback.can_step();
        playback.poll()?;
        while !may_step(playback) && !playback.is_settled() && began.elapsed() < LONGEST_WAIT {
            std::thread::sleep(Duration::from_millis(1));
            playback.poll()?;
        }
        if may_step(playback) {
            playback.step()?;
            playback.finish_frame()?;
        }
        Ok(Self {
            history: playback.history().clone(),
            frame: playback.frame(),
            tree: playback.tree(),
            review: playback.review().cloned(),
            has_failed: playback.failure().is_some(),
            is_settled: playback.is_settled(),
            began,
        })
    }
}

impl Frame {
    /// Side A keeps the still tree's request, if playback builds by it.
    fn new(review: &Review, still: SideRequest) -> Self {
        let builder = review.a.case.recipe().map(|recipe| recipe.builder).unwrap_or_default();
        let a = if still.needs_gpu() && builder.is_gpu() { still } else { builder.into() };
        let trees = rayon::join(
            || Inspected::new(a, review.a.clone()),
            || Inspected::new(Builder::Legacy.into(), review.report_of_b()),
        );
        Self { number: review.frame, trees: <[_; 2]>::from(trees).map(Arc::new) }
    }
}
