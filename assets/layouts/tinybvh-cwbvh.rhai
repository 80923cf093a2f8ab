// tinybvh's BVH8_CWBVH: 8-wide, 8-bit boxes, with an array of triangles.
const STRIDE = 80;
const BUFFERS = ["triangles"];
const CONSERVATIVE = true;

fn node(n) {
    let origin = n.f32x3(0);
    let step = exp2(n.i8x3(12));
    let inner_mask = n.u8(15);
    let slots = [];
    for k in 0..8 {
        let meta = n.u8(24 + k);
        if meta == 0 { slots.push(()); continue; }
        let bounds = aabb(
            dequantise(origin, n.u8x3(32 + k, 8), step),
            dequantise(origin, n.u8x3(56 + k, 8), step)
        );
        if inner_mask.bit(k) {
            slots.push(child(bounds, n.u32(16) + popcount(inner_mask.bits(0, k))));
        } else {
            // A triangle takes 48 bytes and has its index at byte 44.
            let first = 16 * n.u32(20) + 48 * meta.bits(0, 5);
            slots.push(leaf(bounds, triangles.u32s(first + 44, popcount(meta >> 5), 48)));
        }
    }
    inner(slots)
}
