//! `tlascope build`.

use std::path::PathBuf;

use serde_json::json;

use super::check::Options;
use super::output::{Format, ensure_no_input};
use super::progress_bar::with_bar;
use super::run_view::RunView;
use super::unused::Unused;
use super::{Exit, Typed};
use crate::case::source::{Source, save_tree};
use crate::oracle::Kind;
use crate::run::Runner;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A generator or a file. Of a dump, the instances are built afresh.
    source: Source,
    /// Where the tree goes: its bytes as .tlas, or its boxes as .obj lines.
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    format: Format,
}

/// A wrong tree is written too, since it is what the user wants to look at.
pub(super) fn run(args: &Args, typed: &Typed) -> anyhow::Result<Exit> {
    ensure_no_input(&args.output, &args.source, &args.options.case.reading)?;
    let mut runner = Runner::new(args.options.device.clone());
    let case = runner.open(&args.source, &args.options.case)?.rebuilt(&args.options.case)?;
    Unused::ensure_none_in(&case, &args.options.case, &mut runner)?;
    let report = with_bar(|progress| runner.check(&case, progress))?;
    let run = RunView::new(&report).reproduced_by(Options::command(typed, &case.source));
    args.format.text(&run)?;

    let output =
        (!report.findings.counts().contains_key(&Kind::BuildFailed)).then_some(&args.output);
    if let Some(output) = output {
        save_tree(report.tree.tlas(), output)?;
        args.format.text(format_args!("wrote {}", output.display()))?;
    }
    let output = output.map(|output| output.to_string_lossy());
    args.format.json(&json!({ "ok": report.passed(), "output": output, "runs": [run] }))?;
    Ok(run.exit())
}
