//! Draws trees into a texture.
//!
//! A [`View`] is a camera fitted to a picture. A [`DrawList`] is the boxes of a [`Tree`] that are worth
//! drawing through it. The [`BoxRenderer`] draws draw lists, and picking tests the same ones. A fast
//! device holds a large tree as a [`RayCastTree`], whose draw lists leave the solids to rays.

mod camera;
mod cast;
mod colour;
mod draw_list;
mod filter;
mod focus;
mod guides;
mod lod;
mod pick;
mod pipelines;
pub mod rays;
mod renderer;
mod resources;
mod shape;
mod timing;
mod tree;
mod view;

pub use camera::{Camera, Projection, UpAxis};
pub use cast::RayCastTree;
pub use colour::{Colour, ColourMap};
pub use draw_list::DrawList;
pub use filter::{Filter, Show};
pub use focus::{Highlight, Uncovered};
pub use guides::{empty_point, grid_step, ground_grid, morton_curve};
pub use lod::Quality;
pub use pick::Pick;
pub use renderer::{BoxFrame, BoxRenderer};
pub use resources::RenderTargets;
pub use shape::Shape;
pub use timing::{FrameTime, Orbit, time_frames};
pub use tree::{Hulls, Tree};
pub use view::View;
