//! The sort and the scan on their own, with all 32 bits in play, which no Morton code gives them.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::case::GpuBuilder;
use crate::gpu::{DeviceLimits, Plan, plans};

/// A public primitive under the builders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    /// The key-value radix sort.
    Sort,
    /// The prefix sum.
    Scan,
}

impl Primitive {
    pub const ALL: [Self; 2] = [Self::Sort, Self::Scan];

    /// As the command line spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sort => "sort",
            Self::Scan => "scan",
        }
    }

    /// Random words, salted with repeats of earlier ones and with both extremes.
    pub(super) fn input(count: u32, seed: u64) -> Vec<u32> {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut words: Vec<u32> = Vec::with_capacity(count as usize);
        for _ in 0..count {
            let fresh = random.next_u32();
            words.push(match random.next_u32() % 16 {
                0 => 0,
                1 => u32::MAX,
                2..8 => words.last().copied().unwrap_or(fresh),
                _ => fresh,
            });
        }
        words
    }

    pub fn plan(self, builder: &GpuBuilder, count: u32, limits: &DeviceLimits) -> Plan {
        match self {
            Self::Sort => plans::sort(builder.pipeline, count, limits),
            Self::Scan => plans::scan(count, limits),
        }
    }
}
