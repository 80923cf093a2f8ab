//! `tlascope shaders`.

use std::path::PathBuf;

use serde_json::json;

use super::output::Format;
use crate::app::shaders;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The folder to write to. A file there that was edited is never overwritten.
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let files = shaders::export(&args.folder)?;
    let folder = args.folder.to_string_lossy();
    args.format.text(format_args!(
        "wrote {} files to {folder}; edit them, and pass --shaders {folder} to any command",
        files.len()
    ))?;
    args.format.json(&json!({ "ok": true, "output": folder, "files": files }))
}
