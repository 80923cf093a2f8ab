//! The A/B ray gate.
