// The ranges and splits of karras.wgsl, with less work in the searches. Positions that share a
// prefix are a run of keys cut to an aligned block of positions, so a search need only compare
// keys with a bound. The kernel supplies that search as `first_key_from`.

fn low_bits(count: u32) -> u32 {
    return select((1u << count) - 1u, 0xFFFFFFFFu, count >= 32u);
}

// The farthest position from i that shares more than `prefix` bits with it.
fn end_of_run(i: u32, towards: u32, prefix: i32) -> u32 {
    let free_bits = u32(63 - prefix);
    let free_in_key = low_bits(min(max(free_bits, 32u) - 32u, CODE_BITS));
    let is_forwards = towards == 1u;
    let bound = select(key_at(i) & ~free_in_key, (key_at(i) | free_in_key) + 1u, is_forwards);
    let end = first_key_from(bound, u32(is_forwards)) - u32(is_forwards);
    return clamp(end, i & ~low_bits(free_bits), i | low_bits(free_bits));
}
