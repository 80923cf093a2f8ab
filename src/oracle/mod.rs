//! The CPU LBVH and the judge.
