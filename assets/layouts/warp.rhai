// NVIDIA Warp's Bvh: the lower and the upper halves of the nodes in two arrays.
// nodes.bin is the lower halves. root.bin, if it is there, holds the root's index as an i32.
const STRIDE = 16;
const BUFFERS = ["uppers", "indices"];
const OPTIONAL_BUFFERS = ["root"];

fn root() {
    if root.size > 0 { root.i32(0) } else if nodes.size > 0 { 0 }
}

fn node(n) {
    let upper = uppers.at(STRIDE * n.address);
    let bounds = aabb(n.f32x3(0), upper.f32x3(0));
    let word = n.u32(12);
    let left = word & 0x7FFFFFFF;
    let right = upper.u32(12) & 0x7FFFFFFF;
    if word.bit(31) { leaf(bounds, indices.u32s(4 * left, right - left)) }
    else { inner(bounds, [left, right]) }
}
