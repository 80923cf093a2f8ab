//! The window.
//!
//! The `model` turns what the user asked for into immutable results, on threads of its own. The `bars`,
//! the `panes` and the `viewport` read those through one `State` and emit actions, which `respond`
//! applies between frames.

mod bars;
pub(crate) mod bench;
mod command;
mod dialogs;
mod events;
mod files;
mod format;
mod model;
mod native;
mod offscreen;
mod pane;
mod panes;
mod preferences;
mod probe;
mod respond;
mod selection;
mod shot;
mod side;
mod state;
mod theme;
mod viewport;
mod watch;
mod widgets;
mod window;

pub use model::Launch;
pub use native::open;
pub(crate) use shot::Shot;
pub use side::Side;
pub use window::Window;
