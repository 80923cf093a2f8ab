// GLSL-PathTracer's top level: links stored as floats, after the meshes' trees.
// root.bin, if it is there, holds topLevelIndex as an i32.
const STRIDE = 36;
const OPTIONAL_BUFFERS = ["root"];

fn node(n) {
    let bounds = aabb(n.f32x3(0), n.f32x3(12));
    let kind = whole(n.f32(32));
    if kind > 0 { throw "it is a leaf of a mesh's tree, and not of the top level"; }
    if kind < 0 { leaf(bounds, -kind - 1) }
    else { inner(bounds, [n.f32(24), n.f32(28)]) }
}

// Every tree is stored depth first, so the next leaf tells which level a node belongs to.
fn root() {
    if root.size > 0 { return root.i32(0); }
    if nodes.size == 0 { return; }
    let count = nodes.size / STRIDE;
    let low = 0;
    let high = count - 1;
    while low < high {
        let middle = (low + high) / 2;
        let next = middle;
        let last = min(middle + 64, count - 1);
        while next < last && nodes.f32(STRIDE * next + 32) == 0.0 { next += 1; }
        if nodes.f32(STRIDE * next + 32) > 0.0 { low = middle + 1; } else { high = middle; }
    }
    low
}
