//! Rays through a tree on the CPU.
