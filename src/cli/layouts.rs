//! `tlascope layouts`.

use std::path::PathBuf;

use serde_json::json;

use super::output::{Printer, inline};
use crate::case::export_texts;
use crate::formats::{LAYOUT_EXTENSION, PRESETS};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The folder to write them to. A file there that was edited is never overwritten.
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    #[command(flatten)]
    printer: Printer,
}

pub(super) fn run(Args { folder, printer }: &Args) -> anyhow::Result<()> {
    let Some(folder) = folder else {
        let width = PRESETS.iter().map(|preset| preset.name.len()).max().unwrap_or_default();
        for preset in PRESETS {
            printer.text(format_args!("{:width$}  {}", preset.name, preset.summary()))?;
        }
        let presets = PRESETS.iter().map(|it| json!({ "name": it.name, "summary": it.summary() }));
        return printer.json(&json!({ "ok": true, "presets": Vec::from_iter(presets) }));
    };
    let texts =
        PRESETS.iter().map(|it| (format!("{}.{LAYOUT_EXTENSION}", it.name), it.text.to_owned()));
    let (files, folder) = (export_texts(folder, texts.collect())?, folder.to_string_lossy());
    printer.text(inline(format_args!(
        "wrote {} files to {folder}; edit the nearest one, and pass it with --layout FILE",
        files.len()
    )))?;
    printer.json(&json!({ "ok": true, "output": folder, "files": files }))
}
