//! The `tlascope` program.

fn main() {}
