//! What commands print.

use std::fmt::Display;
use std::io::{ErrorKind, Write, stdout};

use serde::Serialize;

/// The choice between text and JSON.
#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub(super) struct Printer {
    /// Print one JSON object in place of text.
    #[arg(long)]
    pub json: bool,
}

impl Printer {
    /// Prints lines, unless JSON was asked for.
    pub fn text(self, lines: impl Display) -> anyhow::Result<()> {
        if self.json { Ok(()) } else { print(&escaped(lines, "\n", rust_escape)) }
    }

    /// Prints the object, if JSON was asked for.
    pub fn json(self, object: &impl Serialize) -> anyhow::Result<()> {
        if !self.json {
            return Ok(());
        }
        // serde_json leaves DEL and the C1 controls as they are.
        let json_escape = |control| format!("\\u{:04x}", u32::from(control));
        print(&escaped(serde_json::to_string_pretty(object)?, "\n", json_escape))
    }
}

/// A user's name for a place within a line, where not even a line break may pass.
pub(super) fn inline(name: impl Display) -> String {
    escaped(name, "", rust_escape)
}

/// A message that may have several lines, none of which can then pass for a verdict.
pub(super) fn indented(message: impl Display) -> String {
    message.to_string().replace('\n', "\n    ")
}

/// Names and a program's output must not be able to move the cursor or erase what was printed.
fn escaped(text: impl Display, kept: &str, escape: impl Fn(char) -> String) -> String {
    let mut safe = String::new();
    for letter in text.to_string().chars() {
        if letter.is_control() && !kept.contains(letter) {
            safe += &escape(letter);
        } else {
            safe.push(letter);
        }
    }
    safe
}

fn rust_escape(control: char) -> String {
    control.escape_debug().to_string()
}

/// A reader that has gone, as `head` does, changes neither the run nor its status.
fn print(lines: &str) -> anyhow::Result<()> {
    match writeln!(stdout(), "{lines}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Prints an error on standard error, where there is nowhere left to report a failure to.
pub(super) fn complain(error: &anyhow::Error) {
    let message = escaped(indented(format_args!("{error:#}")), "\n", rust_escape);
    _ = writeln!(std::io::stderr(), "error: {message}");
}

/// Gives a script that asked for JSON its object, though the command came to none. The arguments
/// are searched by hand, since they may be what is wrong.
pub(super) fn report_failure(message: &str) {
    let printer = Printer { json: std::env::args_os().any(|argument| argument == "--json") };
    _ = printer
        .json(&serde_json::json!({ "ok": false, "runs": [], "errors": [{ "message": message }] }));
}
