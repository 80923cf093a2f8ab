// pbrt-v4's LinearBVHNode with floats: depth first, over reordered primitives.
// indices.bin, if it is there, has a u32 row for each primitive in its new order.
const STRIDE = 32;
const OPTIONAL_BUFFERS = ["indices"];

fn node(n) {
    let bounds = aabb(n.f32x3(0), n.f32x3(12));
    let offset = n.i32(24);
    let count = n.u16(28);
    if count == 0 { inner(bounds, [n.address + 1, offset]) }
    else if indices.size > 0 { leaf(bounds, indices.u32s(4 * offset, count)) }
    else { leaf(bounds, offset..offset + count) }
}
