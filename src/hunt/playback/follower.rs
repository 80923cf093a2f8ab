//! The thread that keeps side B and judges frames.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};

use wgpu::util::DownloadBuffer;

use super::SideStats;
use super::stage::edit;
use crate::accel::{BuildMethod, Planner};
use crate::case::{Builder, Case, Origin, Recipe, Report, RunError};
use crate::oracle::{Metrics, Severity, Survey, judge};
use crate::scene::animation::Animation;
use crate::tlas::Tlas;

/// One frame, judged.
#[derive(Debug)]
pub struct Review {
    /// Its number.
    pub frame: u32,
    /// The rebuilt tree. Its case holds the frame's instances.
    pub a: Report,
    /// The legacy tree.
    pub b: Arc<Survey>,
    pub(super) b_stats: SideStats,
    b_failure: Option<Report>,
}

impl Review {
    /// Judges the legacy tree in full, which playback itself does only for a wrong one.
    pub fn report_of_b(&self) -> Report {
        self.b_failure.clone().unwrap_or_else(|| legacy_report(&self.a.case, &self.b))
    }

    pub(super) fn failure(&self) -> Option<&Report> {
        Some(&self.a).filter(|report| !report.passed()).or(self.b_failure.as_ref())
    }
}

fn legacy_report(case: &Case, tree: &Arc<Survey>) -> Report {
    let origin = Origin::Build(Recipe::of(Builder::Legacy));
    Report::of(&Case { origin, ..case.clone() }, Arc::clone(tree))
}

/// The thread ends, unawaited, once this is dropped.
pub struct Follower {
    frames: Sender<(u32, DownloadBuffer)>,
    reviews: Receiver<Result<Review, RunError>>,
}

impl Follower {
    pub fn spawn(case: Case, animation: Arc<Animation>, adapter: String) -> Self {
        let ((frames, queue), (reply, reviews)) = (mpsc::channel(), mpsc::channel());
        let mut planner = Planner::new(u64::MAX);
        planner.method = BuildMethod::Legacy;
        let mut reviewer = Reviewer { case, animation, adapter, planner, legacy: Arc::default() };
        std::thread::spawn(move || {
            queue
                .into_iter()
                .try_for_each(|(frame, bytes)| reply.send(reviewer.review(frame, bytes)).ok())
        });
        Self { frames, reviews }
    }

    /// Hands over side A's tree of a frame.
    pub fn review(&self, frame: u32, bytes: DownloadBuffer) {
        // If the thread has ended, `take_review` says so.
        _ = self.frames.send((frame, bytes));
    }

    pub fn take_review(&self) -> Result<Option<Review>, RunError> {
        match self.reviews.try_recv() {
            Ok(review) => review.map(Some),
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => {
                Err(RunError::build_failed("the judge stopped".into()))
            }
        }
    }
}

struct Reviewer {
    case: Case,
    animation: Arc<Animation>,
    adapter: String,
    planner: Planner,
    legacy: Arc<Survey>,
}

impl Reviewer {
    fn review(&mut self, frame: u32, bytes: DownloadBuffer) -> Result<Review, RunError> {
        // Side B is timed before anything else runs beside it.
        let boxes = self.animation.boxes(frame);
        let edit_time = edit(&mut self.planner.instances, self.animation.instances(), &boxes);
        let plan = self.planner.plan()?;
        if let Some(tlas) = plan.host_tree() {
            self.legacy = Arc::new(Survey::of(tlas.clone()));
        }
        let b = Arc::clone(&self.legacy);
        let b_metrics = Metrics::of(&b);
        let b_stats = SideStats { sah: b_metrics.sah, ..SideStats::of_plan(&plan, edit_time) };

        let case = Case {
            source: format!("frame {frame} of {}", self.case.source),
            instances: Arc::new(self.animation.frame(frame)),
            ..self.case.clone()
        };
        // The note on how a legacy tree differs from an LBVH costs more than its verdict.
        let is_over_budget =
            case.criteria.budgets().check(&b_metrics).any(|it| it.severity == Severity::Error);
        let is_wrong = judge(&b, &case.instances, case.strictness()).first_error().is_some();
        let b_failure = (is_wrong || is_over_budget).then(|| legacy_report(&case, &b));
        let a =
            Report::of(&case, Arc::new(Survey::of(Tlas::from_bytes(&bytes).unwrap_or_default())));
        let a = Report { adapter: Some(self.adapter.clone()), ..a };
        Ok(Review { frame, a, b, b_stats, b_failure })
    }
}
