// The work that a tile passes on to the crossing kernel.

// An internal node whose run leaves its own tile.
struct Crossing {
    // The union of the node's leaves within the tile, as keys.
    min: vec3<u32>,
    node: u32,
    max: vec3<u32>,
}

struct Crossings {
    count: u32,
    // The last words of the tile's last leaf and last internal node.
    last_payload: u32,
    @size(24) last_child: u32,
    list: array<Crossing, MAX_CROSSINGS>,
}
