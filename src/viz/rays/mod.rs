//! Views that trace rays through a tree: a picture with shadows, and heatmaps of what rays cost.
//!
//! A compute pass writes one record for each pixel and a second one colours them, so a new scale
//! traces nothing again. Each draw has a budget of node visits: a fast GPU finishes in one, and a
//! slow one refines from a coarse picture.

mod download;
mod frame;
mod kernels;
mod legend;
mod refinement;
mod renderer;
mod totals;

pub use frame::{GpuTlas, PixelValue, RayFrame, RayMode, pixel_ray};
pub use legend::Legend;
pub use renderer::RayRenderer;
