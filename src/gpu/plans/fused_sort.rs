//! The fused sort: four rounds of a histogram and a scatter, with no scan between them.

use super::kernels::{WORKGROUP, kernel, upper_entries, widest_workgroup, with_levels};
use super::tiling::{SORTED, SPARE, Tiling, Values, round_input};
use crate::gpu::Access::Read;
use crate::gpu::Owner::Scratch;
use crate::gpu::{DeviceLimits, Kernel, Plan, Step};

/// The rows of counts that one row of the next level sums.
const GROUP: u32 = 16;
/// Up to here the tiles are too few to fill a large GPU, so short ones finish sooner. Past it,
/// long ones write longer runs.
const SHORT_TILES_LIMIT: u32 = 256 * 1024;

/// The rounds of one sort.
#[derive(Clone, Copy, Debug)]
pub struct Rounds {
    scattering: Tiling,
    /// The same tiles, with as many threads as the device allows, since counting only waits for
    /// memory.
    pub counting: Tiling,
    count: u32,
    limits: DeviceLimits,
}

impl Rounds {
    pub fn new(count: u32, limits: &DeviceLimits) -> Self {
        let scattering = match (limits.has_spare_workgroup_memory(), count <= SHORT_TILES_LIMIT) {
            (true, true) => Tiling { workgroup: WORKGROUP, items: 4, turns: 1 },
            (true, false) => Tiling { workgroup: WORKGROUP, items: 16, turns: 1 },
            (false, _) => Tiling::LOW_MEMORY,
        };
        let workgroup = widest_workgroup(limits);
        let counting = Tiling { workgroup, items: scattering.tile() / workgroup, ..scattering };
        Self { scattering, counting, count, limits: *limits }
    }

    pub fn tiles(&self) -> u32 {
        self.count.div_ceil(self.scattering.tile())
    }

    fn levels(&self) -> u32 {
        self.tiles().saturating_sub(1).max(1).ilog(GROUP) + 1
    }

    /// Adds `clear_counts`.
    pub fn with_clearing(&self, kernel: Kernel) -> Kernel {
        with_rows(kernel)
            .and(&["clear_counts.wgsl"])
            .with("SORT_TILE", self.scattering.tile())
            .with("BINS", Tiling::BINS)
            .with("ROUNDS", Tiling::ROUNDS)
    }

    /// Adds `count_digit` and `publish_counts` to a kernel of [`Rounds::counting`]'s size.
    pub fn with_counting(&self, kernel: Kernel) -> Kernel {
        with_rows(self.counting.with_digits(kernel))
            .and(&["count_digits.wgsl", "publish_counts.wgsl"])
    }

    fn histogram(&self, round: u32) -> Step {
        let kernel =
            self.with_counting(kernel(self.counting.workgroup)).and(&["fused_histogram.wgsl"]);
        Step::new("histogram", kernel, self.count, self.tiles())
            .binds("keys", round_input(round)[0], Read)
            .writes(&["counts"])
            .in_round(round, Tiling::DIGIT_BITS)
    }

    /// Adds all that follows the first histogram.
    pub fn add(&self, plan: &mut Plan, first_values: Values) {
        let rows = self.tiles() + upper_entries(self.tiles(), GROUP);
        SPARE.into_iter().for_each(|name| plan.declare(Scratch, name, self.count));
        plan.declare(Scratch, "counts", u64::from(Tiling::ROUNDS * rows) * u64::from(Tiling::BINS));
        let with_main = |kernel| {
            with_rows(kernel).and(&["fused_scatter.wgsl"]).with("COUNT_LEVELS", self.levels())
        };
        for round in 0..Tiling::ROUNDS {
            let values = if round == 0 { first_values } else { Values::In(round_input(round)[1]) };
            let scatter =
                self.scattering.scatter(with_main, self.count, round, values, &self.limits);
            plan.steps.extend((round > 0).then(|| self.histogram(round)));
            plan.steps.push(scatter.reads(&["counts"]));
        }
    }
}

fn with_rows(kernel: Kernel) -> Kernel {
    with_levels(kernel).and(&["count_rows.wgsl"]).with("GROUP", GROUP)
}

pub fn add_sort(plan: &mut Plan, count: u32, limits: &DeviceLimits) {
    let rounds = Rounds::new(count, limits);
    if rounds.levels() > 1 {
        let clear = rounds.with_clearing(kernel(WORKGROUP)).and(&["fused_clear.wgsl"]);
        let workgroups = rounds.tiles().div_ceil(GROUP);
        plan.steps.push(Step::new("histogram", clear, count, workgroups).writes(&["counts"]));
    }
    plan.steps.push(rounds.histogram(0));
    rounds.add(plan, Values::In(SORTED[1]));
}

/// The largest N with one tile, and before each change of tiles or of the number of levels.
pub fn path_limits(limits: &DeviceLimits) -> impl Iterator<Item = u32> {
    let shape = |count| {
        let rounds = Rounds::new(count, limits);
        (rounds.tiles() == 1, rounds.scattering, rounds.levels())
    };
    (0..31).map(|power| 1 << power).filter(move |count| shape(*count) != shape(count + 1))
}
