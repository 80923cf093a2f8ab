//! What the window asks for, and the results that worker threads make of it.

mod comparison;
mod inspected;
mod lab;
mod lane;
mod player;
mod ray_checks;
mod request;
mod scene;
mod session;
mod timing;
mod wording;

pub use comparison::Comparison;
pub use inspected::Inspected;
pub use lab::SweepRun;
pub use lane::{Lane, Same, Task};
pub use player::Player;
pub use ray_checks::GateResult;
pub use request::{Launch, SideRequest};
pub use session::{Event, Session};
pub use timing::{Scaling, Timing};
