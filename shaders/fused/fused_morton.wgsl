// The codes of one tile, and the first round's histogram of them.

@group(0) @binding(0) var<storage, read> partial_bounds: array<KeyBox>;
@group(0) @binding(1) var<storage, read_write> keys: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let tile = workgroup_index(id);
    if tile >= params.workgroups {
        return;
    }
    enter(invocation);
    clear_digit_counts(thread);
    let scene = to_box(workgroup_union(partial_bounds[thread % PARTIAL_BOUNDS]));

    // No branch comes between the loads, so that they can all be in flight.
    var codes: array<u32, ITEMS>;
    for (var item = 0u; item < ITEMS; item++) { // unrolled
        let i = min(tile * TILE + item * WORKGROUP + thread, params.count - 1u);
        codes[item] = morton_code(source_leaf(source_row(i)).bounds, scene);
    }
    for (var item = 0u; item < ITEMS; item++) { // unrolled
        let i = tile * TILE + item * WORKGROUP + thread;
        if i < params.count {
            keys[i] = codes[item];
            count_digit(codes[item]);
        }
    }
    workgroupBarrier();
    publish_counts(tile, thread);
}
