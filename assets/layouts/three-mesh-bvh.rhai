// three-mesh-bvh: depth first, a relative right child, and padded boxes.
// indices.bin is the reordered Uint16 index buffer of a mesh whose triangles share no vertices.
const STRIDE = 32;
const BUFFERS = ["indices"];
const CONSERVATIVE = true;

fn node(n) {
    let bounds = aabb(n.f32x3(0), n.f32x3(12));
    let offset = n.u32(24);
    if n.u16(30) == 0xFFFF { leaf(bounds, indices.u16s(6 * offset, n.u16(28), 6) / 3) }
    else { inner(bounds, [n.address + 1, n.address + offset]) }
}
