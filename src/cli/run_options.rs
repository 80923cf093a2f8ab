//! The options that decide a check's result, which several commands take.

use super::reproduce::{Typed, argument};
use crate::case::{CaseOptions, Source};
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
    pub fn check_command(&self, typed: &Typed, source: &Source) -> String {
        let left_out: &[&str] = if source.is_dump(&self.case.reading) {
            &["shaders", "fault", "builder-cmd", "repeat"]
        } else {
            &["against"]
        };
        typed.command::<Self>(&["check".as_ref(), &argument(source)], left_out)
    }
}
