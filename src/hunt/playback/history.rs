//! The figures of each frame, to plot.

use std::collections::VecDeque;
use std::time::Duration;

use crate::accel::{FramePlan, TreeSource};

/// One side's figures in one frame. Each is `None` until it is known, and in frames that the
/// judge passed over.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SideStats {
    /// GPU time for a GPU build, if the device has timestamps. CPU time for the legacy tree: its
    /// edits, treelet pass and flatten.
    pub build_time: Option<Duration>,
    /// What went from the host to the device.
    pub uploaded_bytes: Option<u64>,
    /// The tree's SAH cost.
    pub sah: Option<f64>,
}

impl SideStats {
    pub(super) fn of_plan(plan: &FramePlan, edit_time: Duration) -> Self {
        let build_time = match &plan.tree {
            TreeSource::Legacy(build) => Some(edit_time + build.times.total()),
            _ => None,
        };
        Self { build_time, uploaded_bytes: Some(plan.uploaded_bytes()), sah: None }
    }
}

/// One frame's figures.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameStats {
    pub frame: u32,
    /// N in that frame.
    pub instances: u32,
    /// What side A spent on the host, on edits and uploads.
    pub host_time: Duration,
    /// The rebuilt tree.
    pub a: SideStats,
    /// The legacy tree.
    pub b: SideStats,
}

/// The latest frames, oldest first.
#[derive(Clone, Debug, Default)]
pub struct History(VecDeque<FrameStats>);

impl History {
    /// How many frames are kept.
    pub const LENGTH: usize = 2_000;

    pub fn frames(&self) -> impl DoubleEndedIterator<Item = &FrameStats> {
        self.0.iter()
    }

    /// Adds a frame, unless it is the last one again.
    pub(super) fn push(&mut self, stats: FrameStats) {
        if self.0.back().is_some_and(|last| last.frame == stats.frame) {
            return;
        }
        if self.0.len() == Self::LENGTH {
            self.0.pop_front();
        }
        self.0.push_back(stats);
    }

    pub(super) fn amend(&mut self, frame: u32, change: impl FnOnce(&mut FrameStats)) {
        if let Some(stats) = self.0.iter_mut().rfind(|stats| stats.frame == frame) {
            change(stats);
        }
    }
}
