//! One run: the device's thread, the build, the pass checks, the race hunt, the ray gate and timing.
//!
//! `check` takes a case to its report, on a [`Runner`].

mod bench_loop;
mod check;
mod device;
mod external;
mod gate;
pub mod passes;
mod primitive;
mod progress;
mod race;
mod repeater;
mod runner;
mod task;
mod timer;
mod timing;
mod worker;

pub use bench_loop::{BenchLoop, Quota, Spread};
pub use check::check;
pub use device::{Adapter, Device, shaders};
pub use gate::gate;
pub use primitive::Primitive;
pub use progress::{Progress, Status};
pub use repeater::Repeater;
pub use runner::{Runner, RunnerOptions};
pub use task::{Same, Task};
pub use timer::Timer;
pub use timing::{TimedPart, Timing, time_build};
pub use worker::{WorkerThread, unparker};
