//! Tells the garbage that is put under a single build from values that a shader wrote.
//!
//! Word i of each buffer starts as `hash(hash(1) + i)`: see shaders/tools/poison.wgsl. The hash has
//! an inverse, so a word says at which index it would be that garbage.

use std::fmt;

/// The garbage under a single build is always the same, so that a fixture fails every time.
pub const POISON_SEED: u32 = 0;

const FIRST_FACTOR: u32 = 0x9E37_79B9;
const SECOND_FACTOR: u32 = 0x85EB_CA6B;

/// Past this many words, a wrong value would pass for moved garbage once in 4,000 times or more.
const MOST_WORDS_FOR_COPIES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unwritten {
    Itself,
    /// The word is the garbage of another place.
    Copied,
}

impl Unwritten {
    /// For a word at an index of a buffer of this many words.
    pub fn of(word: u32, index: usize, length: usize) -> Option<Self> {
        match unhash(word).wrapping_sub(hash(POISON_SEED + 1)) as usize {
            origin if origin == index => Some(Self::Itself),
            origin => (origin < length.min(MOST_WORDS_FOR_COPIES)).then_some(Self::Copied),
        }
    }
}

impl fmt::Display for Unwritten {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Itself => "was never written",
            Self::Copied => "was copied from memory that was never written",
        })
    }
}

const fn hash(seed: u32) -> u32 {
    let bits = seed.wrapping_mul(FIRST_FACTOR);
    let bits = (bits ^ bits >> 15).wrapping_mul(SECOND_FACTOR);
    bits ^ bits >> 13
}

const fn unhash(word: u32) -> u32 {
    let bits = (word ^ word >> 13 ^ word >> 26).wrapping_mul(const { inverse(SECOND_FACTOR) });
    (bits ^ bits >> 15 ^ bits >> 30).wrapping_mul(const { inverse(FIRST_FACTOR) })
}

/// An odd number's order modulo 2³² divides 2³⁰.
const fn inverse(odd: u32) -> u32 {
    odd.wrapping_pow((1 << 30) - 1)
}
