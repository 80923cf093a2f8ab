//! `tlascope shaders`.

use std::path::PathBuf;

use serde_json::json;

use super::output::{Printer, inline};
use crate::case::shader_folder;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The folder to write to. A file there that was edited is never overwritten.
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write each kernel as one file that a browser compiles as it is, and the traversal.
    #[arg(long)]
    whole: bool,
    #[command(flatten)]
    printer: Printer,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let folder = args.folder.to_string_lossy();
    let (files, advice) = if args.whole {
        (shader_folder::export_whole(&args.folder)?, String::new())
    } else {
        let advice = format!("; edit them, and pass --shaders {folder} to any command");
        (shader_folder::export(&args.folder)?, advice)
    };
    args.printer.text(inline(format_args!("wrote {} files to {folder}{advice}", files.len())))?;
    args.printer.json(&json!({ "ok": true, "output": folder, "files": files }))
}
