const BINS = 1u << DIGIT_BITS;
// The keys of one workgroup.
const TILE = WORKGROUP * ITEMS;

fn digit(key: u32, shift: u32) -> u32 {
    return (key >> shift) & (BINS - 1u);
}
