// tinybvh's BVH_Double: binary, with f64 boxes and u64 indices.
const STRIDE = 64;
const BUFFERS = ["indices"];

fn node(n) {
    let bounds = aabb(n.f64x3(0), n.f64x3(24));
    let first = n.u64(48);
    let count = n.u64(56);
    if count != 0 { leaf(bounds, indices.u64s(8 * first, count)) }
    else { inner(bounds, [first, first + 1]) }
}
