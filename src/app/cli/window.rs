//! `tlascope [SOURCE]`.

use anyhow::ensure;

use crate::app::source::Source;
use crate::app::{CaseOptions, RunnerOptions, ui};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// What the window opens on.
    source: Option<Source>,
    #[command(flatten)]
    options: CaseOptions,
    #[command(flatten)]
    device: RunnerOptions,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    ensure!(
        has_display(),
        "there is no display to open the window on: neither DISPLAY nor WAYLAND_DISPLAY is set.\n\
         These commands need none: check, build, convert, diff, sweep, shrink, bench, shaders, \
         and shot, which renders the window to a PNG file. See `tlascope --help`."
    );
    ui::open(args.source, args.options, args.device)
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}
