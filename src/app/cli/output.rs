//! What commands print.

use std::fmt::Display;
use std::io::{ErrorKind, Write, stdout};

use serde::Serialize;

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
