//! The CPU LBVH and the judge. Nothing here shares logic with the GPU code that it judges.
//!
//! A [`Survey`] walks any bytes once. [`judge()`] and [`Metrics`] both read that walk.

mod binarise;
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
#[doc(hidden)]
pub mod traversal;

pub use binarise::Binarised;
pub use finding::{Finding, Kind, Pass, Severity};
pub use findings::Findings;
pub use judge::judge;
pub use metrics::SahCosts;
pub use metrics::{Level, Metrics};
pub use strictness::Strictness;
pub use survey::{BrokenLink, LinkDefect, Survey};

// The debugger's own. They are public only for the integration tests.
#[doc(hidden)]
pub use diff::{Diff, DiffCounts, HeldInstances, Match, Relation, same_instances};
#[doc(hidden)]
pub use judge::{
    claimed_instances, explain, hides_instances, invalid_instances, lost_root, union_of_instances,
};
#[doc(hidden)]
pub use metrics::Budgets;
#[doc(hidden)]
pub use notes::{CodeStats, Outlier, notes};
