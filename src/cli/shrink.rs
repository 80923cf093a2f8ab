//! `tlascope shrink`.

use std::path::PathBuf;

use serde_json::json;

use super::exit::Exit;
use super::output::{Printer, inline};
use super::progress_bar::with_bar;
use super::reproduce::{Typed, argument};
use super::run_options::RunOptions;
use super::run_view::{NotChecked, RunView};
use super::signals;
use crate::case::{Fixture, Source, TreeChoice, ensure_not_referenced};
use crate::formats::check_writable;
use crate::hunt::shrink;
use crate::run::RunnerOptions;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A generator or a file whose build fails.
    source: Source,
    /// The fixture to write. Ctrl-C stops the search and writes the best case so far.
    #[arg(short, long, value_name = "FILE.case.json")]
    output: PathBuf,
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    printer: Printer,
}

/// The options that a fixture does not apply by itself.
#[derive(Debug, clap::Args)]
struct Unrecorded {
    #[command(flatten)]
    device: RunnerOptions,
    #[arg(long)]
    builder_cmd: Option<String>,
    #[arg(long)]
    layout: Option<String>,
    #[arg(long)]
    unbounded_loops: bool,
}

pub(super) fn run(args: &Args, typed: &Typed) -> anyhow::Result<Exit> {
    let Args { source, output, options, printer } = args;
    // Before the search, which would otherwise be lost.
    Fixture::check_name(output)?;
    ensure_not_referenced(output, source, &options.case.reading)?;
    check_writable(output)?;

    let mut runner = options.runner();
    // Built by a builder that nobody chose, a damaged dump would pass.
    let is_chosen = options.case.settings.chooses_builder();
    let choice = if is_chosen { TreeChoice::Rebuild } else { TreeChoice::Replay };
    let case = runner.open(source, choice, &options.case)?;
    let mut report = with_bar(|progress| {
        signals::only_cancel(progress);
        shrink(&mut runner, &case, progress)
    })?;
    if report.passed() {
        let mut gaps = report.not_checked();
        gaps.extend(
            case.damage.iter().map(|damage| format!("all instances, since {}", damage.message)),
        );
        printer.text(format_args!(
            "{} passes with {}: nothing to shrink, and no fixture written{}",
            inline(source),
            case.builder_name(),
            NotChecked(&gaps)
        ))?;
        printer.json(&json!({ "ok": true, "output": null, "runs": [], "not_checked": gaps }))?;
        return Ok(Exit::Passed);
    }
    Fixture::of(&report).save(output)?;

    let fixture = Source::File(output.clone());
    report.case.source = fixture.to_string();
    let command = typed.command::<Unrecorded>(&["check".as_ref(), &argument(&fixture)], &[]);
    let run = RunView::new(&report).reproduced_by(command);
    let (before, after) = (case.instances.len(), report.case.instances.len());
    let name = inline(&fixture);
    printer.text(format_args!("{run}\nshrank {before} instances to {after}, and wrote {name}"))?;
    let output = report.case.source;
    printer.json(
        &json!({ "ok": false, "output": output, "instances_before": before, "runs": [run] }),
    )?;
    Ok(Exit::ErrorsFound)
}
