//! The command that shows a failure again.

use clap::ArgMatches;
use clap::parser::ValueSource;

/// The options that the user typed, to be carried over to another command.
pub(super) struct Typed<'a>(pub &'a ArgMatches);

impl Typed<'_> {
    /// `tlascope`, these words, and every typed option that `Options` has, quoted for a shell.
    pub fn command<Options: clap::Args>(&self, words: &[&str]) -> String {
        let mut line: Vec<String> =
            ["tlascope"].iter().chain(words).map(ToString::to_string).collect();
        for option in Options::augment_args(clap::Command::new("")).get_arguments() {
            let id = option.get_id().as_str();
            let is_typed = self.0.ids().any(|known| known == id)
                && self.0.value_source(id) == Some(ValueSource::CommandLine);
            let Some(long) = option.get_long().filter(|_| is_typed) else { continue };
            if !option.get_action().takes_values() {
                line.push(format!("--{long}"));
                continue;
            }
            for value in self.0.get_raw(id).into_iter().flatten() {
                line.extend([format!("--{long}"), value.to_string_lossy().into_owned()]);
            }
        }
        line.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
    }
}

/// shlex quotes `=` and `,` too, which no shell needs in an argument and which most sources have.
fn quoted(word: &str) -> String {
    let plain = word.replace(['=', ','], "_");
    match (shlex::try_quote(&plain), shlex::try_quote(word)) {
        (Ok(quoted_plain), Ok(quoted)) if quoted_plain != plain => quoted.into_owned(),
        _ => word.to_owned(),
    }
}
