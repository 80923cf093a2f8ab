//! `tlascope [SOURCE]`.

use anyhow::ensure;

use crate::app;

pub(super) fn run(launch: &app::Launch) -> anyhow::Result<()> {
    ensure!(
        has_display(),
        "there is no display to open the window on: neither DISPLAY nor WAYLAND_DISPLAY is set.\n\
         These commands need none: check, build, convert, diff, sweep, shrink, bench, shaders, \
         layouts, and shot, which renders the window to a PNG file. See `tlascope --help`."
    );
    app::open(launch)
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}
