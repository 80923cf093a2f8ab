// The twin of shaders/common/subgroup.wgsl: subgroups of any WIDTH, in workgroup memory, with
// their lanes scattered among the local indices.

struct Invocation {
    @builtin(local_invocation_index) index: u32,
}

var<private> subgroup: u32;
var<private> lane: u32;
var<private> width: u32;
var<private> thread: u32;

var<workgroup> offered: array<u32, WORKGROUP>;

fn enter(invocation: Invocation) {
    // An odd factor permutes a power of two.
    thread = (invocation.index * 37u + 11u) % WORKGROUP;
    width = WIDTH;
    subgroup = thread / WIDTH;
    lane = thread % WIDTH;
}

fn offer(value: u32) {
    workgroupBarrier();
    offered[thread] = value;
    workgroupBarrier();
}

fn subgroup_inclusive_add(value: u32) -> u32 {
    offer(value);
    var sum = 0u;
    for (var other = 0u; other <= lane; other++) {
        sum += offered[subgroup * WIDTH + other];
    }
    return sum;
}

fn subgroup_min(value: vec3<u32>) -> vec3<u32> {
    var least = value;
    for (var axis = 0u; axis < 3u; axis++) {
        offer(value[axis]);
        for (var other = 0u; other < WIDTH; other++) {
            least[axis] = min(least[axis], offered[subgroup * WIDTH + other]);
        }
    }
    return least;
}

fn subgroup_max(value: vec3<u32>) -> vec3<u32> {
    return ~subgroup_min(~value);
}

fn subgroup_swap(value: vec4<u32>) -> vec4<u32> {
    var swapped: vec4<u32>;
    for (var part = 0u; part < 4u; part++) {
        offer(value[part]);
        swapped[part] = offered[thread ^ 1u];
    }
    return swapped;
}
