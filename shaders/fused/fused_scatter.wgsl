// The staged scatter, with its offsets taken from the pyramid of counts.

// How many keys have a digit.
struct DigitSums {
    in_earlier_tiles: u32,
    in_all: u32,
}

@group(0) @binding(7) var<storage, read> counts: array<u32>;

fn sum_digit(tile: u32, bin: u32) -> DigitSums {
    var sums = DigitSums();
    var level = tile_rows(params.workgroups, params.shift / DIGIT_BITS);
    var row = tile;
    for (var climbed = 0u; climbed < COUNT_LEVELS; climbed++) { // unrolled
        let own = row % GROUP;
        let is_last = climbed == COUNT_LEVELS - 1u;
        let first = (level.start + row - own) * BINS + bin;
        for (var other = 0u; other < GROUP; other++) { // unrolled
            var count = 0u;
            if other < select(own, level.length, is_last) {
                count = counts[first + other * BINS];
            }
            sums.in_earlier_tiles += select(0u, count, !is_last || other < own);
            sums.in_all += select(0u, count, is_last);
        }
        level = level_above(level, GROUP);
        row /= GROUP;
    }
    return sums;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let tile = workgroup_index(id);
    if tile >= params.workgroups {
        return;
    }
    enter(invocation);
    load_tile(tile);
    var sums = DigitSums();
    if thread < BINS {
        sums = sum_digit(tile, thread);
    }
    let destination = workgroup_sum(sums.in_all).before + sums.in_earlier_tiles;
    move_tile(tile, rank_items(), destination);
}
