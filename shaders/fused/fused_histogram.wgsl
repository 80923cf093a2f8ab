// Counts each tile's digits.

@group(0) @binding(0) var<storage, read> keys: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let tile = workgroup_index(id);
    if tile >= params.workgroups {
        return;
    }
    // No branch comes between the loads, so that they can all be in flight.
    var loaded: array<u32, ITEMS>;
    for (var item = 0u; item < ITEMS; item++) { // unrolled
        loaded[item] = keys[min(tile * TILE + item * WORKGROUP + thread, params.count - 1u)];
    }
    clear_digit_counts(thread);
    workgroupBarrier();
    for (var item = 0u; item < ITEMS; item++) { // unrolled
        if tile * TILE + item * WORKGROUP + thread < params.count {
            count_digit(loaded[item]);
        }
    }
    workgroupBarrier();
    publish_counts(tile, thread);
}
