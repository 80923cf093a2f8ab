// A pyramid kept in one array: each level has an entry for every `fanout` of the one below.

struct Level {
    start: u32,
    length: u32,
}

fn level_above(level: Level, fanout: u32) -> Level {
    return Level(level.start + level.length, divide_rounding_up(level.length, fanout));
}

// No fewer than the entries of all levels above the first.
fn upper_entries(length: u32, fanout: u32) -> u32 {
    return length / (fanout - 1u) + MAX_LEVELS;
}
