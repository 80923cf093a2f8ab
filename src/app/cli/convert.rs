//! `tlascope convert`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::output::Format;
use crate::app::source::{Loaded, Source, SourceOptions, save_instances, save_tree};
use crate::scene::format::Format as FileFormat;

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
    anyhow::ensure!(
        !matches!(source, Source::File(input) if is_same_file(input, output)),
        "{source} is the source, and only its boxes would be left; name another output"
    );
    let (count, unit) = match (source.load(reading)?, FileFormat::of(output)) {
        (Loaded::Dump(dump), Some(FileFormat::Obj | FileFormat::Tlas)) => {
            save_tree(&dump.tlas, output)?;
            (dump.tlas.nodes.len(), "nodes")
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

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
