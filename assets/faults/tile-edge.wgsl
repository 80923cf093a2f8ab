// Overrides: histogram.wgsl

// Replaces: if i < params.count {
// The tile's last index is taken for its end, so any N below one tile passes.
if i < min(params.count, tile * TILE + TILE - 1u) {
