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
var<workgroup> ballots: array<atomic<u32>, 4u * WORKGROUP / WIDTH>;

fn enter(invocation: Invocation) {
    // An odd factor permutes a power of two.
    thread = (invocation.index * 37u + 11u) % WORKGROUP;
    width = WIDTH;
    subgroup = thread / WIDTH;
    lane = thread % WIDTH;
}

fn uniform_width() -> u32 {
    return WIDTH;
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

fn subgroup_ballot(vote: bool) -> vec4<u32> {
    let first = 4u * subgroup;
    workgroupBarrier();
    if lane < 4u {
        atomicStore(&ballots[first + lane], 0u);
    }
    workgroupBarrier();
    atomicOr(&ballots[first + lane / 32u], u32(vote) << (lane % 32u));
    workgroupBarrier();
    return vec4(
        atomicLoad(&ballots[first]),
        atomicLoad(&ballots[first + 1u]),
        atomicLoad(&ballots[first + 2u]),
        atomicLoad(&ballots[first + 3u]),
    );
}

fn subgroup_shuffle(value: u32, from_lane: u32) -> u32 {
    offer(value);
    return offered[subgroup * WIDTH + from_lane];
}
