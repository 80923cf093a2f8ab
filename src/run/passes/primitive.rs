//! The sort and the scan on their own, with all 32 bits in play, which no Morton code gives them.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::check::Buffers;
use super::{Capture, Trace};
use crate::gpu::Scan;
use crate::oracle::lbvh::Pairs;
use crate::scene::InstanceSet;

/// A public primitive under the builders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    /// The key-value radix sort.
    Sort,
    /// The prefix sum.
    Scan,
}

impl Primitive {
    /// Both.
    pub const ALL: [Self; 2] = [Self::Sort, Self::Scan];

    /// As the command line spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sort => "sort",
            Self::Scan => "scan",
        }
    }

    /// Random words, salted with repeats of earlier ones and with both extremes.
    pub(crate) fn input(count: u32, seed: u64) -> Vec<u32> {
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

    /// Judges the captures of a run on `input`. The sort's values are the keys' indices.
    pub(crate) fn trace(self, input: Vec<u32>, captures: Vec<Capture>) -> Trace {
        let count = input.len() as u32;
        let buffers = match self {
            Self::Sort => Buffers::from([
                ("values", Vec::from_iter(0..count).into()),
                ("keys", input.clone().into()),
            ]),
            Self::Scan => {
                Buffers::from([("counts", [&[count; Scan::HEADER_WORDS], &*input].concat().into())])
            }
        };
        Trace::judge(captures, buffers, &InstanceSet::default(), || Pairs::indexed(input.clone()))
    }
}
