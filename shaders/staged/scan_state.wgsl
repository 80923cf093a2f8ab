// What the scan's workgroups tell each other.
//
// A 32-bit sum and its flag do not fit one atomic, and relaxed atomics order nothing between two.
// So each half of the sum goes in a word with its own copy of the flag.

const NOT_READY = 0u;
// The sum of the tile alone.
const TOTAL = 1u;
// The sum of the tile and all before it.
const INCLUSIVE = 2u;

struct ScanState {
    next_tile: atomic<u32>,
    halves: array<atomic<u32>>,
}

struct Post {
    flag: u32,
    sum: u32,
}

@group(0) @binding(9) var<storage, read_write> scan_state: ScanState;

// An earlier dispatch calls this for every tile.
fn reset_scan(tile: u32, tiles: u32) {
    if tile == 0u {
        atomicStore(&scan_state.next_tile, 0u);
    }
    if tile < tiles {
        atomicStore(&scan_state.halves[2u * tile], NOT_READY);
        atomicStore(&scan_state.halves[2u * tile + 1u], NOT_READY);
    }
}

// The flag is in the high bits, so the maximum never takes a state backwards.
fn post(tile: u32, flag: u32, sum: u32) {
    atomicMax(&scan_state.halves[2u * tile], (flag << 16u) | (sum & 0xFFFFu));
    atomicMax(&scan_state.halves[2u * tile + 1u], (flag << 16u) | (sum >> 16u));
}

fn poll(tile: u32) -> Post {
    let low = atomicLoad(&scan_state.halves[2u * tile]);
    let high = atomicLoad(&scan_state.halves[2u * tile + 1u]);
    let flag = select(NOT_READY, low >> 16u, low >> 16u == high >> 16u);
    return Post(flag, (high << 16u) | (low & 0xFFFFu));
}
