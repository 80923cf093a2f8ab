//! Timing builders against each other.
