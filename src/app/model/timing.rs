//! Build times: of the trees on show, and against N.

use std::sync::Arc;
use std::time::Duration;

use super::scene::Scene;
use crate::app::format;
use crate::app::side::Side;
use crate::case::{Builder, Source};
use crate::run::{Progress, Quota, Runner, Timing, time_build};
use crate::scene::{GeneratorSpec, InstanceSet};

/// As many samples are taken as fit in this time.
const SAMPLING_TIME: Duration = Duration::from_millis(150);
const MOST_SAMPLES: u32 = 31;
/// A side's curve ends with the first build that takes longer.
const LONGEST_SCALING_MICROS: f64 = 100_000.0;
const SCALING_COUNTS: [u32; 12] =
    [3, 10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000, 100_000, 300_000, 1_000_000];

pub fn measure(
    runner: &mut Runner,
    builder: &Builder,
    instances: &Arc<InstanceSet>,
    progress: &Progress,
) -> anyhow::Result<Timing> {
    let quota = Quota { samples: MOST_SAMPLES, time: SAMPLING_TIME, stop: progress.cancel_flag() };
    let (timing, _) = time_build(runner, builder, instances, &quota, progress)?;
    // A cancelled quota gives too few samples.
    progress.go_on()?;
    Ok(timing)
}

/// Each side's median time against N.
#[derive(Default)]
pub struct Scaling {
    /// N and microseconds, ascending.
    pub points: [Vec<[f64; 2]>; 2],
}

impl Scaling {
    /// A generator is run at every N, and a file is cut to its first rows.
    pub fn measure(
        runner: &mut Runner,
        scene: &Scene,
        mut builders: [Option<Builder>; 2],
        progress: &Progress,
    ) -> anyhow::Result<Self> {
        let mut scaling = Self::default();
        for (done, count) in (0..).zip(SCALING_COUNTS) {
            let label = format!("timing N = {}", format::count(count));
            progress.step(label, done, SCALING_COUNTS.len() as u64)?;
            let instances = Arc::new(match scene.key.source {
                Source::Generator(spec) => GeneratorSpec { count, ..spec }.generate(),
                _ => scene.all_rows().first(count as usize),
            });
            for side in Side::BOTH {
                let Some(builder) = &builders[side] else { continue };
                let micros = measure(runner, builder, &instances, &progress.silent())?.whole.median;
                if micros > 0.0 && !instances.is_empty() {
                    scaling.points[side].push([instances.len() as f64, micros]);
                }
                builders[side].take_if(|_| micros > LONGEST_SCALING_MICROS);
            }
            if instances.len() < count as usize || builders == [None, None] {
                break;
            }
        }
        Ok(scaling)
    }

    pub fn is_empty(&self) -> bool {
        self.points.iter().all(Vec::is_empty)
    }

    /// The side that is faster at the largest N that both reached, and the N from which it is, if
    /// it ever was not.
    pub fn winner(&self) -> Option<(Side, Option<f64>)> {
        let [a, b] = &self.points;
        let both = a.iter().filter_map(|a| Some((a, b.iter().find(|b| b[0] == a[0])?)));
        // On logarithmic axes, with the lead of A over B as y.
        let leads: Vec<[f64; 2]> = both.map(|(a, b)| [a[0].ln(), (b[1] / a[1]).ln()]).collect();
        let side = if leads.last()?[1] > 0.0 { Side::A } else { Side::B };
        let crossing =
            leads.array_windows().rfind(|[before, after]| (before[1] > 0.0) != (after[1] > 0.0));
        Some((side, crossing.map(|[[x0, y0], [x1, y1]]| (x0 + (x1 - x0) * y0 / (y0 - y1)).exp())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_winner_overtakes_where_the_curves_cross() {
        let flat = vec![[10.0, 50.0], [1000.0, 50.0], [1e5, 60.0]];
        let linear = vec![[10.0, 1.0], [1000.0, 100.0]];
        let (side, from) = Scaling { points: [flat.clone(), linear] }.winner().unwrap();
        assert_eq!((side, from.map(f64::round)), (Side::A, Some(500.0)));
        assert_eq!(Scaling { points: [flat, vec![[10.0, 1.0]]] }.winner(), Some((Side::B, None)));
    }
}
