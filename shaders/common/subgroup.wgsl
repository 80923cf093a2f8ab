// Every subgroup operation of every kernel, so that a test can put any width in their place.
// Call them only where a workgroup barrier would be allowed.

struct Invocation {
    @builtin(local_invocation_index) index: u32,
    @builtin(num_subgroups) subgroups: u32,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(subgroup_size) width: u32,
}

var<private> subgroup: u32;
var<private> lane: u32;
var<private> width: u32;
// Takes the place of the local index, which lanes need not follow.
var<private> thread: u32;

// The first call of a kernel that uses subgroups. Neither WGSL nor Vulkan promises that they are
// full. Where they are not, each thread acts as a subgroup of its own, which is slow but right.
fn enter(invocation: Invocation) {
    let size = select(invocation.width, MIN_WIDTH, MIN_WIDTH == MAX_WIDTH);
    let are_full = invocation.subgroups * size == WORKGROUP;
    width = select(1u, size, are_full);
    subgroup = select(invocation.index, invocation.subgroup, are_full);
    lane = select(0u, invocation.lane, are_full);
    thread = subgroup * width + lane;
}

fn subgroup_inclusive_add(value: u32) -> u32 {
    return select(value, subgroupInclusiveAdd(value), width > 1u);
}

fn subgroup_min(value: vec3<u32>) -> vec3<u32> {
    return subgroupMin(value);
}

fn subgroup_max(value: vec3<u32>) -> vec3<u32> {
    return subgroupMax(value);
}

// The value of the other lane in this lane's pair, unless the width is 1.
fn subgroup_swap(value: vec4<u32>) -> vec4<u32> {
    return subgroupShuffleXor(value, 1u);
}
