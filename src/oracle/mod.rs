//! The CPU LBVH and the judge. Nothing here shares logic with the GPU code that it judges.
//!
//! A [`Survey`] walks any bytes once. [`judge`], [`Metrics`] and [`Diff`] all read that walk.

mod diff;
mod finding;
mod findings;
mod judge;
pub mod lbvh;
mod metrics;
mod notes;
mod pairing;
mod strictness;
mod survey;
pub mod traversal;

pub use diff::{Diff, DiffCounts, Match, Relation};
pub use finding::{Finding, Kind, Pass, Severity};
pub use findings::Findings;
pub use judge::{hides_instances, invalid_instances, judge, lost_root};
pub use metrics::{Budgets, Level, Metrics};
pub use notes::{CodeStats, Outlier, notes};
pub use strictness::Strictness;
pub use survey::{BrokenLink, LinkDefect, Survey};
