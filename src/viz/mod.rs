//! Draws trees into a texture.
//!
//! A [`View`] is a camera and a picture size. A [`DrawList`] holds the boxes of a [`DrawableTree`]
//! that are worth drawing in a view. The [`BoxRenderer`] draws them, and picking tests the same
//! list. On a discrete GPU a large tree is kept as a [`RayCastTree`], and rays find its solids.
//! [`rays`] has the other kind of picture: what an engine's traversal would see, and what it costs.

mod camera;
mod cast;
mod colour;
mod draw_list;
mod filter;
mod focus;
mod guides;
mod leaves;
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
pub use focus::{Focus, Highlight};
pub use guides::{empty_point, grid_step, ground_grid, morton_curve};
pub use leaves::LeafShapes;
pub use lod::Quality;
pub use pick::Pick;
pub use renderer::{BoxFrame, BoxRenderer};
pub use resources::RenderTargets;
pub use shape::Shape;
pub use timing::{FrameTime, Orbit, time_box_frames, time_ray_frames};
pub use tree::{ConservativeBounds, DrawableTree};
pub use view::View;
