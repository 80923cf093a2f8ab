// The binary radix tree of Karras (2012) over the sorted keys, which the kernel supplies as
// `key_at`. Internal node i covers a run of positions that starts or ends at i.

struct Range {
    first: u32,
    last: u32,
}

// The length of the common prefix, or -1 past either end. Equal keys go on with their positions,
// which makes all keys differ.
fn delta(i: u32, j: u32) -> i32 {
    // A position below 0 has wrapped round, so one test covers both ends.
    let is_inside = j < params.count;
    let difference = key_at(i) ^ key_at(select(i, j, is_inside));
    let is_tie = difference == 0u;
    let prefix = select(0u, 32u, is_tie) + countLeadingZeros(select(difference, i ^ j, is_tie));
    return select(-1, i32(prefix), is_inside);
}

// 1 if the node's range starts at i, and -1, wrapped, if it ends there.
fn direction(i: u32) -> u32 {
    return select(0xFFFFFFFFu, 1u, delta(i, i + 1u) > delta(i, i - 1u));
}

// How many positions from i share more than `prefix` bits with it. The answer is below `bound`,
// a power of two.
fn reach(i: u32, towards: u32, prefix: i32, bound: u32) -> u32 {
    var length = 0u;
    for (var step = bound / 2u; step > 0u; step /= 2u) {
        if delta(i, i + (length + step) * towards) > prefix {
            length += step;
        }
    }
    return length;
}

fn range(i: u32) -> Range {
    let towards = direction(i);
    let parent_prefix = delta(i, i - towards);
    var bound = 2u;
    while bound < params.count && delta(i, i + bound * towards) > parent_prefix {
        bound *= 2u;
    }
    let j = i + reach(i, towards, parent_prefix, bound) * towards;
    return Range(min(i, j), max(i, j));
}

// The last position of the first child.
fn split(covered: Range) -> u32 {
    let bound = 2u << firstLeadingBit(covered.last - covered.first);
    return covered.first + reach(covered.first, 1u, delta(covered.first, covered.last), bound);
}

fn children(covered: Range, last_of_first: u32) -> vec2<u32> {
    let first_of_second = last_of_first + 1u;
    return vec2(
        select(last_of_first, leaf_node(last_of_first), last_of_first == covered.first),
        select(first_of_second, leaf_node(first_of_second), first_of_second == covered.last),
    );
}
