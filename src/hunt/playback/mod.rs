//! Playing a moving scene through the acceleration structure.
//!
//! Side A is rebuilt on the window's device at every step, and nothing here waits for it. A thread
//! follows at its own pace: it takes the frame that is showing whenever it is free, brings the
//! legacy tree of side B up to that frame, and judges both.

mod follower;
mod history;
mod stage;

use std::collections::VecDeque;
use std::sync::Arc;

pub use follower::Review;
pub use history::{FrameStats, History, SideStats};

use crate::case::{Case, Report, RunError};
use crate::gpu::Gpu;
use crate::run::{Download, PendingTime, Timer};
use crate::scene::animation::Animation;
use crate::viz::FrameTime;
use crate::viz::rays::{GpuTlas, RayMode};
use crate::viz::time_ray_frames;
use follower::Follower;
use stage::Stage;

/// Which frames are judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Judging {
    /// Those that the judge has time for, and the one that playback rests on.
    #[default]
    AsTimeAllows,
    /// All of them: a step waits until the frame before has passed.
    EveryFrame,
}

/// Where the frame under review is.
enum Reviewing {
    Nothing,
    Downloading(u32, Download),
    WithFollower,
}

/// One run through an animation. It stops for good at the first bad frame.
pub struct Playback {
    /// Which frames are judged. It may be changed at any time.
    pub judging: Judging,
    gpu: Gpu,
    stage: Stage,
    timer: Option<Timer>,
    pending_times: VecDeque<(u32, PendingTime)>,
    follower: Follower,
    reviewing: Reviewing,
    review: Option<Arc<Review>>,
    history: History,
}

impl Playback {
    /// Animates a case's instances and builds frame 0. Side A uses the case's builder and shaders
    /// if they are a GPU's, otherwise `gpu`; on a device without subgroups it is the legacy tree.
    pub fn new(gpu: &Gpu, case: &Case, seed: u64) -> Result<Self, RunError> {
        let animation = Arc::new(Animation::new(Arc::clone(&case.instances), seed));
        let (stage, case) = Stage::new(gpu, case, Arc::clone(&animation))?;
        let mut playback = Self {
            judging: Judging::default(),
            gpu: gpu.clone(),
            stage,
            timer: Timer::new(gpu),
            pending_times: VecDeque::new(),
            follower: Follower::spawn(case, animation, gpu.name()),
            reviewing: Reviewing::Nothing,
            review: None,
            history: History::default(),
        };
        playback.advance()?;
        Ok(playback)
    }

    /// Edits, records and submits the next frame, unless [`Playback::can_step`] says no.
    pub fn step(&mut self) -> Result<(), RunError> {
        if self.can_step() {
            self.advance()?;
        }
        Ok(())
    }

    /// Waits until the device has built the last step's tree.
    pub fn finish_frame(&self) -> Result<(), RunError> {
        Ok(self.gpu.wait()?)
    }

    /// False after a bad frame, and while [`Judging::EveryFrame`] waits for a verdict.
    pub fn can_step(&self) -> bool {
        self.failure().is_none() && (self.judging == Judging::AsTimeAllows || self.is_reviewed())
    }

    /// Collects timings and verdicts, without waiting. Call it until [`Playback::is_settled`].
    pub fn poll(&mut self) -> Result<(), RunError> {
        while let Some((frame, pending)) = self.pending_times.front()
            && let Some(time) = pending.take()?
        {
            self.history.amend(*frame, |stats| stats.a.build_time = Some(time));
            self.pending_times.pop_front();
        }
        if let Some(review) = self.follower.take_review()? {
            self.history.amend(review.frame, |stats| {
                (stats.a.sah, stats.b) = (review.a.metrics.sah, review.b_stats);
            });
            (self.review, self.reviewing) = (Some(Arc::new(review)), Reviewing::Nothing);
        }
        if let Reviewing::Downloading(frame, download) = &self.reviewing
            && let Some(bytes) = download.take()?
        {
            self.follower.review(*frame, bytes);
            self.reviewing = Reviewing::WithFollower;
        }
        if matches!(self.reviewing, Reviewing::Nothing)
            && !self.is_reviewed()
            && self.failure().is_none()
        {
            self.reviewing = Reviewing::Downloading(self.frame(), self.stage.download(&self.gpu));
        }
        Ok(())
    }

    /// Whether polling would change nothing until the next step.
    pub fn is_settled(&self) -> bool {
        self.pending_times.is_empty() && (self.is_reviewed() || self.failure().is_some())
    }

    /// The frame that [`Playback::tree`] holds.
    pub fn frame(&self) -> u32 {
        self.stage.frame()
    }

    /// Side A on the device, for a ray view. Its contents change with every step.
    pub fn tree(&self) -> GpuTlas {
        self.stage.tree()
    }

    /// The latest frame that was judged, with both its trees.
    pub fn review(&self) -> Option<&Arc<Review>> {
        self.review.as_ref()
    }

    /// The bad frame's report. [`Fixture::of`](super::Fixture::of) exports it.
    pub fn failure(&self) -> Option<&Report> {
        self.review.as_ref()?.failure()
    }

    /// The figures of the latest frames.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// The wall time of frames that are stepped, rebuilt and traced at 1080p with shadows, while
    /// the judge follows.
    pub fn time_frames(&mut self, frames: usize) -> Result<Vec<FrameTime>, RunError> {
        time_ray_frames(&self.gpu.clone(), RayMode::Picture, frames, || {
            self.poll()?;
            if let Some(error) = self.failure().and_then(|report| report.findings.first_error()) {
                return Err(RunError::build_failed(error.message.clone()));
            }
            self.step().map(|()| self.tree())
        })
    }

    fn is_reviewed(&self) -> bool {
        self.review.as_ref().is_some_and(|review| review.frame == self.frame())
    }

    fn advance(&mut self) -> Result<(), RunError> {
        let (stats, pending) = self.stage.advance(&self.gpu, self.timer.as_ref())?;
        self.pending_times.extend(pending.map(|pending| (stats.frame, pending)));
        self.history.push(stats);
        Ok(())
    }
}
