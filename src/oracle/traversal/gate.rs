//! The A/B gate: the same rays through two trees, and some of them against brute force.
//!
//! Two things are checked, each on its own. The trees: comparing `f32` hits within a tolerance would
//! raise false alarms on grazing rays and miss small defects, so the tracer's results only pick the
//! suspects, and each suspect is settled exactly. The traversal: each of its results is held to an
//! exact walk of the tree, within the rounding of `f32`.
//!
//! A tracer reads only our format, so it is given a binarised copy of any other tree. Its results are
//! held to that copy, while exact answers and costs come from the tree itself.

use rayon::prelude::*;

use super::ray_generator::RayGenerator;
use super::result_check::{Accuracy, ResultChecker};
use super::{Answer, Culprit, Disagreement, GateReport, RayKind, RayTree, trace_all};
use crate::scene::InstanceSet;
use crate::tlas::{Query, Ray, RayResult, RayStatus, Tlas};

/// Batches double up to the largest, so that a badly broken tree is given up on early.
const FIRST_BATCH: u32 = 16;
const LARGEST_BATCH: u32 = 1 << 18;
/// The gate stops after the batch in which it has met this many wrong answers, and lists no more.
const MAX_DISAGREEMENTS: usize = 16;
/// Box tests that brute force may spend on each kind of ray.
const BRUTE_FORCE_TESTS: usize = 2_000_000;

/// One of the gate's two trees.
#[derive(Clone, Copy, Debug)]
pub struct GateTree<'a> {
    /// The tree itself.
    pub tree: RayTree<'a>,
    /// What the tracer walks: the same, or its binarised copy.
    pub traced: &'a Tlas,
    /// Why boxes cannot say what a ray should hit in it, if they cannot. It is then never blamed.
    pub why_unjudged: Option<&'static str>,
}

impl<'a> From<&'a Tlas> for GateTree<'a> {
    fn from(tlas: &'a Tlas) -> Self {
        Self { tree: tlas.into(), traced: tlas, why_unjudged: None }
    }
}

/// Sends `count` rays through trees A and B of the same instances. `trace` gives each tree's results
/// for a batch of rays, from the GPU or from the twin.
pub fn gate<'a, E>(
    instances: &InstanceSet,
    trees: [impl Into<GateTree<'a>>; 2],
    count: u32,
    mut trace: impl FnMut(&[Ray], Query) -> Result<[Vec<RayResult>; 2], E>,
) -> Result<GateReport, E> {
    let (generator, trees) = (RayGenerator::new(instances), trees.map(Into::into));
    let mut report = GateReport {
        binarised: trees.map(|side| matches!(side.tree, RayTree::Decoded(_))),
        why_unjudged: trees.map(|side| side.why_unjudged),
        ..GateReport::default()
    };
    let results = trees.map(|side| ResultChecker::new(side.traced));
    let checker = RayChecker { instances, trees, results };
    let judged = trees.iter().filter(|side| side.why_unjudged.is_none()).count();
    let sample_size = (BRUTE_FORCE_TESTS / instances.len().max(1)).max(2) as u32;
    let kinds = RayKind::ALL.len() as u32;
    let mut wrong_answers = 0;
    for (place, kind) in (0..).zip(RayKind::ALL) {
        let count = count / kinds + u32::from(place < count % kinds);
        let in_sample =
            |number: u32| judged > 0 && number.is_multiple_of(count.div_ceil(sample_size));
        for numbers in batches(count) {
            let rays: Vec<_> =
                numbers.clone().into_par_iter().map(|n| generator.ray(kind, n, count)).collect();
            let [a, b] = trace(&rays, kind.query())?;
            let checks = rays.par_iter().enumerate().map(|(index, ray)| {
                let in_sample = in_sample(numbers.start + index as u32);
                checker.check(kind, ray, [&a[index], &b[index]], in_sample)
            });
            for check in checks.collect::<Vec<_>>() {
                wrong_answers += check.disagreements.len();
                check.add_to(&mut report);
            }
            if kind != RayKind::Corner {
                for (side, traced) in [a, b].into_iter().enumerate() {
                    let in_tree = || trace_all(trees[side].tree, &rays, kind.query());
                    let results = if report.binarised[side] { in_tree() } else { traced };
                    report.costs[side].include(&results);
                }
            }
            if wrong_answers >= MAX_DISAGREEMENTS {
                return Ok(report);
            }
        }
    }
    Ok(report)
}

fn batches(count: u32) -> impl Iterator<Item = std::ops::Range<u32>> {
    let from = move |start: u32| start..count.min(start + start.clamp(FIRST_BATCH, LARGEST_BATCH));
    std::iter::successors(Some(from(0)), move |last| Some(from(last.end)))
        .take_while(|batch| !batch.is_empty())
}

fn plainly_agree(a: &RayResult, b: &RayResult, query: Query) -> bool {
    match (a.status, b.status) {
        (RayStatus::Miss, RayStatus::Miss) => true,
        (RayStatus::Hit, RayStatus::Hit) => {
            query == Query::Any || (a.payload, a.t) == (b.payload, b.t)
        }
        _ => false,
    }
}

/// What the gate found out about one ray.
struct CheckedRay {
    statuses: [RayStatus; 2],
    is_retraced: bool,
    in_sample: bool,
    is_too_close: bool,
    disagreements: Vec<Disagreement>,
}

impl CheckedRay {
    fn add_to(self, report: &mut GateReport) {
        report.rays += 1;
        report.retraced += u64::from(self.is_retraced);
        report.brute_forced += u64::from(self.in_sample);
        report.too_close += u64::from(self.is_too_close);
        for (unfinished, status) in report.unfinished.iter_mut().zip(self.statuses) {
            unfinished.include(status);
        }
        for wrong in self.disagreements {
            let listed = &mut report.disagreements;
            if listed.len() < MAX_DISAGREEMENTS && !listed.iter().any(|l| l.has_same_cause(&wrong))
            {
                listed.push(wrong);
            }
        }
    }
}

struct RayChecker<'a> {
    instances: &'a InstanceSet,
    trees: [GateTree<'a>; 2],
    results: [ResultChecker<'a>; 2],
}

impl RayChecker<'_> {
    fn check(
        &self,
        kind: RayKind,
        ray: &Ray,
        [a, b]: [&RayResult; 2],
        in_sample: bool,
    ) -> CheckedRay {
        let query = kind.query();
        let agree = plainly_agree(a, b, query);
        let is_retraced = !agree && self.trees.iter().all(|side| side.why_unjudged.is_none());
        let in_a = self.results[0].check(ray, query, a);
        // An answer that the walk of A has confirmed needs no second walk.
        let in_b = if in_a == Accuracy::Right && agree {
            self.results[1].check_without_walk(ray, b)
        } else {
            self.results[1].check(ray, query, b)
        };

        let mut disagreements = Vec::new();
        if in_sample || is_retraced {
            disagreements = self.check_trees(kind, ray, in_sample);
        }
        for (side, (accuracy, result)) in [(in_a, a), (in_b, b)].into_iter().enumerate() {
            disagreements.extend((accuracy == Accuracy::Wrong).then(|| Disagreement {
                side,
                culprit: Culprit::Traversal,
                kind,
                ray: *ray,
                found: Answer::of_result(result),
                expected: self.results[side].exact_answer(ray, query),
            }));
        }
        let is_too_close = [in_a, in_b].contains(&Accuracy::TooClose);
        let statuses = [a.status, b.status];
        CheckedRay { statuses, is_retraced, in_sample, is_too_close, disagreements }
    }

    /// Walks both trees exactly. Brute force decides where they differ, and for a ray in the sample.
    fn check_trees(&self, kind: RayKind, &ray: &Ray, in_sample: bool) -> Vec<Disagreement> {
        let query = kind.query();
        let walk = |tree| Answer::by_walk(tree, self.instances, &ray, query);
        let answers = self.trees.map(|side| side.why_unjudged.is_none().then(|| walk(side.tree)));
        if !in_sample && matches!(answers, [Some(a), Some(b)] if a.agrees_with(&b, query)) {
            return Vec::new();
        }
        let (culprit, expected) = (Culprit::Tree, Answer::by_brute_force(self.instances, &ray));
        let judged = (0..).zip(answers).filter_map(|(side, found)| Some((side, found?)));
        judged
            .filter(|(_, found)| !found.agrees_with(&expected, query))
            .map(|(side, found)| Disagreement { side, culprit, kind, ray, found, expected })
            .collect()
    }
}
