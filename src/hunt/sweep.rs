//! Every generator, and the sort and the scan on their own, at every edge N.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::case::passes::PassChecks;
use crate::case::{Builder, Case, Criteria, Report, RunError, edge_counts, refuse};
use crate::gpu::Plan;
use crate::oracle::Finding;
use crate::run::{Adapter, Primitive, Progress, Runner, check, passes};
use crate::scene::{Generator, GeneratorSpec, SpecError};

/// Past several tiles of every pass, and still a matter of seconds on a software adapter.
const EVERY_EDGE_UP_TO: u32 = 32_769;

/// One more column, for the long tiles that the fused sort has only in large scenes.
const LAST_EDGE_UP_TO: u32 = 300_000;

/// A row of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// Whole builds of a generated scene.
    Scene(Generator),
    /// A primitive on its own, with input that no scene gives it.
    Primitive(Primitive),
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Scene(generator) => generator.name(),
            Self::Primitive(primitive) => primitive.name(),
        })
    }
}

impl FromStr for Subject {
    type Err = SpecError;

    fn from_str(name: &str) -> Result<Self, SpecError> {
        match Primitive::ALL.into_iter().find(|primitive| primitive.name() == name) {
            Some(primitive) => Ok(Self::Primitive(primitive)),
            None => name.parse().map(Self::Scene),
        }
    }
}

/// The grid to run.
#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    pub builder: Builder,
    pub criteria: Criteria,
    /// The rows.
    pub subjects: Vec<Subject>,
    /// The columns.
    pub counts: Vec<u32>,
    /// Chooses the scenes and the keys.
    pub seed: u64,
}

/// The result for one subject at one N.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub subject: Subject,
    pub count: u32,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// With what the pass does not cover.
    Passed(Vec<String>),
    /// It passed on built-in shaders alone, which says nothing about the edited ones.
    EditsUnused,
    /// With the first error.
    Failed(Box<Finding>),
    /// Why it could not be run, such as a limit of the device.
    Refused(String),
}

impl Outcome {
    pub fn failure(&self) -> Option<&Finding> {
        if let Self::Failed(finding) = self { Some(finding) } else { None }
    }
}

impl Sweep {
    /// The whole grid. Only GPU builders have the primitives.
    pub fn new(builder: Builder, criteria: Criteria) -> Self {
        let primitives = Primitive::ALL.into_iter().filter(|_| builder.is_gpu());
        let subjects = Generator::ALL.map(Subject::Scene).into_iter();
        Self {
            subjects: subjects.chain(primitives.map(Subject::Primitive)).collect(),
            counts: default_counts(),
            seed: GeneratorSpec::default().seed,
            builder,
            criteria,
        }
    }

    /// The scene of a cell.
    pub fn spec(&self, generator: Generator, count: u32) -> GeneratorSpec {
        GeneratorSpec { generator, count, seed: self.seed }
    }

    /// Runs the cells, column by column, and hands each over as it ends. A build that overruns its
    /// deadline ends the sweep, since every further one would too.
    ///
    /// It returns what no cell checked of edited shaders, and is refused if no cell uses any.
    pub fn run(
        &self,
        runner: &mut Runner,
        progress: &Progress,
        on_cell: &mut dyn FnMut(Cell),
    ) -> Result<Vec<String>, RunError> {
        let column = |&count| self.subjects.iter().map(move |&subject| (subject, count));
        let cells = Vec::from_iter(self.counts.iter().flat_map(column));
        let adapter = self.builder.is_gpu().then(|| runner.adapter()).transpose()?;
        let plan = |&cell| self.plan(cell, adapter.as_ref()).transpose();
        let plans: Vec<Plan> = cells.iter().filter_map(plan).collect::<Result<_, _>>()?;
        self.builder.ensure_edits_used(&plans)?;

        let edits = self.builder.edits();
        for (index, &(subject, count)) in cells.iter().enumerate() {
            progress.step(format!("{subject}, N = {count}"), index as u64, cells.len() as u64)?;
            let (outcome, overran) = match self.run_cell(runner, subject, count, &progress.silent())
            {
                Ok((None, _)) if edits.is_some_and(|it| !it.are_used_by(&plans[index..=index])) => {
                    (Outcome::EditsUnused, false)
                }
                Ok((failure, report)) => {
                    let overran = report.as_ref().is_some_and(Report::overran);
                    // The edits are spoken of once, for the whole sweep.
                    let report = report.map(|it| Report { unchecked_edits: Vec::new(), ..it });
                    let passed =
                        || Outcome::Passed(report.iter().flat_map(Report::not_checked).collect());
                    (failure.map(Box::new).map_or_else(passed, Outcome::Failed), overran)
                }
                Err(RunError::Refused(why)) if self.builder.is_gpu() => {
                    (Outcome::Refused(why), false)
                }
                Err(error) => {
                    let overran = error.overran().is_some();
                    (Outcome::Failed(Box::new(error.into_finding()?)), overran)
                }
            };
            on_cell(Cell { subject, count, outcome });
            if overran {
                break;
            }
        }
        let is_software = adapter.is_some_and(|adapter| adapter.is_software);
        Ok(edits.map(|edits| edits.not_checked(&plans, is_software)).unwrap_or_default())
    }

    /// A cell's dispatches, if the builder has any.
    fn plan(
        &self,
        (subject, count): (Subject, u32),
        adapter: Option<&Adapter>,
    ) -> Result<Option<Plan>, RunError> {
        Ok(match (&self.builder, adapter, subject) {
            (Builder::Gpu(gpu, _), Some(Adapter { limits, .. }), _) => Some(match subject {
                Subject::Scene(_) => gpu.plan(count, limits),
                Subject::Primitive(primitive) => primitive.plan(gpu, count, limits),
            }),
            (_, _, Subject::Scene(_)) => None,
            (builder, ..) => {
                refuse!("the builder {builder} has no sort or scan to check on its own")
            }
        })
    }

    /// The first error, and a scene's report.
    fn run_cell(
        &self,
        runner: &mut Runner,
        subject: Subject,
        count: u32,
        progress: &Progress,
    ) -> Result<(Option<Finding>, Option<Report>), RunError> {
        let generator = match subject {
            Subject::Scene(generator) => generator,
            Subject::Primitive(primitive) => {
                let checks = self.check_primitive(runner, primitive, count)?;
                return Ok((checks.findings().next(), None));
            }
        };
        if let Builder::Gpu(gpu, _) = self.builder {
            gpu.ensure_room(count, &runner.adapter()?.limits)?;
        }
        let spec = self.spec(generator, count);
        let case =
            Case::of_build(spec.to_string(), Arc::new(spec.generate()), self.builder.clone());
        let report = check(runner, &Case { criteria: self.criteria, ..case }, progress)?;
        Ok((report.findings.first_error().cloned(), Some(report)))
    }

    /// The verdict on each step of a primitive's cell.
    pub fn check_primitive(
        &self,
        runner: &mut Runner,
        primitive: Primitive,
        count: u32,
    ) -> Result<PassChecks, RunError> {
        let Builder::Gpu(gpu, edits) = &self.builder else {
            refuse!("the builder {} has no sort or scan to check on its own", self.builder);
        };
        passes::check_primitive(runner, gpu, edits, (primitive, count), self.seed)
    }
}

fn default_counts() -> Vec<u32> {
    edge_counts(EVERY_EDGE_UP_TO).into_iter().chain(edge_counts(LAST_EDGE_UP_TO).pop()).collect()
}
