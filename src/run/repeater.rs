//! Rebuilding many times over poisoned memory, with the comparison done on the device.

use crate::case::Repeats;
use crate::gpu::executor::Executor;
use crate::gpu::{Access, Gpu, GpuError, Job, Kernel, Owner, Plan, Shaders, Step};
use crate::tlas::Tlas;

const WORKGROUP: u32 = 256;
const MAX_WORKGROUPS: u32 = 2048;
const OVERRUN_BYTES: u64 = 16 * 1024;

/// Mirrors `Score` in shaders/tools/hunt_state.wgsl.
type Score = [u32; 4];

/// Finds builds that depend on timing, or on what their memory held before.
#[derive(Debug)]
pub struct Repeater {
    executor: Executor,
    score: wgpu::Buffer,
    comparison: Option<Job>,
}

impl Repeater {
    /// Builds are compared only after a call of [`Repeater::expect`].
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        let score = gpu.upload("score", &Score::default())?;
        Ok(Self { executor: Executor::new(gpu, Shaders::default())?, score, comparison: None })
    }

    /// Fills a job's scratch buffers and its tree with garbage. Seeds 0 to 4 give the five kinds.
    /// The score starts again.
    pub fn poison(&mut self, job: &Job, seed: u32) -> Result<(), GpuError> {
        self.comparison = None;
        self.reset_score(seed);
        self.poisoning(job).map(|poisoning| poisoning.submit())
    }

    /// Starts a new score, for builds of `job` that should give these bytes.
    pub fn expect(&mut self, job: &Job, expected: &Tlas) -> Result<(), GpuError> {
        let gpu = &self.executor.gpu;
        let bytes = expected.to_bytes();
        let words = (bytes.len() / 4) as u32;
        let (expected, kept) =
            (gpu.upload("expected", &bytes)?, gpu.storage("kept", bytes.len() as u64)?);
        let mut plan = Plan::default();
        ["actual", "expected", "kept"]
            .into_iter()
            .for_each(|name| plan.declare(Owner::Caller, name, words));
        plan.declare(Owner::Caller, "score", 4_u32);
        plan.steps = vec![
            over_words("compare.wgsl", words).reads(&["actual", "expected"]),
            over_words("keep.wgsl", words).reads(&["actual"]).writes(&["kept"]),
            over_words("tally.wgsl", 1),
        ];
        // A job that builds no tree is given a buffer too small to pass for one.
        let actual = job.buffer("nodes").unwrap_or(&self.score);
        let given =
            [("actual", actual), ("expected", &expected), ("kept", &kept), ("score", &self.score)];
        self.comparison = Some(self.executor.prepare(plan, &given)?);
        self.reset_score(0);
        Ok(())
    }

    /// Poisons, builds and compares this many more times, and waits for the score. A loop that
    /// passes its budget in any of the builds is an error.
    pub fn run(&mut self, job: &Job, builds: u32) -> Result<Repeats, GpuError> {
        let poisoning = self.poisoning(job)?;
        let gpu = &self.executor.gpu;
        for _ in 0..builds {
            gpu.submit(|encoder| {
                [&poisoning, job]
                    .into_iter()
                    .chain(&self.comparison)
                    .for_each(|part| part.record(encoder));
            });
        }
        job.wait()?;
        let [builds, failures, first_failure, _] = gpu.read::<Score>(&self.score, 1)?[0];
        Ok(Repeats { builds, failures, first_failure: (failures > 0).then(|| first_failure + 1) })
    }

    /// What the first failing build wrote. It means nothing while the score has no failure.
    pub fn first_wrong_tree(&self) -> Result<Tlas, GpuError> {
        let bytes = self
            .comparison
            .as_ref()
            .map_or(Ok(Vec::new()), |comparison| comparison.read("kept"))?;
        Ok(Tlas::from_bytes(&bytes).unwrap_or_default())
    }

    fn reset_score(&self, builds: u32) {
        let score: Score = [builds, 0, 0, 0];
        self.executor.gpu.queue.write_buffer(&self.score, 0, bytemuck::bytes_of(&score));
    }

    fn poisoning(&mut self, job: &Job) -> Result<Job, GpuError> {
        let mut plan = Plan::default();
        plan.declare(Owner::Caller, "score", 4_u32);
        let mut given = vec![("score", &self.score)];
        for spec in &job.plan().buffers {
            let is_disposable = spec.owner == Owner::Scratch || spec.name == "nodes";
            let Some(buffer) = job.buffer(spec.name).filter(|_| is_disposable) else { continue };
            // A faulty kernel may read some way past what the plan uses.
            let bytes = (2 * spec.bytes + OVERRUN_BYTES)
                .min(buffer.size())
                .min(job.gpu.limits().binding_bytes);
            let words = (bytes / 4) as u32;
            plan.declare(Owner::Caller, spec.name, words);
            plan.steps.push(over_words("poison.wgsl", words).binds(
                "words",
                spec.name,
                Access::Write,
            ));
            given.push((spec.name, buffer));
        }
        self.executor.prepare(plan, &given)
    }
}

fn over_words(file: &'static str, words: u32) -> Step {
    let kernel =
        Kernel::new(&["params.wgsl", "hunt_state.wgsl", file]).with("WORKGROUP", WORKGROUP);
    let workgroups = words.div_ceil(16 * WORKGROUP).clamp(1, MAX_WORKGROUPS);
    Step::new("repeat", kernel, words, workgroups).writes(&["score"])
}
