//! Draws trees into a texture.
//!
//! A [`Lens`] is a camera fitted to a picture. A [`Cut`] is the boxes of a [`Tree`] that are worth
//! drawing through it. The [`Renderer`] draws cuts, and picking tests the same ones. A fast
//! device holds a large tree as a [`DeviceTree`], whose cuts leave the solids to rays.

mod camera;
mod canvas;
mod cast;
mod colour;
mod cut;
mod fill;
mod filter;
mod guides;
mod lens;
mod pick;
mod pipelines;
pub mod rays;
mod renderer;
mod shape;
mod sight;
mod spotlight;
mod timing;
mod tree;
mod walk;

pub use camera::{Camera, Projection, UpAxis};
pub use canvas::Canvas;
pub use cast::DeviceTree;
pub use colour::{Colour, ColourMap};
pub use cut::Cut;
pub use filter::{Filter, Show, Uncovered};
pub use guides::{empty_point, grid_step, ground_grid, morton_curve};
pub use lens::Lens;
pub use pick::Pick;
pub use renderer::{Frame, Pace, Renderer};
pub use shape::Shape;
pub use spotlight::Spotlight;
pub use timing::{FrameTime, Orbit, time_frames};
pub use tree::{Hulls, Tree};
