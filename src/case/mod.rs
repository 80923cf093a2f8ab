//! Plain data: a source, who builds, the criteria, the report and the fixture.

mod builder;
pub(crate) mod criteria;
pub(crate) mod error;
mod fault;
mod fixture;
mod open;
mod recipe;
mod report;
mod settings;
pub mod shaders;
pub mod source;

pub use builder::Builder;
pub use criteria::Criteria;
pub use error::RunError;
pub use fault::Fault;
pub use fixture::Fixture;
pub use open::{Case, CaseOptions, Origin};
pub use recipe::Recipe;
pub use report::{Repeats, Report};
pub use settings::Settings;
