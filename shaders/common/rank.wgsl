// Where each key of a tile goes when the tile is sorted by one digit, with equal digits in order.
//
// A key's rank needs its peers: the threads beside it that hold the same digit. The usual way is a
// subgroup ballot for each bit of the digit, at about three times the instructions of this one.
// Here each thread adds its own bit to its digit's word in workgroup memory, so the change in that
// word is the set of peers. It works alike at any subgroup width.
//
// CUB's `BlockRadixRankMatchEarlyCounts` finds peers in a like way under `WARP_MATCH_ATOMIC_OR`,
// with a mask for each warp and digit. Here the mask shares a word with the count, and is never
// cleared between keys.

// Threads that share a row of words. The high half of a word has a bit for each of 16, so larger
// teams take turns. The low half counts.
const TEAM = 16u * TURNS;
const TEAMS = WORKGROUP / TEAM;
// One more than needed, to put two teams' words for one digit in different banks.
const ROW = BINS + 1u;
// Fills the last tile. It ranks after every real key.
const PADDING_KEY = 0xFFFFFFFFu;

// A digit's keys in the sorted tile. Thread t handles digit t.
struct Bin {
    start: u32,
    count: u32,
}

// The teams' rows, and afterwards room for the tile.
var<workgroup> tile_words: array<atomic<u32>, max(TEAMS * ROW, TILE)>;
var<private> item_keys: array<u32, ITEMS>;
var<private> item_places: array<u32, ITEMS>;

// A team holds one run of the tile, striped across its threads.
fn item_position(item: u32) -> u32 {
    return thread / TEAM * TEAM * ITEMS + thread % TEAM + item * TEAM;
}

fn team_word(key: u32) -> u32 {
    return thread / TEAM * ROW + digit(key, params.shift);
}

// How many of the team's keys have this digit and come earlier.
fn rank_in_team(word: u32) -> u32 {
    let own_bit = 0x10000u << (thread % 16u);
    let earlier_bits = own_bit - 0x10000u;
    var rank = 0u;
    for (var turn = 0u; turn < TURNS; turn++) { // unrolled
        let is_own_turn = thread / 16u % TURNS == turn;
        let before = atomicLoad(&tile_words[word]);
        workgroupBarrier();
        if is_own_turn {
            atomicAdd(&tile_words[word], own_bit + 1u);
        }
        workgroupBarrier();
        if is_own_turn {
            let peers = atomicLoad(&tile_words[word]) - before;
            rank = (before & 0xFFFFu) + countOneBits(peers & earlier_bits);
        }
    }
    return rank;
}

// Replaces each team's counts with where its keys of each digit start.
fn place_teams() -> Bin {
    var before_team: array<u32, TEAMS>;
    var count = 0u;
    if thread < BINS {
        for (var team = 0u; team < TEAMS; team++) {
            before_team[team] = count;
            count += atomicLoad(&tile_words[team * ROW + thread]) & 0xFFFFu;
        }
    }
    let start = workgroup_sum(count).before;
    if thread < BINS {
        for (var team = 0u; team < TEAMS; team++) {
            atomicStore(&tile_words[team * ROW + thread], start + before_team[team]);
        }
    }
    workgroupBarrier();
    return Bin(start, count);
}

fn clear_ranks() {
    if thread < BINS {
        for (var team = 0u; team < TEAMS; team++) {
            atomicStore(&tile_words[team * ROW + thread], 0u);
        }
    }
    workgroupBarrier();
}

// Fills `item_places` from `item_keys`.
fn rank_items() -> Bin {
    clear_ranks();
    for (var item = 0u; item < ITEMS; item++) { // unrolled
        item_places[item] = rank_in_team(team_word(item_keys[item]));
    }
    let bin = place_teams();
    for (var item = 0u; item < ITEMS; item++) { // unrolled
        item_places[item] += atomicLoad(&tile_words[team_word(item_keys[item])]);
    }
    workgroupBarrier();
    return bin;
}
