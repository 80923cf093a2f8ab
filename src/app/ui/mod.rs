//! The window.
//!
//! `work` turns what the user asked for into immutable results, on threads of its own. The `bars`,
//! the `panes` and the `viewport` read those through one `State` and emit actions, which `respond`
//! applies between frames.

mod arrivals;
mod bars;
mod command;
mod dialogs;
mod files;
mod focus;
mod format;
mod native;
mod offscreen;
mod pane;
mod panes;
mod preferences;
mod probe;
mod respond;
mod response_times;
mod shot;
mod side;
mod state;
mod theme;
mod viewport;
mod widgets;
mod window;
mod work;

pub use native::open;
pub use response_times::ResponseTimes;
pub(super) use shot::Shot;
pub use window::Window;
pub use work::Launch;
