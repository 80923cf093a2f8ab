//! Our builders and sort beside their peers, in one run.

fn main() {}
