//! Draws trees into a texture.
//!
//! A [`Lens`] is a camera fitted to a picture. A [`Cut`] is the boxes of a [`Tree`] that are worth
//! drawing through it. The [`Renderer`] draws cuts, and picking tests the same ones. A fast
//! device holds a large tree as a [`DeviceTree`], whose cuts leave the solids to rays.

mod camera;
mod cast;
mod colour;
mod cut;
mod filter;
mod focus;
mod guides;
mod lens;
mod pick;
mod pipelines;
pub mod rays;
mod renderer;
mod resources;
mod shape;
mod timing;
mod tree;
mod walk;

pub use camera::{Camera, Projection, UpAxis};
pub use cast::DeviceTree;
pub use colour::{Colour, ColourMap};
pub use cut::Cut;
pub use filter::{Filter, Show};
pub use focus::{Spotlight, Uncovered};
pub use guides::{empty_point, grid_step, ground_grid, morton_curve};
pub use lens::Lens;
pub use pick::Pick;
pub use renderer::{Frame, Renderer};
pub use resources::Canvas;
pub use shape::Shape;
pub use timing::{FrameTime, Orbit, time_frames};
pub use tree::{Hulls, Tree};
pub use walk::Pace;
