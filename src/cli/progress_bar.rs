//! Shows a [`Progress`] on the terminal.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::output::inline;
use crate::run::{Progress, Status};

/// Work that ends sooner never shows a bar.
const REFRESH: Duration = Duration::from_millis(150);

/// Runs `work` under a bar. Nothing is drawn unless standard error is a terminal.
pub(super) fn with_bar<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    let (working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let bar = ProgressBar::no_length();
            while finished.recv_timeout(REFRESH) == Err(RecvTimeoutError::Timeout) {
                let Status { label, done, total } = progress.status();
                let template =
                    if total > 0 { "{bar:30} {pos}/{len} {msg}" } else { "{spinner} {msg}" };
                if let Ok(style) = ProgressStyle::with_template(template) {
                    bar.set_style(style);
                }
                bar.set_length(total);
                bar.set_position(done);
                bar.set_message(inline(label));
            }
            bar.finish_and_clear();
        });
        let _working = working;
        work(progress)
    })
}
