//! The window.

use super::source::Source;
use super::{CaseOptions, RunnerOptions};

/// Opens the window, and returns when it is closed.
pub fn open(_: Option<Source>, _: CaseOptions, _: RunnerOptions) -> anyhow::Result<()> {
    anyhow::bail!("the window is not built yet")
}
