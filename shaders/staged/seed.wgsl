// Starts the scene bounds as the empty box. A cleared cell would hold a corner of its own.

@group(0) @binding(0) var<storage, read_write> bounds: array<u32, 6>;

@compute @workgroup_size(1)
fn main() {
    for (var axis = 0u; axis < 3u; axis++) {
        bounds[axis] = EMPTY.min.x;
        bounds[3u + axis] = EMPTY.max.x;
    }
}
