//! Rays through the two trees: what a sample of them costs, and the A/B gate.

use std::sync::Arc;
use std::task::Waker;

use super::Inspected;
use crate::app::side::Side;
use crate::case::{Comparison, GateRun};
use crate::oracle::Finding;
use crate::oracle::traversal::RayCost;
use crate::run::{Runner, Same, Status, Task, WorkerThread, gate};

/// The gate's rays, until the user says otherwise.
const USUAL_RAYS: u32 = 100_000;

/// A run of the gate, with each disagreement as a finding about its side.
pub struct GateResult {
    pub run: GateRun,
    pub findings: Vec<(Side, Finding)>,
}

pub struct RayChecks {
    /// Whether every new pair of trees goes through the gate.
    pub gate_is_on: bool,
    pub gate_rays: u32,
    thread: WorkerThread<()>,
    costs: [Task<Same<Inspected>, RayCost>; 2],
    gate: Task<([Same<Inspected>; 2], u32), GateResult>,
}

impl RayChecks {
    /// With a number of rays, the gate is on from the start.
    pub(super) fn new(waker: &Waker, rays: Option<u32>) -> Self {
        Self {
            gate_is_on: rays.is_some(),
            gate_rays: rays.unwrap_or(USUAL_RAYS),
            thread: WorkerThread::spawn(waker, || ()),
            costs: Default::default(),
            gate: Task::default(),
        }
    }

    /// What the sample costs in a side's tree, or for a moment in the one before.
    pub fn cost(&self, side: Side) -> Option<&RayCost> {
        self.costs[side].value()
    }

    /// The gate's result for the trees on show, or why there is none.
    pub fn gate(&self) -> Result<&GateResult, &str> {
        self.gate.value().ok_or(match self.gate.error() {
            Some(error) => error,
            None if !self.gate_is_on => "Do the same rays hit the same things in A and in B?",
            None if self.gate.is_busy() => "Tracing…",
            None => "It runs once both trees are built and at rest.",
        })
    }

    /// Whether the gate is on and has yet to speak of the trees on show.
    pub fn is_pending(&self) -> bool {
        self.gate_is_on && self.gate.value().is_none() && self.gate.error().is_none()
    }

    /// What the gate was to check and did not.
    pub fn not_checked(&self) -> Vec<String> {
        let failed = self.gate.error().map(|why| format!("the rays: {why}"));
        self.gate.value().map_or(Vec::from_iter(failed), |gate| gate.run.not_checked())
    }

    pub fn findings(&self) -> &[(Side, Finding)] {
        self.gate.value().map_or(&[], |gate| &gate.findings)
    }

    pub(super) fn cancel(&mut self) {
        self.gate_is_on &= !self.gate.is_busy();
    }

    pub(super) fn status(&self) -> [(Option<Status>, &'static str); 2] {
        let sampling = self.costs.iter().find_map(Task::status);
        [(self.gate.status(), "Gate:"), (sampling, "Sampling rays")]
    }

    /// A sample is never given up for a newer tree's, or none would end while a scene moves.
    pub(super) fn advance_costs(&mut self, trees: [Option<Arc<Inspected>>; 2]) {
        for (cost, tree) in self.costs.iter_mut().zip(trees) {
            cost.poll();
            match tree {
                None => *cost = Task::default(),
                Some(_) if cost.is_busy() => {}
                Some(tree) => cost.ask(&self.thread, Same(tree), |(), Same(tree), _| {
                    Ok(RayCost::of_sample(tree.ray_tree(), tree.instances()))
                }),
            }
        }
    }

    /// `trees` are those on show, once neither is about to be replaced.
    pub(super) fn advance_gate(
        &mut self,
        thread: &WorkerThread<Runner>,
        trees: Option<[Arc<Inspected>; 2]>,
    ) {
        let Some(trees) = trees.filter(|_| self.gate_is_on) else {
            self.gate = Task::default();
            return;
        };
        let key = (trees.map(Same), self.gate_rays);
        if !self.gate.was_asked(&key) {
            self.gate.discard_value();
        }
        self.gate.ask(thread, key, |runner, ([Same(a), Same(b)], rays), progress| {
            if let Some(how) = Comparison::different_instances([&a, &b]) {
                anyhow::bail!("{how}, so their rays cannot agree");
            }
            anyhow::ensure!(!a.build_failed() && !b.build_failed(), "a build gave no tree");
            let run = gate(runner, [&a, &b], rays, progress)?;
            let findings = run.findings(a.instances(), [a.is_broken(), b.is_broken()]).into_iter();
            let findings = findings.map(|(side, finding)| (Side::BOTH[side], finding));
            Ok(GateResult { findings: findings.collect(), run })
        });
        self.gate.poll();
    }
}
