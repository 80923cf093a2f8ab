// Jolt's MeshShape: 4-wide, half-float boxes, with each triangle's row as its user data.
const UNIT = 4;
const CONSERVATIVE = true;

fn root() {
    if nodes.size > 0 { slot(nodes, aabb(nodes.f32x3(0), nodes.f32x3(12)), nodes.u32(24)) }
}

fn node(n) {
    let slots = [];
    for k in 0..4 {
        let bounds = aabb(n.f16x3(2 * k, 8), n.f16x3(24 + 2 * k, 8));
        slots.push(slot(nodes, bounds, n.u32(48 + 4 * k)));
    }
    inner(slots)
}

// A link has a count of triangles in its top four bits: 0 for a node, and 15 for nothing.
fn slot(file, bounds, link) {
    let count = link >> 28;
    let address = link.bits(0, 28);
    if count == 15 { return; }
    if count == 0 { return child(bounds, address); }
    let block = file.at(4 * address);
    leaf(bounds, block.u32s(4 + 16 * (block.u32(0) >> 29), count))
}
