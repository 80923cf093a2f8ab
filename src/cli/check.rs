//! `tlascope check`.

use anyhow::anyhow;
use serde::Serialize;

use super::exit::Exit;
use super::output::{Printer, complain, inline};
use super::progress_bar::with_bar;
use super::reproduce::Typed;
use super::run_options::RunOptions;
use super::run_view::RunView;
use crate::case::{Listing, Skipped, Source, TreeChoice};
use crate::run::check;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Generators, files, or folders to search for files.
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<Source>,
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    printer: Printer,
}

#[derive(Default, Serialize)]
struct Summary {
    ok: bool,
    runs: Vec<RunView>,
    /// The sources that could not be run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<NotRun>,
    /// The files in folders that were not taken for sources.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skipped: Vec<Skipped>,
    #[serde(skip)]
    worst_error: Option<Exit>,
}

#[derive(Serialize)]
struct NotRun {
    source: String,
    message: String,
}

pub(super) fn run(args: &Args, typed: &Typed) -> anyhow::Result<Exit> {
    let Args { options, printer, .. } = args;
    let mut summary = Summary::default();
    let sources = summary.list(args)?;
    let mut runner = options.runner();
    for (source, own) in
        sources.iter().zip(options.case.share(&sources, options.case.readings(&sources)))
    {
        let case = runner.open(source, TreeChoice::Replay, &own);
        match case.and_then(|case| with_bar(|progress| check(&mut runner, &case, progress))) {
            Ok(report) => {
                let run = RunView::new(&report).reproduced_by(options.check_command(
                    typed,
                    source,
                    &own.reading,
                ));
                printer.text(&run)?;
                summary.runs.push(run);
            }
            Err(error) => summary.note_error(source, &error.into()),
        }
    }

    let Summary { runs, errors, skipped, worst_error, .. } = &summary;
    let (passed, total) = (runs.iter().filter(|run| run.ok).count(), runs.len() + errors.len());
    match skipped.len() {
        0 if total == 1 => {}
        0 => printer.text(format_args!("{passed} of {total} passed"))?,
        files => {
            printer.text(format_args!("{passed} of {total} passed; skipped files: {files}"))?
        }
    }
    let exit = worst_error.unwrap_or(Exit::of(passed == total));
    printer.json(&Summary { ok: exit == Exit::Passed, ..summary })?;
    Ok(exit)
}

impl Summary {
    /// The sources, with each folder's files in its place.
    fn list(&mut self, args: &Args) -> anyhow::Result<Vec<Source>> {
        let mut sources = Vec::new();
        for source in &args.sources {
            let listing = match source {
                Source::File(path) if path.is_dir() => {
                    Listing::of(path, &args.options.case.reading)
                }
                _ => Ok(Listing { sources: vec![source.clone()], skipped: Vec::new() }),
            };
            let Listing { sources: found, skipped } = match listing {
                Ok(listing) => listing,
                Err(error) => {
                    self.note_error(source, &error.into());
                    continue;
                }
            };
            for Skipped { source, reason } in &skipped {
                args.printer.text(inline(format_args!("skip {source}: {reason}")))?;
            }
            if found.is_empty() {
                self.note_error(
                    source,
                    &anyhow!("{source}: the folder has no scene, dump or fixture"),
                );
            }
            sources.extend(found);
            self.skipped.extend(skipped);
        }
        Ok(sources)
    }

    fn note_error(&mut self, source: &Source, error: &anyhow::Error) {
        complain(error);
        self.worst_error = self.worst_error.max(Some(Exit::of_error(error)));
        self.errors.push(NotRun { source: source.to_string(), message: format!("{error:#}") });
    }
}
