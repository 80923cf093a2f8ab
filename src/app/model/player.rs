//! The window's controls of [`Playback`]. The frames that were judged take the place of the still
//! trees in every pane.

use std::sync::Arc;
use std::task::Waker;

use super::{Inspected, SideRequest};
use crate::app::side::Side;
use crate::case::Builder;
use crate::gpu::Gpu;
use crate::hunt::playback::{History, JudgedFrame, Judging, Playback};
use crate::run::{Runner, RunnerOptions, Same, Status, Task, WorkerThread};
use crate::tlas::Aabb;
use crate::viz::rays::GpuTlas;

/// The still tree of side A and the request for side B. Playback ends when either changes.
type Basis = (Same<Inspected>, SideRequest);

pub struct Player {
    pub judging: Judging,
    seed: u64,
    /// `None` shows the still scene.
    playing: Option<Playing>,
    waker: Waker,
    drawing: Gpu,
    device: RunnerOptions,
}

struct Playing {
    basis: Basis,
    /// It then ends in [`Player::advance`], whose caller sees that the trees have changed.
    is_rewound: bool,
    playback: Playback,
    /// The scene's bounds, if frames are built on the device that draws.
    shared_bounds: Option<Aabb>,
    inspector: WorkerThread<()>,
    /// The frame that was judged last, ready for the panes.
    shown: Task<Same<JudgedFrame>, (u32, [Arc<Inspected>; 2])>,
}

impl Player {
    pub(super) fn new(waker: &Waker, drawing: Gpu, device: RunnerOptions) -> Self {
        let (judging, waker) = (Judging::default(), waker.clone());
        Self { judging, seed: 1, playing: None, waker, drawing, device }
    }

    /// Starts from the still tree if playback has not begun.
    pub(super) fn play_to(&mut self, frame: u32, still: &Arc<Inspected>, b: &SideRequest) {
        let start = || {
            let (case, device) = (&still.case, self.device.clone());
            let is_shared = Playback::may_share(&self.drawing, case, &device);
            let runner =
                if is_shared { Runner::on(&self.drawing, device) } else { Runner::new(device) };
            Playing {
                basis: (Same(still.clone()), b.clone()),
                is_rewound: false,
                playback: Playback::new(runner, case, self.seed, &self.waker),
                shared_bounds: is_shared.then(|| case.instances.bounds()),
                inspector: WorkerThread::spawn(&self.waker, || ()),
                shown: Task::default(),
            }
        };
        // A still tree with errors is the first bad frame. Later ones might not show them.
        let goal = if still.passed() { frame } else { 0 };
        self.playing.get_or_insert_with(start).playback.goal = goal;
    }

    pub fn pause(&mut self) {
        let frame = self.newest_frame();
        self.playing.iter_mut().for_each(|playing| playing.playback.goal = frame);
    }

    /// The frame after the one that it is at, or is stepping to.
    pub fn next_frame(&self) -> u32 {
        let goal = self.playback().map(|it| it.goal).filter(|&goal| goal != Playback::ENDLESS);
        goal.unwrap_or_default().max(self.newest_frame()) + 1
    }

    pub fn rewind(&mut self) {
        self.playing.iter_mut().for_each(|playing| playing.is_rewound = true);
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
        self.rewind();
    }

    pub fn is_started(&self) -> bool {
        self.playing.is_some()
    }

    pub fn is_playing(&self) -> bool {
        self.playback().is_some_and(|it| it.goal == Playback::ENDLESS) && !self.has_failed()
    }

    /// Whether a bad frame has stopped it.
    pub fn has_failed(&self) -> bool {
        let has_failed = |it: &Playing| it.playback.failure().is_some() || !it.basis.0.0.passed();
        self.playing.as_ref().is_some_and(has_failed)
    }

    pub fn history(&self) -> Option<&History> {
        self.playback().filter(|playback| playback.newest().is_some()).map(Playback::history)
    }

    /// The frame that the panes show.
    pub fn judged_frame(&self) -> Option<u32> {
        Some(self.playing.as_ref()?.shown.value()?.0)
    }

    /// The newest frame's number and its tree on the device that draws, if that may be traced before
    /// it is judged.
    pub fn unjudged(&self) -> Option<(u32, GpuTlas)> {
        let Playing { playback, shared_bounds, .. } = self.playing.as_ref()?;
        let (frame, buffer) = playback.newest()?;
        let tree = GpuTlas::on_device(buffer?.clone(), (*shared_bounds)?);
        (self.judging == Judging::AsTimeAllows && !self.has_failed()).then_some((frame, tree))
    }

    pub(super) fn tree(&self, side: Side) -> Option<&Arc<Inspected>> {
        Some(&self.playing.as_ref()?.shown.value()?.1[side])
    }

    pub(super) fn status(&self) -> Option<Status> {
        let playing = self.playing.as_ref()?;
        playing.playback.status().or_else(|| playing.shown.status())
    }

    fn playback(&self) -> Option<&Playback> {
        self.playing.as_ref().map(|playing| &playing.playback)
    }

    fn newest_frame(&self) -> u32 {
        self.playback().and_then(Playback::newest).map_or(0, |(frame, _)| frame)
    }

    /// Takes in what has finished and starts what is missing. An error ends playback.
    pub(super) fn advance(
        &mut self,
        still: Option<&Arc<Inspected>>,
        b: &SideRequest,
    ) -> anyhow::Result<()> {
        let basis = still.map(|still| (Same(still.clone()), b.clone()));
        self.playing
            .take_if(|playing| playing.is_rewound || Some(&playing.basis) != basis.as_ref());
        let Some(playing) = &mut self.playing else { return Ok(()) };
        playing.playback.judging = self.judging;
        playing.advance().inspect_err(|_| self.playing = None)
    }
}

impl Playing {
    fn advance(&mut self) -> anyhow::Result<()> {
        self.playback.advance()?;
        self.shown.poll();
        if let Some(error) = self.shown.error() {
            anyhow::bail!("playback: {error}");
        }
        if let Some(frame) = self.playback.judged().filter(|_| !self.shown.is_busy()) {
            let still = self.basis.0.0.clone();
            self.shown.ask(&self.inspector, Same(frame.clone()), move |(), Same(frame), _| {
                // Side A keeps the still tree's request, if playback builds by it.
                let builder = frame.a.case.builder().filter(|&it| Some(it) != still.case.builder());
                let a = builder.cloned().map_or_else(|| still.request.clone(), Into::into);
                let of_frame = || Arc::new(Inspected::new(a, frame.a.clone()));
                let trees = rayon::join(
                    || if still.passed() { of_frame() } else { still.clone() },
                    || Arc::new(Inspected::new(Builder::LEGACY.into(), frame.report_of_b())),
                );
                Ok((frame.number, trees.into()))
            });
        }
        Ok(())
    }
}
