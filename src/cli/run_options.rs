//! The options that decide a check's result, which several commands take.

use super::reproduce::{Typed, argument};
use crate::case::{CaseOptions, Source, SourceOptions};
use crate::run::{Runner, RunnerOptions};

#[derive(Debug, clap::Args)]
pub(super) struct RunOptions {
    #[command(flatten)]
    pub case: CaseOptions,
    #[command(flatten)]
    pub device: RunnerOptions,
}

impl RunOptions {
    pub fn runner(&self) -> Runner {
        Runner::new(self.device.clone())
    }

    /// The `check` of one source, under those of the typed options that it takes.
    pub fn check_command(&self, typed: &Typed, source: &Source, reading: &SourceOptions) -> String {
        let mut left_out = if source.is_dump(reading) {
            vec!["shaders", "fault", "builder-cmd", "repeat"]
        } else {
            vec!["against"]
        };
        if reading.layout.is_none() {
            left_out.extend(["layout", "buffer"]);
        }
        typed.command::<Self>(&["check".as_ref(), &argument(source)], &left_out)
    }
}
