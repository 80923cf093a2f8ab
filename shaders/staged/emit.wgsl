// Thread i writes leaf i and internal node i, and links that node's children to it.

@group(0) @binding(1) var<storage, read> keys: array<u32>;
@group(0) @binding(2) var<storage, read> values: array<u32>;
@group(0) @binding(3) var<storage, read> boxes: array<BoxWords>;
@group(0) @binding(4) var<storage, read> payloads: array<u32>;
@group(0) @binding(5) var<storage, read_write> parents: array<u32>;

fn key_at(position: u32) -> u32 {
    return keys[position];
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let i = workgroup_index(id) * WORKGROUP + thread;
    if i == 0u {
        nodes[0] = select(0u, NO_NODE, params.count == 0u);
        parents[0] = NO_NODE;
    }
    if i >= params.count {
        return;
    }
    let instance = values[i];
    write_node(leaf_node(i), unpack_box(boxes[instance]), vec2(NO_NODE, payloads[instance]));

    if i < params.count - 1u {
        let covered = range(i);
        let both = children(covered, split(covered));
        write_node(i, Box(vec3(UNVISITED), vec3(UNVISITED)), both);
        parents[both.x] = i;
        parents[both.y] = i;
    }
}
