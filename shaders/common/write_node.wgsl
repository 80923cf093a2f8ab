@group(0) @binding(0) var<storage, read_write> nodes: array<u32>;

fn write_node(node: u32, bounds: Box, children: vec2<u32>) {
    for (var axis = 0u; axis < 3u; axis++) {
        nodes[node_word(node, axis)] = bounds.min[axis];
        nodes[node_word(node, 3u + axis)] = bounds.max[axis];
    }
    nodes[node_word(node, CHILD_1)] = children.x;
    nodes[node_word(node, CHILD_2)] = children.y;
}
