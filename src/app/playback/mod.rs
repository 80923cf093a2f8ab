//! Playing a moving scene through the acceleration structure.
