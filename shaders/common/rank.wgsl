// Ranks a tile's keys among those with the same digit, in their order.
//
// Lanes find their peers, the lanes with the same digit, by one ballot a bit, and the first peer
// counts them all. A histogram for each subgroup would not fit workgroup memory at small widths,
// so TEAM threads share one, and their subgroups take turns at it.

const TEAMS = WORKGROUP / TEAM;
// Two 16-bit counts share a word. Thread t looks after the pair of bins 2t and 2t + 1.
const PAIRS = BINS / 2u;
// Fills the last tile. It ranks after every real key.
const PADDING_KEY = 0xFFFFFFFFu;

var<workgroup> tile_words: array<atomic<u32>, TILE_WORDS>;
var<private> item_keys: array<u32, ITEMS>;
var<private> item_ranks: array<u32, ITEMS>;

// A team holds one run of the tile, dealt out an item at a time.
fn item_position(item: u32) -> u32 {
    return (thread / TEAM * ITEMS + item) * TEAM + thread % TEAM;
}

fn peers_of(bin: u32) -> vec4<u32> {
    var peers = subgroup_ballot(true);
    for (var bit = 0u; bit < DIGIT_BITS; bit++) {
        let is_set = (bin & (1u << bit)) != 0u;
        let votes = subgroup_ballot(is_set);
        peers &= select(~votes, votes, is_set);
    }
    return peers;
}

fn count_lanes(lanes: vec4<u32>) -> u32 {
    let counts = countOneBits(lanes);
    return counts.x + counts.y + counts.z + counts.w;
}

fn lower_lanes() -> vec4<u32> {
    let word = vec4(lane / 32u);
    let partly = select(vec4(0u), vec4((1u << (lane % 32u)) - 1u), vec4(0u, 1u, 2u, 3u) == word);
    return select(partly, vec4(0xFFFFFFFFu), vec4(0u, 1u, 2u, 3u) < word);
}

fn first_lane(lanes: vec4<u32>) -> u32 {
    // An empty word gives all ones, which loses to any lane.
    let firsts = firstTrailingBit(lanes) | vec4(0u, 32u, 64u, 96u);
    return min(min(firsts.x, firsts.y), min(firsts.z, firsts.w));
}

fn team_word(bin: u32) -> u32 {
    return thread / TEAM * PAIRS + bin / 2u;
}

fn half_shift(bin: u32) -> u32 {
    return bin % 2u * 16u;
}

fn rank_in_team(bin: u32, turns: u32) -> u32 {
    let peers = peers_of(bin);
    let peers_before = count_lanes(peers & lower_lanes());
    var counted = 0u;
    for (var turn = 0u; turn < turns; turn++) {
        if peers_before == 0u && subgroup % turns == turn {
            counted = atomicAdd(&tile_words[team_word(bin)], count_lanes(peers) << half_shift(bin));
        }
        // Relaxed atomics of different lanes have no order without it.
        workgroupBarrier();
    }
    counted = subgroup_shuffle(counted, first_lane(peers));
    return ((counted >> half_shift(bin)) & 0xFFFFu) + peers_before;
}

// Fills `item_ranks` from `item_keys`, and returns the tile's counts of this thread's two bins.
fn rank_items(shift: u32) -> vec2<u32> {
    for (var word = thread; word < TEAMS * PAIRS; word += WORKGROUP) {
        atomicStore(&tile_words[word], 0u);
    }
    workgroupBarrier();

    let turns = TEAM / uniform_width();
    for (var item = 0u; item < ITEMS; item++) {
        item_ranks[item] = rank_in_team(digit(item_keys[item], shift), turns);
    }

    // Each team's counts give way to those of the teams before it.
    var counts = 0u;
    if thread < PAIRS {
        for (var team = 0u; team < TEAMS; team++) {
            let own = atomicLoad(&tile_words[team * PAIRS + thread]);
            atomicStore(&tile_words[team * PAIRS + thread], counts);
            counts += own;
        }
    }
    workgroupBarrier();

    for (var item = 0u; item < ITEMS; item++) {
        let bin = digit(item_keys[item], shift);
        item_ranks[item] += (atomicLoad(&tile_words[team_word(bin)]) >> half_shift(bin)) & 0xFFFFu;
    }
    return vec2(counts & 0xFFFFu, counts >> 16u);
}
