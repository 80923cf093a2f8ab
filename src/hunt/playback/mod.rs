//! Playing a moving scene through the acceleration structure.
//!
//! One thread rebuilds side A for each frame. Another follows at its own pace: whenever it is free
//! it takes the newest frame, brings the legacy tree of side B up to it, and judges both.

mod builder;
mod history;
mod judge;

use std::sync::Arc;
use std::task::Waker;
use std::time::{Duration, Instant};

use builder::{BuiltFrame, FrameBuilder};
pub use history::{FrameStats, History, SideStats};
use judge::FrameJudge;
pub use judge::JudgedFrame;

use crate::case::{Builder, Case, Report};
use crate::gpu::Gpu;
use crate::run::{Runner, RunnerOptions, Status, Task, WorkerThread};
use crate::scene::animation::Animation;

/// Endless playback builds a frame this often.
const FRAME_TIME: Duration = Duration::from_micros(16_667);

/// Which frames are judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Judging {
    /// Those that the judge has time for, and the one that playback rests on.
    #[default]
    AsTimeAllows,
    /// All of them: a step waits until the frame before has passed.
    EveryFrame,
}

/// One run through an animation, from frame 0. It stops for good at the first bad frame.
pub struct Playback {
    /// The frame to go to.
    pub goal: u32,
    pub judging: Judging,
    builder: WorkerThread<FrameBuilder>,
    /// Its key is the frame, and whether the tree is read back.
    built: Task<(u32, bool), BuiltFrame>,
    judge: WorkerThread<FrameJudge>,
    judged: Task<u32, Arc<JudgedFrame>>,
    history: History,
    next_due: Instant,
}

impl Playback {
    /// The goal of playback that runs until it is paused.
    pub const ENDLESS: u32 = u32::MAX;

    /// Animates a case's instances. Side A keeps the case's builder if that runs shaders. `waker`
    /// is woken whenever [`Playback::advance`] has something to do.
    pub fn new(runner: Runner, case: &Case, seed: u64, waker: &Waker) -> Self {
        let animation = Arc::new(Animation::new(Arc::clone(&case.instances), seed));
        let (shared, wanted, case) =
            (Arc::clone(&animation), case.builder().cloned(), case.clone());
        Self {
            goal: 0,
            judging: Judging::default(),
            builder: WorkerThread::spawn(waker, || FrameBuilder::new(runner, wanted, shared)),
            built: Task::default(),
            judge: WorkerThread::spawn(waker, || FrameJudge::new(case, animation)),
            judged: Task::default(),
            history: History::default(),
            next_due: Instant::now(),
        }
    }

    /// Whether frames may be built on the device that draws, where a view can trace them with no
    /// copy. Changed shaders stay off it, so that one that hangs cannot freeze the picture.
    pub fn may_share(drawing: &Gpu, case: &Case, options: &RunnerOptions) -> bool {
        let is_named =
            |wanted: &String| drawing.name().to_lowercase().contains(&wanted.to_lowercase());
        case.builder().and_then(Builder::edits).is_none()
            && options.adapter.as_ref().is_none_or(is_named)
    }

    /// Takes in what has finished and starts what is due. It never waits.
    pub fn advance(&mut self) -> anyhow::Result<()> {
        if self.judged.poll()
            && let Some(frame) = self.judged.value()
        {
            let figures = (frame.a.metrics.sah, frame.b_stats);
            self.history.amend(frame.number, |stats| (stats.a.sah, stats.b) = figures);
        }
        let has_built = self.built.poll();
        if let Some(error) = self.built.error().or(self.judged.error()) {
            anyhow::bail!("playback: {error}");
        }
        if self.failure().is_some() {
            return Ok(());
        }
        if let Some(BuiltFrame { stats, readback, .. }) = self.built.value().filter(|_| has_built) {
            self.history.push(*stats);
            if let Some(readback) = readback.clone() {
                self.judged.ask(&self.judge, stats.frame, move |judge, number, _| {
                    Ok(Arc::new(judge.judge(number, &readback)?))
                });
            }
        }
        if let Some(work) = self.next_build().filter(|_| !self.built.is_busy()) {
            let due = if self.goal == Self::ENDLESS { self.next_due } else { Instant::now() };
            self.next_due = due.max(Instant::now()) + FRAME_TIME;
            self.built.ask(&self.builder, work, move |builder, (frame, read_back), _| {
                std::thread::sleep(due - Instant::now());
                Ok(builder.build(frame, read_back)?)
            });
        }
        Ok(())
    }

    /// The next frame, or else the one at rest again, to read it back for the judge.
    fn next_build(&self) -> Option<(u32, bool)> {
        let Some(last) = self.built.value() else { return Some((0, true)) };
        let (frame, is_judge_free) = (last.stats.frame, !self.judged.is_busy());
        let is_judged = self.judged().is_some_and(|judged| judged.number == frame);
        let may_step =
            last.buffer.is_some() && (is_judged || self.judging == Judging::AsTimeAllows);
        if frame < self.goal && may_step {
            return Some((frame + 1, is_judge_free));
        }
        (is_judge_free && !is_judged).then_some((frame, true))
    }

    /// Advances until `is_done`, or until nothing is left to do. The waker must be this thread's
    /// [`unparker`](crate::run::unparker).
    pub fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) -> anyhow::Result<()> {
        self.advance()?;
        while self.status().is_some() && !is_done(self) {
            std::thread::park();
            self.advance()?;
        }
        Ok(())
    }

    /// `None` at rest.
    pub fn status(&self) -> Option<Status> {
        self.built.status().or_else(|| self.judged.status()).filter(|_| self.failure().is_none())
    }

    /// The newest frame that was built, and its tree on the runner's device.
    pub fn newest(&self) -> Option<(u32, Option<&wgpu::Buffer>)> {
        self.built.value().map(|built| (built.stats.frame, built.buffer.as_ref()))
    }

    /// The latest frame that was judged, with both its trees.
    pub fn judged(&self) -> Option<&Arc<JudgedFrame>> {
        self.judged.value()
    }

    /// The bad frame's report.
    pub fn failure(&self) -> Option<&Report> {
        self.judged()?.failure()
    }

    pub fn history(&self) -> &History {
        &self.history
    }
}
