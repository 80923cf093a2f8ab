// Overrides: rank.wgsl

// Replaces: let earlier_bits = own_bit - 0x10000u;
// One round still sorts by its digit, but undoes the order that the rounds before it made.
let earlier_bits = ~(2u * own_bit - 1u);
