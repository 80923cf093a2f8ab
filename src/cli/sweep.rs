//! `tlascope sweep`.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Serialize;

use super::exit::Exit;
use super::output::Printer;
use super::progress_bar::with_bar;
use super::reproduce::Typed;
use super::run_options::RunOptions;
use super::run_view::{FindingLine, NotChecked};
use crate::case::{Source, edge_counts};
use crate::hunt::sweep::{Cell, Outcome, Subject, Sweep};
use crate::oracle::Finding;
use crate::scene::{GeneratorSpec, parse_count};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Only these generators, or `sort`, or `scan`.
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    only: Vec<Subject>,
    /// Leave these out, such as the scenes that your builder is not meant for.
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    skip: Vec<Subject>,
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
    options: RunOptions,
    #[command(flatten)]
    printer: Printer,
}

#[derive(Serialize)]
struct SweepView {
    ok: bool,
    builder: &'static str,
    /// Fewer than the grid has if a build passed its deadline.
    cases: usize,
    failures: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    not_checked: Vec<String>,
    runs: Vec<CellView>,
}

#[derive(Serialize)]
struct CellView {
    /// A generator's source text, or the name of a primitive.
    source: String,
    builder: &'static str,
    instances: u32,
    ok: bool,
    /// The first error alone.
    findings: Vec<Finding>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    not_checked: Vec<String>,
    /// Why the cell could not be run.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reproduce: Option<String>,
}

pub(super) fn run(args: &Args, typed: &Typed) -> anyhow::Result<Exit> {
    let mut sweep = Sweep::new(args.options.case.builder()?, args.options.case.criteria);
    sweep.seed = args.seed;
    if let Some(max) = args.max_n {
        sweep.counts = edge_counts(max);
    } else if !args.n.is_empty() {
        sweep.counts.clone_from(&args.n);
    }
    if !args.only.is_empty() {
        sweep.subjects.clone_from(&args.only);
    }
    let skipped = Vec::from_iter(sweep.subjects.extract_if(.., |it| args.skip.contains(it)));
    anyhow::ensure!(!sweep.subjects.is_empty(), "--skip leaves nothing to sweep");

    let (mut runner, mut cells) = (args.options.runner(), Vec::new());
    let mut not_checked =
        with_bar(|progress| sweep.run(&mut runner, progress, &mut |cell| cells.push(cell)))?;

    let runs = Vec::from_iter(cells.iter().map(|cell| view(&sweep, cell, &args.options, typed)));
    let mut cases_with = BTreeMap::<_, usize>::new();
    runs.iter()
        .flat_map(|run| &run.not_checked)
        .for_each(|gap| *cases_with.entry(gap).or_default() += 1);
    not_checked.extend(cases_with.iter().map(|(gap, cases)| format!("in {cases} cases, {gap}")));
    not_checked.extend(skipped.iter().map(|subject| format!("{subject}, which was skipped")));
    let is_refused = runs.iter().any(|run| run.error.is_some());
    let summary = SweepView {
        ok: runs.iter().all(|run| run.ok),
        builder: sweep.builder.name(),
        cases: cells.len(),
        failures: cells.iter().filter_map(|cell| cell.outcome.failure()).count(),
        not_checked,
        runs,
    };
    args.printer.text(text(&sweep, &cells, &summary)?)?;
    args.printer.json(&summary)?;
    Ok(if is_refused { Exit::BadInput } else { Exit::of(summary.ok) })
}

fn view(sweep: &Sweep, cell: &Cell, options: &RunOptions, typed: &Typed) -> CellView {
    let (source, command) = match cell.subject {
        Subject::Scene(generator) => {
            let source = Source::Generator(sweep.spec(generator, cell.count));
            (source.to_string(), options.check_command(typed, &source, &options.case.reading))
        }
        Subject::Primitive(primitive) => {
            let (count, seed) = (cell.count.to_string(), sweep.seed.to_string());
            let words = ["sweep", "--only", primitive.name(), "--n", &count, "--seed", &seed];
            (primitive.name().into(), typed.command::<RunOptions>(&words.map(AsRef::as_ref), &[]))
        }
    };
    let failure = cell.outcome.failure();
    let (not_checked, error) = match cell.outcome.clone() {
        Outcome::Passed(gaps) => (gaps, None),
        Outcome::EditsUnused => {
            (vec!["the edited files, none of which is used there".into()], None)
        }
        Outcome::Failed(_) => (Vec::new(), None),
        Outcome::Refused(why) => (Vec::new(), Some(why)),
    };
    CellView {
        source,
        builder: sweep.builder.name(),
        instances: cell.count,
        ok: failure.is_none() && error.is_none(),
        findings: failure.into_iter().cloned().collect(),
        not_checked,
        error,
        reproduce: failure.map(|_| command),
    }
}

/// The grid, and the first failure and the first refusal of each row.
fn text(sweep: &Sweep, cells: &[Cell], summary: &SweepView) -> Result<String, std::fmt::Error> {
    let row =
        |subject| cells.iter().zip(&summary.runs).filter(move |(cell, _)| cell.subject == subject);
    let mark = |(cell, _): (&Cell, _)| match cell.outcome {
        Outcome::Passed(_) => '.',
        Outcome::EditsUnused => '-',
        Outcome::Failed(_) => 'X',
        Outcome::Refused(_) => '?',
    };
    let counts: Vec<String> = sweep.counts.iter().map(u32::to_string).collect();
    let mut text = format!("N = {}\n", counts.join(" "));
    for &subject in &sweep.subjects {
        writeln!(text, "{subject:>12} {}", String::from_iter(row(subject).map(mark)))?;
    }
    for &subject in &sweep.subjects {
        let failure = row(subject).find_map(|(cell, run)| {
            Some((cell.count, cell.outcome.failure()?, run.reproduce.as_ref()?))
        });
        if let Some((count, finding, command)) = failure {
            let finding = FindingLine(finding);
            writeln!(
                text,
                "FAIL {subject}, first at N = {count}\n  {finding}\n  reproduce: {command}"
            )?;
        }
        if let Some((count, why)) =
            row(subject).find_map(|(cell, run)| Some((cell.count, run.error.as_ref()?)))
        {
            writeln!(text, "not run: {subject} at N = {count}: {why}")?;
        }
    }
    let SweepView { builder, cases, runs, not_checked, .. } = summary;
    let passed = runs.iter().filter(|run| run.ok).count();
    write!(text, "{passed} of {cases} cases passed with {builder}")?;
    if *cases < sweep.counts.len() * sweep.subjects.len() {
        write!(text, "; a build passed its deadline, so the rest were not run")?;
    }
    write!(text, "{}", NotChecked(not_checked))?;
    Ok(text)
}
