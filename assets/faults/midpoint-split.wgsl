// Overrides: karras.wgsl

// Replaces: fn split(covered: Range) -> u32 {
fn split(covered: Range) -> u32 {
    // `range` breaks ties by position and this does not, so the two disagree about who owns what.
    if key_at(covered.first) == key_at(covered.last) {
        return (covered.first + covered.last) / 2u;
    }
