// VkLBVH with absolute pointers: binary, with the links before the box.
const STRIDE = 36;
// Set this for a tree that was built with g_absolute_pointers = 0.
const RELATIVE = false;

fn node(n) {
    let bounds = aabb(n.f32x3(12), n.f32x3(24));
    let left = n.i32(0);
    let base = if RELATIVE { n.address } else { 0 };
    if left == 0 { leaf(bounds, n.u32(8)) }
    else { inner(bounds, [base + left, base + n.i32(4)]) }
}
