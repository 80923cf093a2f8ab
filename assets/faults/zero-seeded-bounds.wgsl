// Overrides: seed.wgsl

// Clears the scene bounds to 0.0. The tree stays valid, but the Morton grid now spans the origin too.

@group(0) @binding(0) var<storage, read_write> bounds: array<u32, 6>;

@compute @workgroup_size(1)
fn main() {
    for (var field = 0u; field < 6u; field++) {
        bounds[field] = to_key(0u);
    }
}
