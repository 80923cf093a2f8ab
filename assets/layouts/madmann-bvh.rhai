// madmann91/bvh v2 with floats: min and max interleaved, and a 4-bit count.
const STRIDE = 28;
const BUFFERS = ["indices"];

fn node(n) {
    let bounds = aabb(n.f32x3(0, 8), n.f32x3(4, 8));
    let first = n.u32(24) >> 4;
    let count = n.u32(24).bits(0, 4);
    if count > 0 { leaf(bounds, indices.u64s(8 * first, count)) }
    else { inner(bounds, [first, first + 1]) }
}
