//! Draws trees into a texture.

mod camera;
mod colour;
mod lens;
pub mod rays;

pub use camera::{Camera, Projection, UpAxis};
pub use colour::{Colour, ColourMap};
pub use lens::Lens;
