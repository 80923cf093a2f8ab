//! Every generator, and the sort and the scan on their own, at every edge N.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Instant;

use super::edge_counts;
use crate::case::error::refuse;
use crate::case::{Case, Criteria, Origin, Recipe, RunError};
use crate::oracle::{Finding, Kind};
use crate::run::passes::Primitive;
use crate::run::{Progress, Runner};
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
    /// How to build.
    pub recipe: Recipe,
    /// How to judge.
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
    /// Its row.
    pub subject: Subject,
    /// Its column.
    pub count: u32,
    /// The first error, or `None` if it passed.
    pub failure: Option<Finding>,
}

impl Sweep {
    /// The whole grid. Only GPU builders have the primitives.
    pub fn new(recipe: Recipe, criteria: Criteria) -> Self {
        let primitives = Primitive::ALL.into_iter().filter(|_| recipe.builder.is_gpu());
        let subjects = Generator::ALL.map(Subject::Scene).into_iter();
        Self {
            subjects: subjects.chain(primitives.map(Subject::Primitive)).collect(),
            counts: default_counts(),
            seed: GeneratorSpec::default().seed,
            recipe,
            criteria,
        }
    }

    /// The scene of a cell.
    pub fn spec(&self, generator: Generator, count: u32) -> GeneratorSpec {
        GeneratorSpec { generator, count, seed: self.seed }
    }

    /// Runs the cells, smallest N first, and hands each over as it ends. A build that overruns its
    /// deadline ends the sweep, since every further one would too.
    pub fn run(
        &self,
        runner: &mut Runner,
        progress: &Progress,
        on_cell: &mut dyn FnMut(Cell),
    ) -> Result<(), RunError> {
        let has_primitive =
            self.subjects.iter().any(|subject| matches!(subject, Subject::Primitive(_)));
        if has_primitive && !self.recipe.builder.is_gpu() {
            refuse!("the builder {} has no sort or scan to check on its own", self.recipe.builder);
        }
        let total = (self.counts.len() * self.subjects.len()) as u64;
        let cells = self
            .counts
            .iter()
            .flat_map(|&count| self.subjects.iter().map(move |&subject| (subject, count)));
        for (done, (subject, count)) in (0..).zip(cells) {
            progress.step(format!("{subject}, N = {count}"), done, total)?;
            let start = Instant::now();
            let failure = self.first_error(runner, subject, count, &progress.silent())?;
            let overran = failure.as_ref().is_some_and(|failure| failure.kind == Kind::BuildFailed)
                && start.elapsed() >= runner.deadline(count as usize);
            on_cell(Cell { subject, count, failure });
            if overran {
                break;
            }
        }
        Ok(())
    }

    fn first_error(
        &self,
        runner: &mut Runner,
        subject: Subject,
        count: u32,
        progress: &Progress,
    ) -> Result<Option<Finding>, RunError> {
        match subject {
            Subject::Scene(generator) => {
                let spec = self.spec(generator, count);
                let case = Case {
                    source: spec.to_string(),
                    instances: Arc::new(spec.generate()),
                    origin: Origin::Build(self.recipe.clone()),
                    criteria: self.criteria,
                };
                Ok(runner.check(&case, progress)?.findings.first_error().cloned())
            }
            Subject::Primitive(primitive) => {
                match runner.trace_primitive(primitive, count, self.seed, &self.recipe) {
                    Ok(trace) => Ok(trace.findings().next()),
                    Err(error) => error.into_finding().map(Some),
                }
            }
        }
    }
}

fn default_counts() -> Vec<u32> {
    edge_counts(EVERY_EDGE_UP_TO).into_iter().chain(edge_counts(LAST_EDGE_UP_TO).pop()).collect()
}
