//! GPU builds of a ray tracer's top-level BVH, and the means to judge them.
//!
//! | Module | For |
//! |---|---|
//! | [`accel`] | An engine's instances, with one call a frame that records their tree's build |
//! | [`gpu`] | The builder over your own device buffers; the sort, the scan and the traversal |
//! | [`oracle`] | The same tree on the CPU, and the judge of any tree |
//! | [`scene`] | Instance sets and their generators |
//! | [`tlas`] | The tree's bytes |
//!
//! Turn the default features off to leave out the debugger, with its window and file formats.
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! use tlascope::gpu::{Gpu, GpuOptions, LbvhBuilder};
//! use tlascope::oracle::{Strictness, Survey, judge};
//! use tlascope::scene::Generator;
//!
//! let city = Generator::City.generate(1000, 7);
//! let mut builder = LbvhBuilder::new(&Gpu::open(&GpuOptions::default())?)?;
//! let job = builder.prepare_from_host(&city.table(), &city.live_rows())?;
//! job.submit();
//!
//! let findings = judge(&Survey::of(job.read_tree()?), &city, Strictness::Exact);
//! assert_eq!(findings.first_error(), None);
//! # Ok(())
//! # }
//! ```

pub mod accel;
pub mod gpu;
pub mod oracle;
pub mod scene;
pub mod tlas;

// The debugger. It is public only for the binary and the integration tests.
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod app;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod case;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod formats;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod hunt;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod run;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod viz;
