//! `tlascope sweep`.

use std::fmt::Write;

use serde::Serialize;

use super::check::Options;
use super::output::Format;
use super::progress_bar::with_bar;
use super::run_view::FindingLine;
use super::unused::Unused;
use super::{Exit, Typed};
use crate::case::Builder;
use crate::hunt::edge_counts;
use crate::hunt::sweep::{Cell, Subject, Sweep};
use crate::oracle::Finding;
use crate::run::Runner;
use crate::scene::{GeneratorSpec, parse_count};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Only these generators, or `sort`, or `scan`.
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    only: Vec<Subject>,
    /// Every edge case up to this N [default: to 32769, and one N on each larger path of `gpu`].
    #[arg(long, value_name = "N", value_parser = parse_count)]
    max_n: Option<u32>,
    /// These N in place of the edge cases.
    #[arg(long, value_name = "N,...", value_parser = parse_count, value_delimiter = ',', conflicts_with = "max_n")]
    n: Vec<u32>,
    /// Chooses the scenes and the keys.
    #[arg(long, default_value_t = GeneratorSpec::default().seed)]
    seed: u64,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Summary {
    ok: bool,
    builder: Builder,
    /// Fewer than the grid has if a build passed its deadline.
    cases: usize,
    failures: usize,
    runs: Vec<CellView>,
}

#[derive(Serialize)]
struct CellView {
    /// A generator's source text, or the name of a primitive.
    source: String,
    builder: Builder,
    instances: u32,
    ok: bool,
    /// The first error alone.
    findings: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reproduce: Option<String>,
}

pub(super) fn run(args: &Args, typed: &Typed) -> anyhow::Result<Exit> {
    let mut sweep = Sweep::new(args.options.case.recipe()?, args.options.case.criteria);
    sweep.seed = args.seed;
    if let Some(max) = args.max_n {
        sweep.counts = edge_counts(max);
    } else if !args.n.is_empty() {
        sweep.counts.clone_from(&args.n);
    }
    if !args.only.is_empty() {
        sweep.subjects.clone_from(&args.only);
    }

    let (mut runner, mut cells) = (Runner::new(args.options.device.clone()), Vec::new());
    let mut unused = Unused::of(&args.options.case);
    for &count in &sweep.counts {
        unused.strike_build(&sweep.recipe, count, &mut runner)?;
    }
    unused.ensure_none()?;
    with_bar(|progress| sweep.run(&mut runner, progress, &mut |cell| cells.push(cell)))?;

    let failures = cells.iter().filter(|cell| cell.failure.is_some()).count();
    let runs = cells.iter().map(|cell| view(&sweep, cell, typed)).collect();
    let summary = Summary {
        ok: failures == 0,
        builder: sweep.recipe.builder,
        cases: cells.len(),
        failures,
        runs,
    };
    args.format.text(text(&sweep, &cells, &summary)?)?;
    args.format.json(&summary)?;
    Ok(if summary.ok { Exit::Passed } else { Exit::ErrorsFound })
}

fn view(sweep: &Sweep, cell: &Cell, typed: &Typed) -> CellView {
    let source = match cell.subject {
        Subject::Scene(generator) => sweep.spec(generator, cell.count).to_string(),
        Subject::Primitive(primitive) => primitive.name().to_owned(),
    };
    let command = || match cell.subject {
        Subject::Scene(_) => Options::command(typed, &source),
        Subject::Primitive(_) => {
            let (count, seed) = (cell.count.to_string(), sweep.seed.to_string());
            typed.command::<Options>(&["sweep", "--only", &source, "--n", &count, "--seed", &seed])
        }
    };
    CellView {
        reproduce: cell.failure.is_some().then(command),
        builder: sweep.recipe.builder,
        instances: cell.count,
        ok: cell.failure.is_none(),
        findings: cell.failure.iter().cloned().collect(),
        source,
    }
}

/// The grid, and the smallest failure of each row.
fn text(sweep: &Sweep, cells: &[Cell], summary: &Summary) -> Result<String, std::fmt::Error> {
    let row =
        |subject| cells.iter().zip(&summary.runs).filter(move |(cell, _)| cell.subject == subject);
    let counts: Vec<String> = sweep.counts.iter().map(u32::to_string).collect();
    let mut text = format!("N = {}\n", counts.join(" "));
    for &subject in &sweep.subjects {
        let marks: String = row(subject).map(|(_, run)| if run.ok { '.' } else { 'X' }).collect();
        writeln!(text, "{subject:>12} {marks}")?;
    }
    for &subject in &sweep.subjects {
        let failure = row(subject).find_map(|(cell, run)| {
            Some((cell.count, cell.failure.as_ref()?, run.reproduce.as_ref()?))
        });
        if let Some((count, finding, command)) = failure {
            writeln!(
                text,
                "FAIL {subject}, first at N = {count}\n  {}\n  reproduce: {command}",
                FindingLine(finding)
            )?;
        }
    }
    let Summary { builder, cases, failures, .. } = summary;
    write!(text, "{} of {cases} cases passed with {builder}", cases - failures)?;
    if *cases < sweep.counts.len() * sweep.subjects.len() {
        write!(text, "; a build passed its deadline, so the rest were not run")?;
    }
    Ok(text)
}
