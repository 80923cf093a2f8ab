//! What the window asks for, and the results that worker threads make of it.

mod advance;
mod debug_tasks;
mod event;
mod inspected;
mod player;
mod ray_checks;
mod request;
mod scene;
mod session;
mod timing;
mod topology;
mod wording;

pub use debug_tasks::SweepRun;
pub use event::{Event, repainter};
pub use inspected::Inspected;
pub use ray_checks::GateResult;
pub use request::{Launch, SideRequest};
pub use session::Session;
pub use timing::Scaling;
pub use topology::Topology;
