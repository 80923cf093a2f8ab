// Gives each box its Morton code as a key, and its own index as the value to sort with it.

@group(0) @binding(0) var<storage, read> boxes: array<BoxWords>;
@group(0) @binding(1) var<storage, read> bounds: BoxWords;
@group(0) @binding(2) var<storage, read_write> keys: array<u32>;
@group(0) @binding(3) var<storage, read_write> values: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let i = workgroup_index(id) * WORKGROUP + thread;
    if i >= params.count {
        return;
    }
    let scene_keys = unpack_box(bounds);
    let scene = to_box(KeyBox(scene_keys.min, scene_keys.max));
    keys[i] = morton_code(unpack_box(boxes[i]), scene);
    values[i] = i;
}
