//! `tlascope shot`.

use serde_json::json;

use super::output::Format;
use crate::app::Shot;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    shot: Shot,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(Args { shot, format }: &Args) -> anyhow::Result<()> {
    shot.take()?;
    format.json(&json!({ "ok": true, "output": shot.output.to_string_lossy() }))
}
