// The union of one box from each thread: in the subgroup first, then in workgroup memory.

var<workgroup> union_min: array<atomic<u32>, 3>;
var<workgroup> union_max: array<atomic<u32>, 3>;

// Every thread gets the result. Call it once a kernel.
fn workgroup_union(own: KeyBox) -> KeyBox {
    if thread < 3u {
        atomicStore(&union_min[thread], EMPTY.min.x);
        atomicStore(&union_max[thread], EMPTY.max.x);
    }
    workgroupBarrier();
    var all = KeyBox(subgroup_min(own.min), subgroup_max(own.max));
    if lane == 0u {
        for (var axis = 0u; axis < 3u; axis++) {
            atomicMin(&union_min[axis], all.min[axis]);
            atomicMax(&union_max[axis], all.max[axis]);
        }
    }
    workgroupBarrier();
    for (var axis = 0u; axis < 3u; axis++) {
        all.min[axis] = atomicLoad(&union_min[axis]);
        all.max[axis] = atomicLoad(&union_max[axis]);
    }
    return all;
}
