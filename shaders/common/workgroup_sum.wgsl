// A prefix sum over one value from each thread: in the subgroup first, then in workgroup memory.

struct Sums {
    // Of all lower threads.
    before: u32,
    total: u32,
}

var<workgroup> subgroup_totals: array<u32, WORKGROUP>;

fn workgroup_sum(value: u32) -> Sums {
    let inclusive = subgroup_inclusive_add(value);
    if lane == width - 1u {
        subgroup_totals[subgroup] = inclusive;
    }
    workgroupBarrier();
    var sums = Sums(inclusive - value, 0u);
    for (var other = 0u; other < WORKGROUP / width; other++) {
        let total = subgroup_totals[other];
        sums.before += select(0u, total, other < subgroup);
        sums.total += total;
    }
    // The next call overwrites the totals.
    workgroupBarrier();
    return sums;
}
