//! `tlascope shot`.

use serde_json::json;

use super::output::Printer;
use crate::app::Shot;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    shot: Shot,
    #[command(flatten)]
    printer: Printer,
}

pub(super) fn run(Args { shot, printer }: &Args) -> anyhow::Result<()> {
    shot.take()?;
    printer.json(&json!({ "ok": true, "output": shot.output.to_string_lossy() }))
}
