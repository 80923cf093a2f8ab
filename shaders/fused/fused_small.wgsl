// Bounds, codes and sort of a few thousand instances in one dispatch, where a radix sort would
// need nine. Every workgroup works out all the codes for itself, then places its own few
// instances by counting the codes that go before them.

@group(0) @binding(0) var<storage, read_write> keys: array<u32>;
@group(0) @binding(1) var<storage, read_write> values: array<u32>;

var<workgroup> codes: array<u32, SMALL_LIMIT>;
var<workgroup> places: array<atomic<u32>, OWN_INSTANCES>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    enter(invocation);
    seed_tile_boxes(workgroup_index(id));
    if thread < OWN_INSTANCES {
        atomicStore(&places[thread], 0u);
    }
    var seen = EMPTY;
    for (var i = thread; i < params.count; i += WORKGROUP) {
        seen = join(seen, to_key_box(source_leaf(source_row(i)).bounds));
    }
    let scene = to_box(workgroup_union(seen));
    for (var i = thread; i < params.count; i += WORKGROUP) {
        codes[i] = morton_code(source_leaf(source_row(i)).bounds, scene);
    }
    workgroupBarrier();

    let slot = thread % OWN_INSTANCES;
    let own = workgroup_index(id) * OWN_INSTANCES + slot;
    let code = codes[min(own, params.count - 1u)];
    var before = 0u;
    let sharers = WORKGROUP / OWN_INSTANCES;
    for (var other = thread / OWN_INSTANCES; other < params.count; other += sharers) {
        before += u32(codes[other] < code + u32(other < own));
    }
    atomicAdd(&places[slot], before);
    workgroupBarrier();

    if thread < OWN_INSTANCES && own < params.count {
        let place = atomicLoad(&places[slot]);
        keys[place] = code;
        values[place] = source_row(own);
    }
}
