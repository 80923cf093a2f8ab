// Each workgroup reduces its share of the scene to one box. The next dispatch joins those, so no
// cell has to be seeded first.

const LOADS = 4u;
const CHUNK = LOADS * WORKGROUP;

@group(0) @binding(0) var<storage, read_write> partial_bounds: array<KeyBox>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let workgroup = workgroup_index(id);
    if workgroup >= params.workgroups {
        return;
    }
    enter(invocation);
    seed_tile_boxes(workgroup);
    clear_counts(workgroup * WORKGROUP + thread, params.workgroups * WORKGROUP);
    var seen = EMPTY;
    for (var done = workgroup * CHUNK; done < params.count; done += params.workgroups * CHUNK) {
        for (var load = 0u; load < LOADS; load++) {
            // Backwards, which leaves in the cache what the next dispatch reads first.
            let i = params.count - 1u - min(done + load * WORKGROUP + thread, params.count - 1u);
            seen = join(seen, to_key_box(source_leaf(source_row(i)).bounds));
        }
    }
    let all = workgroup_union(seen);
    if thread == 0u {
        partial_bounds[workgroup] = all;
    }
}
