// Overrides: seed.wgsl

// Clears the scene bounds in place of seeding them. Zero is the lowest key, so no minimum ever
// replaces it. The tree stays valid, but its order no longer follows the scene.

@group(0) @binding(0) var<storage, read_write> bounds: array<u32, 6>;

@compute @workgroup_size(1)
fn main() {
    bounds = array<u32, 6>();
}
