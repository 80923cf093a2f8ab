//! What the window asks for, and the results that worker threads make of it.

mod advance;
mod debug_tasks;
mod event;
mod inspected;
mod player;
mod ray_checks;
mod request;
mod results;
mod scene;
mod status;
mod timing;
mod topology;
mod tree_import;

pub use debug_tasks::SweepRun;
pub use event::{Event, repainter};
pub use inspected::Inspected;
pub use ray_checks::GateResult;
pub use request::{Launch, SideRequest};
pub use results::Model;
pub use timing::Scaling;
pub use topology::Topology;
pub use tree_import::{ImportField, ImportPreview, TreeImport};
