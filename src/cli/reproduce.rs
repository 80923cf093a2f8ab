//! The command that shows a failure again.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::ArgMatches;
use clap::parser::ValueSource;

use crate::case::Source;

/// The options that the user typed, to be carried over to another command.
pub(super) struct Typed<'a>(pub &'a ArgMatches);

impl Typed<'_> {
    /// `tlascope`, these words, and every typed option that `Options` has and that is not
    /// `left_out`, quoted for a shell.
    pub fn command<Options: clap::Args>(&self, words: &[&OsStr], left_out: &[&str]) -> String {
        let mut line = Vec::from_iter(words.iter().map(|word| quoted(word)));
        for option in Options::augment_args(clap::Command::new("")).get_arguments() {
            let id = option.get_id().as_str();
            let is_typed = self.0.ids().any(|known| known == id)
                && self.0.value_source(id) == Some(ValueSource::CommandLine);
            let is_wanted = |long: &&str| is_typed && !left_out.contains(long);
            let Some(long) = option.get_long().filter(is_wanted) else { continue };
            if !option.get_action().takes_values() {
                line.push(format!("--{long}"));
                continue;
            }
            for value in self.0.get_raw(id).into_iter().flatten() {
                let joint = if value.as_encoded_bytes().starts_with(b"-") { '=' } else { ' ' };
                line.push(format!("--{long}{joint}{}", quoted(value)));
            }
        }
        format!("tlascope {}", line.join(" "))
    }
}

/// A source as an argument that cannot be taken for an option.
pub(super) fn argument(source: &Source) -> OsString {
    match source {
        Source::File(path) if path.as_os_str().as_encoded_bytes().starts_with(b"-") => {
            Path::new(".").join(path).into()
        }
        Source::File(path) => path.into(),
        other => other.to_string().into(),
    }
}

fn quoted(word: &OsStr) -> String {
    let Some(text) = word.to_str().filter(|text| !text.contains(char::is_control)) else {
        // Only this form of quotes can spell any byte in plain letters.
        return format!("$'{}'", word.as_encoded_bytes().escape_ascii());
    };
    // shlex quotes `=` and `,` too, which no shell needs in an argument and which most sources have.
    let plain = text.replace(['=', ','], "_");
    match (shlex::try_quote(&plain), shlex::try_quote(text)) {
        (Ok(quoted_plain), Ok(quoted)) if quoted_plain != plain => quoted.into_owned(),
        _ => text.to_owned(),
    }
}
