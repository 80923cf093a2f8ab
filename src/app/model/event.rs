//! How finished work reaches the window.

use std::path::PathBuf;
use std::sync::Arc;
use std::task::{Wake, Waker};

use super::Inspected;
use crate::app::side::Side;
use crate::case::Source;

/// Stands where work that was given up would have shown its result.
pub(super) const CANCELLED: &str = "Cancelled. Reload (F5) starts it again.";

/// Something that has just finished.
pub enum Event {
    /// A scene that does not continue the last one.
    Opened(Source),
    /// A side has a new tree, in place of this one.
    Rebuilt(Side, Option<Arc<Inspected>>),
    /// Shrinking a side's case has left a fixture.
    Shrunk { side: Side, path: PathBuf, instances: usize, is_kept: bool },
    /// Why some work gave nothing. All that was there stays.
    Failed(String),
}

/// A waker that has the window draw a frame, in which it polls its tasks.
pub fn repainter(context: &egui::Context) -> Waker {
    struct Repainter(egui::Context);

    impl Wake for Repainter {
        fn wake(self: Arc<Self>) {
            self.0.request_repaint();
        }
    }
    Arc::new(Repainter(context.clone())).into()
}
