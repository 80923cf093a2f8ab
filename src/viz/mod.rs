//! Draws trees into a texture.
