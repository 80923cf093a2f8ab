//! `tlascope convert`.

use std::path::PathBuf;

use serde_json::json;

use super::exit::Exit;
use super::output::{Printer, inline};
use super::run_view::FindingLine;
use crate::case::{Input, Source, SourceOptions, check_output};
use crate::formats::{Format, SAVED_AS_COPY, save_instances, save_tree};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A generator or a file.
    source: Source,
    /// Where the instances go: .csv, .tsv, .json, raw .bin or .obj lines. From a dump, .obj and
    /// .tlas take the whole tree.
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    reading: SourceOptions,
    #[command(flatten)]
    printer: Printer,
}

/// What is left of a damaged dump is written too, since it may be all that the user has.
pub(super) fn run(args: &Args) -> anyhow::Result<Exit> {
    let Args { source, output, reading, printer } = args;
    check_output(output, source, reading)?;
    let input = Input::new(source.clone(), reading.clone());
    let contents = input.contents()?;
    let ((count, is_copy), unit) = match (contents.dump(), Format::of(output)) {
        (Some(dump), Some(Format::Obj | Format::Tlas)) => {
            let truth = Some(&*contents.instances).filter(|_| !dump.instances_are_leaves);
            (save_tree(&dump.tree, truth, output)?, "nodes")
        }
        _ => {
            save_instances(&contents.instances, output)?;
            ((contents.instances.len(), false), "instances")
        }
    };
    let damage = contents.damage(false);
    let mut object =
        json!({ "ok": damage.is_none(), "output": output.to_string_lossy(), unit: count });
    if let Some(damage) = &damage {
        printer.text(format_args!("FAIL {}: {}", inline(source), FindingLine(damage)))?;
        object["findings"] = json!([damage]);
    }
    let mut remark = if is_copy { format!(", {SAVED_AS_COPY}") } else { String::new() };
    let is_drawing = Format::of(output) == Some(Format::Obj);
    if !is_drawing && contents.dump().is_some_and(|dump| dump.has_stand_ins(false)) {
        let caveat = "each instance has its leaf's box, as no --against gives its own";
        object["not_checked"] = json!([caveat]);
        remark += format!("; {caveat}").as_str();
    }
    printer.text(format_args!("wrote {} ({unit}: {count}){remark}", inline(output.display())))?;
    printer.json(&object)?;
    Ok(Exit::of(damage.is_none()))
}
