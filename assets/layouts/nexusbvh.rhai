// NexusBVH's BVH2: binary, one primitive a leaf, with the root last.
const STRIDE = 32;

fn root() {
    if nodes.size > 0 { nodes.size / STRIDE - 1 }
}

fn node(n) {
    let bounds = aabb(n.f32x3(0), n.f32x3(12));
    let left = n.u32(24);
    if left == 0xFFFFFFFF { leaf(bounds, n.u32(28)) }
    else { inner(bounds, [left, n.u32(28)]) }
}
