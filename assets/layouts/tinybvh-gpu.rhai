// tinybvh's BVH_GPU: binary, with both children's boxes in the parent.
const STRIDE = 64;
const BUFFERS = ["indices"];

fn node(n) {
    let count = n.u32(44);
    if count > 0 { return leaf(indices.u32s(4 * n.u32(60), count)); }
    inner([
        child(aabb(n.f32x3(0), n.f32x3(16)), n.u32(12)),
        child(aabb(n.f32x3(32), n.f32x3(48)), n.u32(28)),
    ])
}
