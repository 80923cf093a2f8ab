//! `tlascope build`.

use std::path::PathBuf;

use serde_json::json;

use super::exit::Exit;
use super::output::{Printer, inline};
use super::progress_bar::with_bar;
use super::reproduce::{Typed, argument};
use super::run_options::RunOptions;
use super::run_view::RunView;
use crate::case::{Source, TreeChoice, check_output};
use crate::formats::{SAVED_AS_COPY, save_tree, tree_format};
use crate::run::check;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A generator or a file. Of a dump, the instances are built afresh.
    source: Source,
    /// Where the tree goes: its bytes as .tlas, or its boxes as .obj lines.
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    printer: Printer,
}

/// A wrong tree is written too, since it is what the user wants to look at.
pub(super) fn run(args: &Args, typed: &Typed) -> anyhow::Result<Exit> {
    let Args { source, output, options, printer } = args;
    check_output(output, source, &options.case.reading)?;
    tree_format(output)?;
    let mut runner = options.runner();
    let case = runner.open(source, TreeChoice::Rebuild, &options.case)?;
    let report = with_bar(|progress| check(&mut runner, &case, progress))?;
    // `check` would judge the dump, and not a build of its instances.
    let command = if source.is_dump(&options.case.reading) {
        let [source, output] = [source, &Source::File(output.clone())].map(argument);
        typed.command::<RunOptions>(&["build".as_ref(), &source, "-o".as_ref(), &output], &[])
    } else {
        options.check_command(typed, source, &options.case.reading)
    };
    let run = RunView::new(&report).reproduced_by(command);

    // Before anything is printed, which can fail too.
    let output = (!report.build_failed()).then_some(output);
    let saved =
        output.map(|output| save_tree(&report.tree, case.true_instances(), output)).transpose();
    printer.text(&run)?;
    if let Some((output, (_, is_copy))) = output.zip(saved?) {
        let remark = if is_copy { format!(", {SAVED_AS_COPY}") } else { String::new() };
        printer.text(format_args!("wrote {}{remark}", inline(output.display())))?;
    }
    let output = output.map(|output| output.to_string_lossy());
    printer.json(&json!({ "ok": run.ok, "output": output, "runs": [run] }))?;
    Ok(Exit::of(run.ok))
}
