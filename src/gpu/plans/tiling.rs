//! What the rounds of both sorts have in common.

use super::kernels::{WORKGROUP, subgroup_kernel};
use crate::gpu::Access::{Read, Write};
use crate::gpu::{DeviceLimits, Kernel, Step};

/// The names of a pair of buffers that a sort moves its keys and values between.
pub type PairBuffers = [&'static str; 2];

pub const SORTED: PairBuffers = ["keys", "values"];
pub const SPARE: PairBuffers = ["spare_keys", "spare_values"];

/// The rounds are even in number, so the sort ends where it starts.
pub const fn round_input(round: u32) -> PairBuffers {
    if round.is_multiple_of(2) { SORTED } else { SPARE }
}

/// Where a scatter finds its values.
#[derive(Clone, Copy, Debug)]
pub enum Values {
    In(&'static str),
    /// Each key's own position.
    Positions,
}

/// How a round of the sort divides its keys among workgroups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiling {
    pub workgroup: u32,
    /// Keys per thread.
    pub items: u32,
    /// Twice the turns halve the ranking's workgroup memory: see rank.wgsl.
    pub turns: u32,
}

impl Tiling {
    pub const DIGIT_BITS: u32 = 8;
    pub const BINS: u32 = 1 << Self::DIGIT_BITS;
    pub const ROUNDS: u32 = u32::BITS / Self::DIGIT_BITS;

    /// Fits the least workgroup memory that WebGPU allows.
    pub const LOW_MEMORY: Self = Self { workgroup: WORKGROUP, items: 8, turns: 2 };

    pub const fn tile(self) -> u32 {
        self.workgroup * self.items
    }

    /// Adds digits and tiles.
    pub fn with_digits(self, kernel: Kernel) -> Kernel {
        kernel.and(&["digit.wgsl"]).with("DIGIT_BITS", Self::DIGIT_BITS).with("ITEMS", self.items)
    }

    /// A round's scatter. `with_main` adds the file that knows where the offsets are.
    pub fn scatter(
        self,
        with_main: impl FnOnce(Kernel) -> Kernel,
        count: u32,
        round: u32,
        values: Values,
        limits: &DeviceLimits,
    ) -> Step {
        let ([keys_in, _], [keys_out, values_out]) = (round_input(round), round_input(round + 1));
        let (values_in, are_positions) = match values {
            Values::In(buffer) => (buffer, 0),
            // The variable needs some buffer behind it.
            Values::Positions => (keys_in, 1),
        };
        let kernel = self
            .with_digits(subgroup_kernel(self.workgroup, limits))
            .and(&["workgroup_sum.wgsl", "rank.wgsl", "move_tile.wgsl"])
            .with("TURNS", self.turns)
            .with("VALUES_ARE_POSITIONS", are_positions);
        Step::new("scatter", with_main(kernel), count, count.div_ceil(self.tile()))
            .binds("keys_in", keys_in, Read)
            .binds("values_in", values_in, Read)
            .binds("keys_out", keys_out, Write)
            .binds("values_out", values_out, Write)
            .in_round(round, Self::DIGIT_BITS)
    }
}
