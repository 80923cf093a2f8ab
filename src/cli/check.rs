//! `tlascope check`.

use std::path::Path;

use anyhow::ensure;
use serde::Serialize;

use super::output::{Format, complain};
use super::progress_bar::with_bar;
use super::run_view::RunView;
use super::unused::Unused;
use super::{Exit, Typed};
use crate::case::CaseOptions;
use crate::case::source::Source;
use crate::formats::visible_files;
use crate::run::{Runner, RunnerOptions};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Generators, files, or folders to search for files.
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<Source>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    format: Format,
}

/// The options that decide a check's result, which other commands take too.
#[derive(Debug, clap::Args)]
pub(super) struct Options {
    #[command(flatten)]
    pub case: CaseOptions,
    #[command(flatten)]
    pub device: RunnerOptions,
}

impl Options {
    /// The `check` of one source under the options that were typed.
    pub fn command(typed: &Typed, source: &str) -> String {
        typed.command::<Self>(&["check", source])
    }
}

#[derive(Serialize)]
struct Summary {
    ok: bool,
    runs: Vec<RunView>,
    /// The sources that could not be run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<NotRun>,
}

#[derive(Serialize)]
struct NotRun {
    source: String,
    message: String,
}

pub(super) fn run(args: &Args, typed: &Typed) -> anyhow::Result<Exit> {
    let mut sources = Vec::new();
    for source in &args.sources {
        match source {
            Source::File(folder) if folder.is_dir() => sources.extend(sources_in(folder)?),
            _ => sources.push(source.clone()),
        }
    }

    let mut runner = Runner::new(args.options.device.clone());
    let mut summary = Summary { ok: true, runs: Vec::new(), errors: Vec::new() };
    let (mut exit, mut unused) = (Exit::Passed, Unused::of(&args.options.case));
    for (index, source) in sources.iter().enumerate() {
        let is_last_chance = index + 1 == sources.len() && summary.errors.is_empty();
        let mut check = || {
            let case = runner.open(source, &args.options.case)?;
            unused.strike(&case, &mut runner)?;
            if is_last_chance {
                unused.ensure_none()?;
            }
            anyhow::Ok(with_bar(|progress| runner.check(&case, progress))?)
        };
        match check() {
            Ok(report) => {
                let run = RunView::new(&report)
                    .reproduced_by(Options::command(typed, &report.case.source));
                args.format.text(&run)?;
                exit = exit.max(run.exit());
                summary.runs.push(run);
            }
            Err(error) => {
                complain(&error);
                exit = exit.max(Exit::of_error(&error));
                summary
                    .errors
                    .push(NotRun { source: source.to_string(), message: format!("{error:#}") });
            }
        }
    }

    summary.ok = exit == Exit::Passed;
    args.format.json(&summary)?;
    if sources.len() > 1 {
        let passed = summary.runs.iter().filter(|run| run.exit() == Exit::Passed).count();
        args.format.text(format_args!("{passed} of {} passed", sources.len()))?;
    }
    Ok(exit)
}

/// The files that are sources by their names.
fn sources_in(folder: &Path) -> anyhow::Result<Vec<Source>> {
    let files = visible_files(folder)?.into_iter().filter(|path| Source::can_open(path));
    let sources: Vec<_> = files.map(Source::File).collect();
    ensure!(!sources.is_empty(), "{}: the folder has no scene, dump or fixture", folder.display());
    Ok(sources)
}
