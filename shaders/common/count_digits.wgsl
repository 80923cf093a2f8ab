// A tile's histogram in workgroup memory. Barriers go between clearing, counting and reading.

var<workgroup> digit_counts: array<atomic<u32>, BINS>;

fn clear_digit_counts(own: u32) {
    for (var bin = own; bin < BINS; bin += WORKGROUP) {
        atomicStore(&digit_counts[bin], 0u);
    }
}

fn count_digit(key: u32) {
    atomicAdd(&digit_counts[digit(key, params.shift)], 1u);
}
