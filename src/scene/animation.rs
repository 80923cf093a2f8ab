//! Seeded animations that move, add and remove instances.
