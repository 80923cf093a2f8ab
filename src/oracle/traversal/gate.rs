//! The A/B gate: the same rays through two trees, and some of them against brute force.
//!
//! Comparing `f32` hits within a tolerance would raise false alarms on grazing rays and miss small
//! defects. Here the `f32` results only pick the suspects, and each suspect is settled exactly.

use rayon::prelude::*;

use super::sample::Sampler;
use super::{Answer, RayCost, RayKind};
use crate::oracle::{Finding, Kind};
use crate::scene::InstanceSet;
use crate::tlas::{Query, Ray, RayResult, RayStatus, Tlas};

/// Batches double up to the largest, so that a badly broken tree is given up on early.
const FIRST_BATCH: u32 = 16;
const LARGEST_BATCH: u32 = 1 << 18;
/// The gate stops when it has this many.
const MOST_DISAGREEMENTS: usize = 16;
/// Box tests that brute force may spend on each kind of ray.
const BRUTE_FORCE_TESTS: usize = 2_000_000;

/// A ray that one tree answers wrongly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disagreement {
    /// Which tree: 0 for A, 1 for B.
    pub side: usize,
    /// Where the ray comes from.
    pub kind: RayKind,
    /// The ray.
    pub ray: Ray,
    /// What it finds in the tree.
    pub found: Answer,
    /// What it finds by brute force.
    pub expected: Answer,
}

impl std::fmt::Display for Disagreement {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { kind, found, expected, .. } = self;
        let tree = ["A", "B"][self.side];
        write!(formatter, "a {kind} ray {found} in tree {tree}; by brute force it {expected}")
    }
}

impl Disagreement {
    /// The finding, which names the instance that the ray should hit and carries the ray.
    pub fn finding(&self, instances: &InstanceSet) -> Finding {
        let row = match self.expected {
            Answer::Hit { payload, .. } => instances.row_of(payload),
            _ => None,
        };
        let finding = Finding::new(Kind::RayDisagreement, self.to_string()).at_row(row);
        Finding { ray: Some(self.ray), ..finding }
    }
}

/// What the gate saw.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct GateReport {
    /// Rays sent through both trees: fewer than were asked for if the gate failed early.
    pub rays: u64,
    /// Those traced again in `f64` because they tied, differed or did not finish.
    pub retraced: u64,
    /// Those in the sample against brute force.
    pub brute_forced: u64,
    /// The cost of the primary, shadow and random rays in A and in B.
    pub costs: [RayCost; 2],
    /// The first few wrong answers. None means that the gate is passed.
    #[serde(skip)]
    pub disagreements: Vec<Disagreement>,
}

/// Sends `count` rays through trees A and B of the same instances. `trace` gives each tree's results
/// for a batch of rays, from the GPU or from the twin.
pub fn gate<E>(
    instances: &InstanceSet,
    trees: [&Tlas; 2],
    count: u32,
    mut trace: impl FnMut(&[Ray], Query) -> Result<[Vec<RayResult>; 2], E>,
) -> Result<GateReport, E> {
    let (sampler, mut report) = (Sampler::new(instances), GateReport::default());
    let sample_size = (BRUTE_FORCE_TESTS / instances.len().max(1)).max(2) as u32;
    let kinds = RayKind::ALL.len() as u32;
    for (place, kind) in (0..).zip(RayKind::ALL) {
        let count = count / kinds + u32::from(place < count % kinds);
        let in_sample = |number: u32| number.is_multiple_of(count.div_ceil(sample_size));
        for numbers in batches(count) {
            let rays: Vec<_> =
                numbers.clone().into_par_iter().map(|n| sampler.ray(kind, n, count)).collect();
            let [a, b] = trace(&rays, kind.query())?;
            let is_suspect = |index: usize| !plainly_agree(&a[index], &b[index], kind.query());
            let wrong = rays.par_iter().enumerate().flat_map_iter(|(index, ray)| {
                let case = Case { instances, trees, kind, ray };
                match (in_sample(numbers.start + index as u32), is_suspect(index)) {
                    (true, _) => case.against_brute_force(),
                    (false, true) if !case.trees_agree() => case.against_brute_force(),
                    _ => Vec::new(),
                }
            });
            report.disagreements.par_extend(wrong);
            report.rays += rays.len() as u64;
            report.retraced += (0..rays.len()).filter(|&index| is_suspect(index)).count() as u64;
            report.brute_forced += numbers.filter(|&number| in_sample(number)).count() as u64;
            if kind != RayKind::Corner {
                report.costs[0].include(&a);
                report.costs[1].include(&b);
            }
            if report.disagreements.len() >= MOST_DISAGREEMENTS {
                report.disagreements.truncate(MOST_DISAGREEMENTS);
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

/// One ray to settle.
struct Case<'a> {
    instances: &'a InstanceSet,
    trees: [&'a Tlas; 2],
    kind: RayKind,
    ray: &'a Ray,
}

impl Case<'_> {
    fn answers(&self) -> [Answer; 2] {
        self.trees.map(|tree| Answer::by_walk(tree, self.instances, self.ray, self.kind.query()))
    }

    fn trees_agree(&self) -> bool {
        let [a, b] = self.answers();
        a.agrees_with(&b, self.kind.query())
    }

    fn against_brute_force(&self) -> Vec<Disagreement> {
        let (kind, ray) = (self.kind, *self.ray);
        let expected = Answer::by_brute_force(self.instances, &ray);
        let answers = self.answers().into_iter().enumerate();
        answers
            .filter(|(_, found)| !found.agrees_with(&expected, kind.query()))
            .map(|(side, found)| Disagreement { side, kind, ray, found, expected })
            .collect()
    }
}
