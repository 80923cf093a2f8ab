//! Random numbers that can be looked up by row.

use glam::DVec3;
use rand::Rng;
use rand_pcg::Pcg32;

/// The random numbers of one thing in a scene. Floats are made here from PCG's raw words, because
/// `rand` does not promise the same floats from one release to the next.
pub struct SceneRng(Pcg32);

impl SceneRng {
    /// The numbers of one instance.
    pub fn of_row(seed: u64, row: u32) -> Self {
        Self::new(seed, row, 0)
    }

    /// The numbers that several instances share, such as a cluster's or a building's.
    pub fn of_group(seed: u64, group: u32) -> Self {
        Self::new(seed, group, 1)
    }

    fn new(seed: u64, index: u32, stream: u64) -> Self {
        Self(Pcg32::new(scramble(scramble(seed) ^ (stream << 32 | u64::from(index))), stream))
    }

    /// Uniform from 0 up to 1.
    pub fn unit(&mut self) -> f64 {
        f64::from(self.0.next_u32()) / (1_u64 << 32) as f64
    }

    /// Uniform from `low` up to `high`.
    pub fn range(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// Three independent [`SceneRng::range`]s.
    pub fn vector(&mut self, low: f64, high: f64) -> DVec3 {
        DVec3::new(self.range(low, high), self.range(low, high), self.range(low, high))
    }

    /// A whole number less than `limit`.
    pub fn below(&mut self, limit: u32) -> u32 {
        (self.unit() * f64::from(limit)) as u32
    }
}

/// SplitMix64's finaliser. PCG states that differ by little start with related outputs.
fn scramble(word: u64) -> u64 {
    let word = word.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let word = (word ^ (word >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ (word >> 31)
}
