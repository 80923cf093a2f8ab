// Copies the live instances into packed boxes and payloads, and reduces the scene bounds.

@group(0) @binding(0) var<storage, read_write> boxes: array<BoxWords>;
@group(0) @binding(1) var<storage, read_write> payloads: array<u32>;
// Order-preserving keys: min x, y, z, then max x, y, z.
@group(0) @binding(2) var<storage, read_write> bounds: array<atomic<u32>, 6>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    enter(invocation);
    let i = workgroup_index(id) * WORKGROUP + thread;
    var own = EMPTY;
    if i < params.count {
        let leaf = source_leaf(source_row(i));
        boxes[i] = pack_box(leaf.bounds);
        payloads[i] = leaf.payload;
        own = to_key_box(leaf.bounds);
    }
    let all = workgroup_union(own);
    if thread < 3u {
        atomicMin(&bounds[thread], all.min[thread]);
        atomicMax(&bounds[3u + thread], all.max[thread]);
    }
}
