// cuBQL's BinaryBVH of floats: a 48-bit offset and a 16-bit count in one word.
const STRIDE = 32;
const BUFFERS = ["indices"];

fn node(n) {
    let bounds = aabb(n.f32x3(0), n.f32x3(12));
    let first = n.u64(24).bits(0, 48);
    let count = n.u16(30);
    if count > 0 { leaf(bounds, indices.u32s(4 * first, count)) }
    else { inner(bounds, [first, first + 1]) }
}
