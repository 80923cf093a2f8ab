// obvhs's Bvh2: binary, with vectors padded to 16 bytes.
const STRIDE = 48;
const BUFFERS = ["indices"];

fn node(n) {
    let bounds = aabb(n.f32x3(0), n.f32x3(16));
    let first = n.u32(36);
    let count = n.u32(32);
    if count > 0 { leaf(bounds, indices.u32s(4 * first, count)) }
    else { inner(bounds, [first, first + 1]) }
}
