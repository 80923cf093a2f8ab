// tinybvh's BVH: binary, siblings together, leaves through an index array.
// nodes.bin is bvhNode, and indices.bin is primIdx.
const STRIDE = 32;
const BUFFERS = ["indices"];

fn node(n) {
    let bounds = aabb(n.f32x3(0), n.f32x3(16));
    let first = n.u32(12);
    let count = n.u32(28);
    if count > 0 { leaf(bounds, indices.u32s(4 * first, count)) }
    else { inner(bounds, [first, first + 1]) }
}
