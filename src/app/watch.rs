//! Notices when a shader is saved.

use std::path::Path;

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

/// Watches a shader folder for as long as it lives.
pub struct ShaderWatcher {
    _watcher: RecommendedWatcher,
}

impl ShaderWatcher {
    /// Calls `on_change`, from another thread, whenever a WGSL file is written, added or removed.
    /// One save may call it several times.
    pub fn new(folder: &Path, on_change: impl Fn() + Send + 'static) -> notify::Result<Self> {
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // A rebuild reads the files, which must not set off another.
            let is_change = |event: &Event| !matches!(event.kind, EventKind::Access(_));
            let in_shader = |event: &Event| {
                event.paths.iter().any(|path| crate::case::shader_folder::is_shader(path))
            };
            if event.is_ok_and(|event| is_change(&event) && in_shader(&event)) {
                on_change();
            }
        })?;
        // Editors save by renaming over the file, so it is the folder that is watched.
        watcher.watch(folder, RecursiveMode::Recursive)?;
        Ok(Self { _watcher: watcher })
    }
}
