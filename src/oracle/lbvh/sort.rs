//! The stable radix sort: four rounds of histogram, scan and scatter.

/// The number of values that a digit takes.
pub const RADIX: usize = 256;

/// The rounds that cover a 32-bit key.
pub const ROUNDS: u32 = 4;

/// Any tile size gives the same order. A large one keeps the histogram small.
const WHOLE_SORT_TILE: usize = 1 << 16;

/// Keys and their values, side by side.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pairs {
    /// The sort keys.
    pub keys: Vec<u32>,
    /// The value of each key.
    pub values: Vec<u32>,
}

impl Pairs {
    /// Each key with its own index as the value.
    pub fn indexed(keys: Vec<u32>) -> Self {
        Self { values: (0..keys.len() as u32).collect(), keys }
    }
}

/// Sorts by key, and keeps equal keys in their order.
pub fn sort(pairs: Pairs) -> Pairs {
    (0..ROUNDS).fold(pairs, |pairs, round| {
        let scanned = scan(&histogram(&pairs.keys, round, WHOLE_SORT_TILE));
        scatter(&pairs, &scanned, round, WHOLE_SORT_TILE)
    })
}

/// The eight bits of the key that a round, counted from 0, sorts by.
#[inline]
pub fn digit(key: u32, round: u32) -> usize {
    (key >> (8 * round)) as usize % RADIX
}

/// How often each digit occurs in each tile, at `digit * tiles + tile`.
pub fn histogram(keys: &[u32], round: u32, tile_size: usize) -> Vec<u32> {
    let tiles = keys.len().div_ceil(tile_size);
    let mut counts = vec![0; RADIX * tiles];
    for (tile, keys) in keys.chunks(tile_size).enumerate() {
        for (digit, count) in count_digits(keys, round).into_iter().enumerate() {
            counts[digit * tiles + tile] = count;
        }
    }
    counts
}

/// The inclusive prefix sums, modulo 2³².
pub fn scan(counts: &[u32]) -> Vec<u32> {
    let mut sum = 0_u32;
    let add = |&count| {
        sum = sum.wrapping_add(count);
        sum
    };
    counts.iter().map(add).collect()
}

/// Moves each pair to its place for this round. `scanned` has the shape of the [`histogram`].
pub fn scatter(input: &Pairs, scanned: &[u32], round: u32, tile_size: usize) -> Pairs {
    let length = input.keys.len();
    let tiles = length.div_ceil(tile_size);
    let mut output = Pairs { keys: vec![0; length], values: vec![0; length] };
    let tiled = input.keys.chunks(tile_size).zip(input.values.chunks(tile_size));
    for (tile, (keys, values)) in tiled.enumerate() {
        let counts = count_digits(keys, round);
        let mut next: [u32; RADIX] =
            std::array::from_fn(|digit| scanned[digit * tiles + tile].wrapping_sub(counts[digit]));
        for (&key, &value) in keys.iter().zip(values) {
            let place = &mut next[digit(key, round)];
            if (*place as usize) < length {
                output.keys[*place as usize] = key;
                output.values[*place as usize] = value;
            }
            *place = place.wrapping_add(1);
        }
    }
    output
}

fn count_digits(keys: &[u32], round: u32) -> [u32; RADIX] {
    let mut counts = [0; RADIX];
    for &key in keys {
        counts[digit(key, round)] += 1;
    }
    counts
}
