//! `tlascope shrink`.

use std::path::{Path, PathBuf};

use serde_json::json;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::check::Options;
use super::output::Format;
use super::progress_bar::with_bar;
use super::run_view::RunView;
use super::unused::Unused;
use super::{Exit, Typed};
use crate::case::Fixture;
use crate::case::source::Source;
use crate::hunt::shrink;
use crate::run::{Runner, RunnerOptions};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A generator or a file whose build fails.
    source: Source,
    /// The fixture to write. Ctrl-C stops the search and writes the best case so far.
    #[arg(short, long, value_name = "FILE.case.json")]
    output: PathBuf,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    format: Format,
}

/// The options that a fixture does not record.
#[derive(Debug, clap::Args)]
struct Unrecorded {
    #[command(flatten)]
    device: RunnerOptions,
    #[arg(long)]
    builder_cmd: Option<String>,
    #[arg(long)]
    layout: Option<String>,
}

pub(super) fn run(args: &Args, typed: &Typed) -> anyhow::Result<Exit> {
    // Before the search, which would otherwise be lost.
    Fixture::check_name(&args.output)?;
    let has_folder = std::path::absolute(&args.output)?.parent().is_some_and(Path::is_dir);
    anyhow::ensure!(has_folder, "cannot write {}: there is no such folder", args.output.display());

    let mut runner = Runner::new(args.options.device.clone());
    let mut case = runner.open(&args.source, &args.options.case)?;
    // Built by a builder that nobody chose, a damaged dump would pass.
    if args.options.case.settings.chooses_builder() {
        case = case.rebuilt(&args.options.case)?;
    }
    Unused::ensure_none_in(&case, &args.options.case, &mut runner)?;
    let smallest = with_bar(|progress| {
        // A second signal does no more than the first, because `timeout` always sends two.
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, progress.cancel_flag())?;
        }
        anyhow::Ok(shrink(&mut runner, &case, progress)?)
    })?;
    let Some(mut report) = smallest else {
        let builder = case.builder_name();
        args.format.text(format_args!(
            "{} passes with {builder}: nothing to shrink, and no fixture written",
            case.source
        ))?;
        args.format.json(&json!({ "ok": true, "output": null, "runs": [] }))?;
        return Ok(Exit::Passed);
    };
    Fixture::of(&report).save(&args.output)?;

    let output = args.output.to_string_lossy();
    report.case.source = output.to_string();
    let run = RunView::new(&report).reproduced_by(typed.command::<Unrecorded>(&["check", &output]));
    let (before, after) = (case.instances.len(), report.case.instances.len());
    args.format
        .text(format_args!("{run}\nshrank {before} instances to {after}, and wrote {output}"))?;
    args.format.json(
        &json!({ "ok": false, "output": output, "instances_before": before, "runs": [run] }),
    )?;
    Ok(Exit::ErrorsFound)
}
