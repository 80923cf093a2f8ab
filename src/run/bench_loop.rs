//! Repeated measurements at the clock that a busy GPU runs at.
//!
//! Submit, wait, submit is a light load, and a GPU answers it by lowering its clock several times
//! over. It then takes seconds of real load to come back, and holds the low clock steady for part
//! of them, so waiting for the times to stop falling is not enough on its own. Queueing untimed
//! work directly ahead of every sample would hold the clock too, but would let that work overlap
//! the sample. So samples are taken alone, in short batches, with a burst before each batch.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::gpu::{Gpu, GpuError};

/// A device that has been idle for longer may have lowered its clock.
const STAYS_WARM: Duration = Duration::from_millis(400);
/// The load that a lowered clock needs to come back.
const RAMP: Duration = Duration::from_secs(2);
/// The warm-up compares the pace of rounds of this length.
const ROUND: Duration = Duration::from_millis(60);
/// A round that takes this share of the best time so far, or more, is no faster.
const STEADY: f64 = 0.97;
const BURST: Duration = Duration::from_millis(20);
const SAMPLES_PER_BATCH: usize = 8;
/// Long enough to hide the gap between submissions, and short enough to stop at once.
const SUBMISSION: Duration = Duration::from_millis(3);
const MAX_RUNS_PER_SUBMISSION: u32 = 256;

/// How much to measure. There is always at least one sample.
#[derive(Clone, Debug)]
pub struct Quota {
    /// Sampling ends after this many samples.
    pub samples: u32,
    /// No sample starts after this long. The warm-up does not count.
    pub time: Duration,
    /// Ends the warm-up and the sampling once it is set.
    pub stop: Arc<AtomicBool>,
}

impl Quota {
    /// A quota that nothing stops early.
    pub fn new(samples: u32, time: Duration) -> Self {
        Self { samples, time, stop: Arc::default() }
    }

    /// Calls `measure`, with the number of the sample, until the quota is used up.
    pub fn collect<T, E>(
        &self,
        mut measure: impl FnMut(usize) -> Result<T, E>,
    ) -> Result<Vec<T>, E> {
        let start = Instant::now();
        let mut samples = vec![measure(0)?];
        while samples.len() < self.samples as usize
            && start.elapsed() < self.time
            && !self.is_stopped()
        {
            samples.push(measure(samples.len())?);
        }
        Ok(samples)
    }

    /// The wall time of each call of `work`, and what the last one returned.
    pub fn time<T, E>(
        &self,
        mut work: impl FnMut() -> Result<T, E>,
    ) -> Result<(Vec<Duration>, Option<T>), E> {
        let mut last = None;
        let times = self.collect(|_| {
            last = None;
            let start = Instant::now();
            last = Some(work()?);
            Ok(start.elapsed())
        })?;
        Ok((times, last))
    }

    fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

/// Keeps a device's clock up while it is measured. Keep it: a warm device is not warmed again.
#[derive(Debug)]
pub struct BenchLoop {
    gpu: Gpu,
    last_busy: Option<Instant>,
}

impl BenchLoop {
    /// No warm-up starts another round after this long.
    pub const LONGEST_WARM_UP: Duration = RAMP.saturating_mul(2);

    /// A loop that takes the device to be cold.
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), last_busy: None }
    }

    /// Warms the device with what `work` records, and collects what `measure` returns.
    pub fn sample<T>(
        &mut self,
        quota: &Quota,
        mut work: impl FnMut(&mut wgpu::CommandEncoder),
        mut measure: impl FnMut() -> Result<T, GpuError>,
    ) -> Result<Vec<T>, GpuError> {
        // The first run pays for memory that is mapped, and code that is compiled, on first use.
        self.gpu.submit(&mut work);
        self.gpu.wait()?;
        if self.gpu.is_software() {
            return quota.collect(|_| measure());
        }

        let ramp = self.ramp();
        let mut load = Load { gpu: &self.gpu, quota, work, runs_per_submission: 1 };
        load.warm_up(ramp)?;
        let samples = quota.collect(|sample| {
            if sample % SAMPLES_PER_BATCH == 0 {
                load.keep_up(BURST)?;
            }
            measure()
        });
        self.last_busy = (!quota.is_stopped()).then(Instant::now);
        samples
    }

    /// For work that is its own load, such as a run of frames: repeats it until the clock has had
    /// time to rise, and returns the result of the first run after that.
    pub fn when_warm<T, E>(&mut self, mut run: impl FnMut() -> Result<T, E>) -> Result<T, E> {
        let (start, ramp) = (Instant::now(), self.ramp());
        while start.elapsed() < ramp {
            run()?;
        }
        run()
    }

    fn ramp(&self) -> Duration {
        let is_warm = self.last_busy.is_some_and(|busy| busy.elapsed() < STAYS_WARM);
        if is_warm || self.gpu.is_software() { Duration::ZERO } else { RAMP }
    }
}

/// Untimed runs of the work, back to back.
struct Load<'a, Work> {
    gpu: &'a Gpu,
    quota: &'a Quota,
    work: Work,
    runs_per_submission: u32,
}

impl<Work: FnMut(&mut wgpu::CommandEncoder)> Load<'_, Work> {
    fn warm_up(&mut self, ramp: Duration) -> Result<(), GpuError> {
        let start = Instant::now();
        let mut best = self.keep_up(ramp.max(ROUND))?;
        while start.elapsed() < BenchLoop::LONGEST_WARM_UP && !self.quota.is_stopped() {
            let pace = self.keep_up(ROUND)?;
            if pace >= best.mul_f64(STEADY) {
                break;
            }
            best = pace;
        }
        Ok(())
    }

    /// Keeps one submission queued behind the running one, and returns the mean time of a run.
    fn keep_up(&mut self, length: Duration) -> Result<Duration, GpuError> {
        let (start, mut runs, mut running) = (Instant::now(), 0, None);
        while start.elapsed() < length && !self.quota.is_stopped() {
            let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
            (0..self.runs_per_submission).for_each(|_| (self.work)(&mut encoder));
            runs += self.runs_per_submission;
            if let Some(earlier) = running.replace(self.gpu.queue.submit([encoder.finish()])) {
                self.gpu.wait_for(Some(earlier))?;
                let fitting = SUBMISSION.div_duration_f64(start.elapsed() / runs) as u32;
                self.runs_per_submission = fitting.clamp(1, MAX_RUNS_PER_SUBMISSION);
            }
        }
        self.gpu.wait()?;
        Ok(start.elapsed() / runs.max(1))
    }
}

/// Repeated times of one thing, in microseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Spread {
    /// The number of times that were measured.
    pub samples: usize,
    /// The shortest time.
    #[serde(rename = "fastest_us")]
    pub fastest: f64,
    /// The median time; of an even number, the longer of the middle two.
    #[serde(rename = "median_us")]
    pub median: f64,
    /// The 95th percentile.
    #[serde(rename = "p95_us")]
    pub p95: f64,
}

impl Spread {
    /// All zero if there are no times.
    pub fn of(times: impl IntoIterator<Item = Duration>) -> Self {
        let mut times = Vec::from_iter(times);
        times.sort_unstable();
        let [fastest, median, p95] = [0, 50, 95].map(|percent| {
            times.get(times.len() * percent / 100).map_or(0.0, |time| time.as_nanos() as f64 / 1e3)
        });
        Self { samples: times.len(), fastest, median, p95 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::GpuOptions;

    #[test]
    fn a_spread_ranks_its_times() {
        let spread = Spread::of((0..100).rev().map(Duration::from_micros));
        assert_eq!(spread, Spread { samples: 100, fastest: 0.0, median: 50.0, p95: 95.0 });
        assert_eq!(Spread::of([]), Spread::default());
    }

    #[test]
    fn a_quota_ends_by_count_by_time_or_on_request_but_never_before_one_sample() {
        let count = |quota: &Quota| quota.collect(Ok::<_, ()>).unwrap().len();
        let quota = Quota::new(5, Duration::MAX);
        assert_eq!(count(&quota), 5);
        assert_eq!(count(&Quota::new(5, Duration::ZERO)), 1);
        quota.stop.store(true, Ordering::Relaxed);
        assert_eq!(count(&quota), 1);
    }

    #[test]
    fn a_warm_up_lasts_for_its_ramp_unless_it_is_stopped() {
        let (gpu, quota) = (Gpu::open(&GpuOptions::default()).unwrap(), Quota::new(1, ROUND));
        let buffer = gpu.storage("load", 1 << 16).unwrap();
        let runs = std::cell::Cell::new(0);
        let work = |encoder: &mut wgpu::CommandEncoder| {
            runs.set(runs.get() + 1);
            encoder.clear_buffer(&buffer, 0, None);
        };
        let mut load = Load { gpu: &gpu, quota: &quota, work, runs_per_submission: 1 };
        let start = Instant::now();
        load.warm_up(3 * ROUND).unwrap();
        assert!(start.elapsed() >= 3 * ROUND && runs.replace(0) > 0);

        quota.stop.store(true, Ordering::Relaxed);
        load.warm_up(Duration::MAX).unwrap();
        assert_eq!(runs.get(), 0);
    }
}
