//! Cuts a failing case down: fewer instances and rounder numbers, while the same failure stays.
//!
//! This is delta debugging with a cap on the tries at each chunk size. Without the cap, a fault
//! that needs a whole tile of instances would cost one build for each of them.

mod rounding;

use std::ops::Range;
use std::sync::Arc;

use rounding::Rounding;

use crate::case::{Builder, Case, Criteria, Report, RunError, refuse};
use crate::oracle::{Finding, Kind, Pass};
use crate::run::{Progress, Runner, check};
use crate::scene::InstanceSet;
use crate::tlas::Row;

/// Fruitless tries at one chunk size before the next smaller one.
const TRIES_PER_CHUNK_SIZE: usize = 16;

/// Boxes are rounded one by one in a case of at most this many.
const FEW_INSTANCES: usize = 8;

/// Builds of a failing case, to see whether it always fails.
const STEADINESS_BUILDS: u32 = 6;

/// Builds of a passing case, to see whether it sometimes fails; also the most for any candidate.
const RARE_FAILURE_BUILDS: u32 = 512;

/// A candidate gets enough builds to fail this often, so it passes by luck once in 150 tries.
const EXPECTED_FAILURES: u32 = 5;

/// Returns the report of the smallest case found, or the case's own if it passes.
///
/// Cancelling ends the search with the best so far.
pub fn shrink(runner: &mut Runner, case: &Case, progress: &Progress) -> Result<Report, RunError> {
    if case.builder().is_none() {
        refuse!(
            "a dump cannot be built again; to shrink, name its builder with --builder or --builder-cmd"
        );
    }
    // The builder is what is searched for a fault, whatever gave the instances.
    let case = &Case { damage: None, ..case.clone() };
    let best = first_failure(runner, case, progress)?;
    let Some(symptom) = Symptom::of(&best) else { return Ok(best) };
    // Every candidate that still hung the GPU would leave another device behind.
    if best.overran() && best.adapter.is_some() {
        return Ok(best);
    }

    let mut search = Search { runner, progress, symptom, case: case.clone(), best, tries: 0 };
    if let Some(repeats) = search.best.repeats.filter(|_| symptom.kind == Kind::Race) {
        let enough = repeats.builds.saturating_mul(EXPECTED_FAILURES).div_ceil(repeats.failures);
        search.case.criteria.repeat = Some(enough.min(RARE_FAILURE_BUILDS.max(repeats.builds)));
    }
    match search.run() {
        Ok(()) | Err(RunError::Cancelled) => Ok(search.best),
        Err(error) => Err(error),
    }
}

/// Checks the case as it is, and then with enough repeats to show whether its failure is rare.
fn first_failure(
    runner: &mut Runner,
    case: &Case,
    progress: &Progress,
) -> Result<Report, RunError> {
    let report = check(runner, case, progress)?;
    let builds = match report.findings.first_error().map(|error| error.kind) {
        _ if case.criteria.repeat.is_some() => return Ok(report),
        Some(Kind::BuildFailed) => return Ok(report),
        None if case.builder().and_then(Builder::edits).is_some() => RARE_FAILURE_BUILDS,
        _ => STEADINESS_BUILDS,
    };
    let mut repeat = |builds| {
        let criteria = Criteria { repeat: Some(builds), ..case.criteria };
        check(runner, &Case { criteria, ..case.clone() }, progress)
    };
    let mut again = repeat(builds);
    if !report.passed() && again.as_ref().is_ok_and(Report::passed) {
        again = repeat(RARE_FAILURE_BUILDS);
    }
    match again {
        Ok(again) if report.passed() || again.findings.counts().contains_key(&Kind::Race) => {
            Ok(again)
        }
        Err(error) if report.passed() || error != RunError::Cancelled => Err(error),
        _ => Ok(report),
    }
}

/// What a smaller case must still show.
#[derive(Clone, Copy, PartialEq)]
struct Symptom {
    kind: Kind,
    pass: Option<Pass>,
    /// A wrong pass can still give a valid tree, which would be a weaker fixture.
    breaks_the_tree: bool,
}

impl Symptom {
    fn of(report: &Report) -> Option<Self> {
        let findings = &report.findings;
        let is_race = |finding: &&Finding| finding.kind == Kind::Race;
        let race = findings.listed().iter().find(is_race);
        let &Finding { kind, pass, .. } =
            race.or(findings.first_defect()).or(findings.first_error())?;
        Some(Self { kind, pass, breaks_the_tree: report.is_broken() })
    }

    fn shows_in(&self, report: &Report) -> bool {
        let first = report.findings.listed().iter().find(|finding| finding.kind == self.kind);
        first.is_some_and(|finding| finding.pass == self.pass)
            && (report.is_broken() || !self.breaks_the_tree)
    }
}

struct Search<'a> {
    runner: &'a mut Runner,
    progress: &'a Progress,
    symptom: Symptom,
    /// How candidates are built and judged.
    case: Case,
    best: Report,
    tries: u64,
}

impl Search<'_> {
    fn run(&mut self) -> Result<(), RunError> {
        self.remove_instances()?;
        self.round(0..self.len())?;
        // Rounding makes boxes alike, so that more of them can go.
        self.remove_instances()?;
        if self.len() <= FEW_INSTANCES {
            (0..self.len()).try_for_each(|row| self.round(row..row + 1))?;
        }
        if self.best.case.instances.ids().is_some() {
            self.attempt(InstanceSet::new(self.best.case.instances.boxes().to_vec()))?;
        }
        Ok(())
    }

    fn len(&self) -> usize {
        self.best.case.instances.len()
    }

    /// Chunks are powers of two, so that removing a large one keeps N's place within a tile.
    fn remove_instances(&mut self) -> Result<(), RunError> {
        loop {
            let before = self.len();
            for level in (0..before.next_power_of_two().ilog2()).rev() {
                self.remove_chunks(1 << level)?;
            }
            if self.len() == before || self.len() > TRIES_PER_CHUNK_SIZE {
                return Ok(());
            }
        }
    }

    fn remove_chunks(&mut self, size: usize) -> Result<(), RunError> {
        let (mut end, mut misses) = (self.len(), 0);
        while end > 0 && misses < TRIES_PER_CHUNK_SIZE && size < self.len() {
            let chunk = end.saturating_sub(size)..end;
            let instances = &self.best.case.instances;
            let kept: Vec<Row> =
                instances.rows().filter(|row| !chunk.contains(&row.get())).collect();
            misses += usize::from(!self.attempt(instances.subset(&kept))?);
            end = chunk.start;
        }
        Ok(())
    }

    /// Gives each axis of these rows the plainest numbers that keep the failure.
    fn round(&mut self, rows: Range<usize>) -> Result<(), RunError> {
        for axis in 0..3 {
            for rounding in Rounding::ALL {
                let mut rounded = InstanceSet::clone(&self.best.case.instances);
                rounded.boxes_mut()[rows.clone()].iter_mut().for_each(|b| rounding.apply(b, axis));
                if rounded == *self.best.case.instances || self.attempt(rounded)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Keeps the candidate if it still fails.
    fn attempt(&mut self, instances: InstanceSet) -> Result<bool, RunError> {
        self.tries += 1;
        let label = format!("shrinking: {} instances after {} tries", self.len(), self.tries);
        self.progress.step(label, self.tries, 0)?;

        self.case.instances = Arc::new(instances);
        if let Some(builder @ Builder::Gpu(gpu, _)) = self.case.builder() {
            // A fixture that uses none of its edited files would be refused.
            let plan = gpu.plan(self.case.live_count(), &self.runner.adapter()?.limits);
            if builder.ensure_edits_used(&[plan]).is_err() {
                return Ok(false);
            }
        }
        let report = check(self.runner, &self.case, &self.progress.silent())?;
        let still_fails = self.symptom.shows_in(&report);
        if still_fails {
            self.best = report;
        }
        Ok(still_fails)
    }
}
