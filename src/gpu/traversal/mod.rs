//! Rays through a tree on the GPU.
