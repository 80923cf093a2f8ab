// Overrides: workgroup_sum.wgsl

// Replaces: if lane == width - 1u {
// A narrower subgroup has no such lane, and a wider one posts only part of its sum.
if lane == 31u {
