// Bullet's btOptimizedBvhNode, not quantised: depth first, with skip links.
const STRIDE = 64;

fn node(n) {
    let bounds = aabb(n.f32x3(0), n.f32x3(16));
    if n.i32(32) == -1 { return leaf(bounds, n.i32(40)); }
    // The right child follows the left one's subtree, whose size is that child's skip link.
    let left = n.address + 1;
    let skip = n.i32(STRIDE + 32);
    inner(bounds, [left, left + if skip == -1 { 1 } else { skip }])
}
