// Wicked Engine's wi::BVH: binary, with separate words for the child and the first index.
const STRIDE = 48;
const BUFFERS = ["indices"];

fn node(n) {
    let bounds = aabb(n.f32x3(0), n.f32x3(16));
    let left = n.u32(32);
    let count = n.u32(40);
    if count > 0 { leaf(bounds, indices.u32s(4 * n.u32(36), count)) }
    else { inner(bounds, [left, left + 1]) }
}
