//! `tlascope convert`.

use std::path::PathBuf;

use serde_json::json;

use super::output::{Format, ensure_no_input};
use crate::case::source::{Loaded, Source, SourceOptions, save_instances, save_tree};
use crate::formats::Format as FileFormat;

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
    format: Format,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let Args { source, output, reading, format } = args;
    ensure_no_input(output, source, reading)?;
    let (count, unit) = match (source.load(reading)?, FileFormat::of(output)) {
        (Loaded::Dump(dump), Some(FileFormat::Obj | FileFormat::Tlas)) => {
            save_tree(dump.tree.tlas(), output)?;
            (dump.tree.tlas().nodes.len(), "nodes")
        }
        (loaded, _) => {
            let instances = loaded.into_instances();
            save_instances(&instances, output)?;
            (instances.len(), "instances")
        }
    };
    format.text(format_args!("wrote {} ({unit}: {count})", output.display()))?;
    format.json(&json!({ "ok": true, "output": output.to_string_lossy(), unit: count }))
}
