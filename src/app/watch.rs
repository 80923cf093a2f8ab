//! Notices when a shader or a layout is saved.
//!
//! It compares contents at intervals. The system's notifications end in silence when a folder is
//! replaced, and never come for a file behind a link or on a network drive.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_millis(150);
/// A large folder is looked at less often, so that watching takes a small part of one core.
const REST_PER_LOOK: u32 = 20;

/// Watches for as long as it lives.
pub struct Watcher {
    _alive: Sender<()>,
}

impl Watcher {
    /// Calls `on_change`, from another thread, whenever `look` gives something new.
    pub fn new<T: PartialEq + Send + 'static>(
        look: impl Fn() -> T + Send + 'static,
        on_change: impl Fn() + Send + 'static,
    ) -> Self {
        let ((_alive, dropped), mut seen, mut rest) = (mpsc::channel(), look(), INTERVAL);
        std::thread::spawn(move || {
            while dropped.recv_timeout(rest) == Err(RecvTimeoutError::Timeout) {
                let (start, now) = (Instant::now(), look());
                rest = INTERVAL.max(start.elapsed() * REST_PER_LOOK);
                if now != seen {
                    seen = now;
                    on_change();
                }
            }
        });
        Self { _alive }
    }
}
