//! The debugger: one run from source to report, with a command line and a window over it.
//!
//! A [`source`] and the options make a [`Case`]. A [`Runner`] builds its tree and has it judged,
//! which gives a [`Report`]. A [`sweep`] and a shrink run many cases, and a [`Fixture`] keeps one.

pub mod bench;
mod builder;
mod case;
pub mod cli;
mod criteria;
mod edges;
mod error;
mod external;
mod fault;
mod fixture;
mod folder;
pub mod passes;
pub mod playback;
mod progress;
pub mod rays;
mod recipe;
mod report;
mod runner;
mod settings;
pub mod shaders;
mod shrink;
pub mod source;
pub mod sweep;
pub mod ui;
mod watch;

pub use builder::Builder;
pub use case::{Case, CaseOptions, Origin};
pub use criteria::Criteria;
pub use edges::edge_counts;
pub use error::RunError;
pub use external::ExternalBuilder;
pub use fault::Fault;
pub use fixture::Fixture;
use folder::visible_files;
pub use progress::{Progress, Status};
pub use recipe::Recipe;
pub use report::{Repeats, Report};
pub use runner::{Adapter, Phase, Runner, RunnerOptions, Timings};
pub use settings::Settings;
pub use shrink::shrink;
pub use watch::ShaderWatcher;
