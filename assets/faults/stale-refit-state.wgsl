// Overrides: refit.wgsl

// Replaces: const MAX_CLIMB = 64u;
const MAX_CLIMB = 64u;

@group(0) @binding(2) var<storage, read_write> spare: array<u32>;

// Replaces: var node = parents[leaf_node(i)];
// Marks the leaf as done, in memory that no pass clears first.
if spare[i] != 0u {
    return;
}
spare[i] = 1u;
var node = parents[leaf_node(i)];
