//! One run: the device's thread, the build, the pass checks, the race hunt, the ray gate, timing.

mod download;
mod external;
mod gate;
pub mod passes;
mod progress;
mod repeater;
pub(crate) mod runner;
mod sampler;
mod timer;

pub use download::Download;
pub use external::ExternalBuilder;
pub use gate::GateRun;
pub use progress::{Progress, Status};
pub use repeater::{RepeatScore, Repeater};
pub use runner::{Adapter, Phase, Runner, RunnerOptions, Timings};
pub use sampler::{Quota, Sampler, Spread};
pub use timer::{PendingTime, Timer};
