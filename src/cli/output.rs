//! What commands print.

use std::fmt::Display;
use std::io::{ErrorKind, Write, stdout};
use std::path::Path;

use serde::Serialize;

use crate::case::source::{Source, SourceOptions};

/// The choice between text and JSON.
#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub(super) struct Format {
    /// Print one JSON object in place of text.
    #[arg(long)]
    pub json: bool,
}

impl Format {
    /// Prints a line, unless JSON was asked for.
    pub fn text(self, line: impl Display) -> anyhow::Result<()> {
        if self.json { Ok(()) } else { say(line) }
    }

    /// Prints the object, if JSON was asked for.
    pub fn json(self, object: &impl Serialize) -> anyhow::Result<()> {
        if self.json { say(serde_json::to_string_pretty(object)?) } else { Ok(()) }
    }
}

/// Prints a line. A reader that has gone, as `head` does, changes neither the run nor its status.
pub(super) fn say(line: impl Display) -> anyhow::Result<()> {
    match writeln!(stdout(), "{line}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Prints an error on standard error, where there is nowhere left to report a failure to.
pub(super) fn complain(error: &anyhow::Error) {
    _ = writeln!(std::io::stderr(), "error: {error:#}");
}

/// Gives a script that asked for JSON its object, though the command came to none. The arguments
/// are searched by hand, since they may be what is wrong.
pub(super) fn report_failure(message: &str) {
    let format = Format { json: std::env::args_os().any(|argument| argument == "--json") };
    _ = format
        .json(&serde_json::json!({ "ok": false, "runs": [], "errors": [{ "message": message }] }));
}

/// Refuses an output that would take the place of a file that the command reads.
pub(super) fn ensure_no_input(
    output: &Path,
    source: &Source,
    reading: &SourceOptions,
) -> anyhow::Result<()> {
    let is_input = source.is_at(output) || reading.against.iter().any(|truth| truth.is_at(output));
    anyhow::ensure!(
        !is_input,
        "{} is the source, and would be lost; name another output",
        output.display()
    );
    Ok(())
}
