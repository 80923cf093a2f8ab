// tinybvh's BVH4_GPU: 4-wide, 8-bit boxes, with the triangles between the nodes.
const UNIT = 16;
const CONSERVATIVE = true;

fn node(n) {
    let origin = n.f32x3(0);
    let step = n.f32x3(16);
    let slots = [];
    for k in 0..4 {
        let link = n.u32(48 + 4 * k);
        if link == 0 { slots.push(()); continue; }
        let low = vec3(n.u8(12 + k), n.u8(32 + k), n.u8(40 + k));
        let high = n.u8x3(28 + k, 8);
        let bounds = aabb(dequantise(origin, low, step), dequantise(origin, high, step));
        if link.bit(31) {
            // A triangle takes 48 bytes and has its index at byte 12.
            slots.push(leaf(bounds, n.u32s(16 * link.bits(0, 16) + 12, link.bits(16, 15), 48)));
        } else {
            slots.push(child(bounds, link));
        }
    }
    inner(slots)
}
