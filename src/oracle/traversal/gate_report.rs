//! What the gate checked, what it found and what it could not check.

use serde::Serialize;

use super::disagreement::{Culprit, Disagreement, SIDES};
use super::{MAX_STEPS, RayCost, STACK_SIZE};
use crate::tlas::RayStatus;

/// The result of the gate.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct GateReport {
    /// Rays sent through both trees: fewer than were asked for if the gate failed early.
    pub rays: u64,
    /// Those traced again in `f64` because they tied, differed or did not finish.
    pub retraced: u64,
    /// Those in the sample against brute force.
    pub brute_forced: u64,
    /// Those whose result in A or B is not the exact one, but is within the rounding of `f32`.
    pub too_close: u64,
    /// Those that the tracer did not finish, in A and in B.
    pub unfinished: [UnfinishedRays; 2],
    /// The cost of the primary, shadow and random rays in A and in B themselves, never in a copy.
    pub costs: [RayCost; 2],
    /// Whether the tracer walked a binarised copy of A, and of B.
    pub binarised: [bool; 2],
    /// Why the hits in A, and in B, were not judged, if they were not.
    #[serde(skip)]
    pub why_unjudged: [Option<&'static str>; 2],
    /// The first wrong answer for each of the first few causes. With none, the gate is passed.
    #[serde(skip)]
    pub disagreements: Vec<Disagreement>,
}

/// How many rays came to neither a hit nor a miss in one tree, by reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct UnfinishedRays {
    /// Those that overflowed the stack.
    pub out_of_stack: u64,
    /// Those that reached the step limit.
    pub out_of_steps: u64,
    /// Those that met a node index out of range.
    pub bad_index: u64,
}

impl UnfinishedRays {
    pub(super) fn include(&mut self, status: RayStatus) {
        self.out_of_stack += u64::from(status == RayStatus::OutOfStack);
        self.out_of_steps += u64::from(status == RayStatus::OutOfSteps);
        self.bad_index += u64::from(status == RayStatus::BadIndex);
    }

    fn total(&self) -> u64 {
        self.out_of_stack + self.out_of_steps + self.bad_index
    }
}

impl GateReport {
    /// What was checked and the outcome, such as `1000 against brute force: all agree`.
    pub fn summary(&self) -> String {
        let blames = |culprit| self.disagreements.iter().any(|wrong| wrong.culprit == culprit);
        let sides = self.traced_names().zip(&self.unfinished).filter(|(_, rays)| rays.total() > 0);
        let unjudged = names(self.why_unjudged.map(|why| why.is_some()));
        let unfinished =
            Vec::from_iter(sides.map(|(side, rays)| format!("{} in {side}", rays.total())));
        let outcome = match (blames(Culprit::Tree), blames(Culprit::Traversal)) {
            (true, true) => "some disagree, and the traversal is wrong",
            (true, false) => "some disagree",
            (false, true) => "the traversal is wrong",
            (false, false) if unjudged.is_some() => "no wrong answer",
            (false, false) if unfinished.is_empty() => "all agree",
            (false, false) => "those that finished agree",
        };
        let mut summary = format!("{} against brute force: {outcome}", self.brute_forced);
        if let Some(sides) = unjudged {
            summary += &format!("; the hits in {sides} were not judged");
        }
        if !unfinished.is_empty() {
            summary += &format!("; {} did not finish", unfinished.join(" and "));
        }
        if self.too_close > 0 {
            summary += &format!(" ({} too close to call in f32)", self.too_close);
        }
        summary
    }

    /// Which trees the tracer had only a copy of, such as `a binarised copy of A`.
    pub fn copies(&self) -> Option<String> {
        let noun =
            if self.binarised == [true; 2] { "binarised copies" } else { "a binarised copy" };
        names(self.binarised).map(|sides| format!("{noun} of {sides}"))
    }

    /// The hits that were not judged, and the rays for which the tracer gave no answer, as phrases to
    /// follow "not checked: ".
    pub fn not_checked(&self) -> Vec<String> {
        let mut phrases = Vec::new();
        for (side, why) in SIDES.iter().zip(self.why_unjudged) {
            phrases.extend(why.map(|why| format!("what rays hit in {side}, as {why}")));
        }
        for (side, rays) in self.traced_names().zip(&self.unfinished) {
            let reasons = [
                (rays.out_of_stack, format!("overflowed the traversal's stack of {STACK_SIZE}")),
                (rays.out_of_steps, format!("reached the traversal's limit of {MAX_STEPS} steps")),
                (rays.bad_index, "met a node index out of range".into()),
            ];
            for (count, reason) in reasons.into_iter().filter(|&(count, _)| count > 0) {
                phrases.push(format!("{count} of {} rays in {side}, which {reason}", self.rays));
            }
        }
        phrases
    }

    fn traced_names(&self) -> impl Iterator<Item = String> {
        let suffixes = self.binarised.map(|is_copy| if is_copy { "'s binarised copy" } else { "" });
        SIDES.iter().zip(suffixes).map(|(side, suffix)| format!("{side}{suffix}"))
    }
}

/// The chosen sides, such as `A and B`, unless there are none.
fn names(chosen: [bool; 2]) -> Option<String> {
    let sides = SIDES.into_iter().zip(chosen).filter_map(|(side, chosen)| chosen.then_some(side));
    sides.map(String::from).reduce(|a, b| format!("{a} and {b}"))
}
