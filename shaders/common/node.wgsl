// The output as flat words. Nodes start at byte 4, so no vector type lines up with them.

const NODE_WORDS = 8u;
const CHILD_1 = 6u;
const CHILD_2 = 7u;

fn node_word(node: u32, field: u32) -> u32 {
    return 1u + NODE_WORDS * node + field;
}

fn leaf_node(position: u32) -> u32 {
    return params.count - 1u + position;
}
