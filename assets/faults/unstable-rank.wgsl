// Overrides: rank.wgsl

// Replaces: return ((counted >> half_shift(bin)) & 0xFFFFu) + peers_before;
// One round still sorts by its digit, but undoes the order that the rounds before it made.
let peers_after = count_lanes(peers) - 1u - peers_before;
return ((counted >> half_shift(bin)) & 0xFFFFu) + peers_after;
