// obvhs's CwBvh: 8-wide, 8-bit boxes, leaves through an index array.
const STRIDE = 80;
const BUFFERS = ["indices"];
const CONSERVATIVE = true;

fn node(n) {
    let origin = n.f32x3(0);
    let step = exp2(n.u8x3(12) - 127);
    let inner_mask = n.u8(15);
    let slots = [];
    for k in 0..8 {
        let meta = n.u8(24 + k);
        if meta == 0 { slots.push(()); continue; }
        let bounds = aabb(
            dequantise(origin, n.u8x3(32 + k, 16), step),
            dequantise(origin, n.u8x3(40 + k, 16), step)
        );
        if inner_mask.bit(k) {
            slots.push(child(bounds, n.u32(16) + popcount(inner_mask.bits(0, k))));
        } else {
            let first = n.u32(20) + meta.bits(0, 5);
            slots.push(leaf(bounds, indices.u32s(4 * first, popcount(meta >> 5))));
        }
    }
    inner(slots)
}
