//! Devices, inputs and comparisons that the tests share.

use std::sync::LazyLock;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use tlascope::gpu::{
    Gpu, GpuOptions, Job, LbvhBuilder, LimitTier, Pipeline, RadixSort, Scan, ShaderFile, Shaders,
};
use tlascope::oracle::lbvh;
use tlascope::run::Repeater;
use tlascope::scene::InstanceSet;
use tlascope::tlas::Tlas;

pub const PIPELINES: [Pipeline; 2] = [Pipeline::Staged, Pipeline::Fused];

pub fn open(tier: LimitTier) -> Gpu {
    let gpu = Gpu::open(&GpuOptions { adapter: None, tier }).expect("these tests need an adapter");
    gpu.require_subgroups().expect("these tests need subgroups");
    gpu
}

/// A device with all that the adapter offers.
pub static FULL: LazyLock<Gpu> = LazyLock::new(|| open(LimitTier::Adapter));
/// A device with WebGPU's default limits and no feature but subgroups.
pub static SMALLEST: LazyLock<Gpu> = LazyLock::new(|| open(LimitTier::WebGpuDefault));

pub fn overriding(file: &str, text: String) -> Shaders {
    Shaders::edited([(file.to_owned(), text)].into())
}

/// The name and text of a built-in file, with one passage replaced.
pub fn edit(file: &str, from: &str, to: &str) -> (String, String) {
    let text = ShaderFile::find(file).expect("a built-in file").text;
    assert!(text.contains(from), "{file} no longer holds {from:?}");
    (file.to_owned(), text.replace(from, to))
}

/// The built-in shaders, with one passage of one file replaced.
pub fn edited(file: &str, from: &str, to: &str) -> Shaders {
    Shaders::edited([edit(file, from, to)].into())
}

/// Every file with a comment added, so that every kernel has a loop budget.
pub fn harmlessly_edited() -> Shaders {
    let edit = |file: &ShaderFile| (file.name.to_owned(), format!("// Edited.\n{}", file.text));
    Shaders::edited(ShaderFile::BUILT_IN.iter().map(edit).collect())
}

/// The first line of a file that holds a passage, counted from 1.
pub fn line_of(shaders: &Shaders, file: &str, passage: &str) -> u32 {
    let mut lines = shaders.text(file).expect("a file").lines();
    1 + lines.position(|line| line.contains(passage)).expect("the passage") as u32
}

pub fn random_words(count: usize, seed: u64) -> Vec<u32> {
    let mut random = Pcg32::seed_from_u64(seed);
    (0..count).map(|_| random.next_u32()).collect()
}

/// Random keys, with runs of equal ones and with both extremes.
pub fn salted_keys(count: usize, seed: u64) -> Vec<u32> {
    let mut keys = random_words(count, seed);
    let mut at = 0;
    while at < count {
        let key = keys[at];
        let run = [1, 1, 1, 2, 3, 5, 70, 1][key as usize % 8].min(count - at);
        keys[at..at + run].fill([key, key, key, key >> 20, 0, u32::MAX][(key >> 8) as usize % 6]);
        at += run;
    }
    keys
}

/// Each size with both its neighbours.
pub fn around(sizes: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut all: Vec<_> =
        sizes.into_iter().flat_map(|size| [size.saturating_sub(1), size, size + 1]).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// Names the first difference, where `assert_eq!` would print every element.
#[track_caller]
pub fn assert_same(actual: &[u32], expected: &[u32], case: &str) {
    assert_eq!(actual.len(), expected.len(), "{case}: lengths");
    if let Some(at) = (0..actual.len()).find(|&at| actual[at] != expected[at]) {
        panic!("{case}: word {at} is {:#x}, expected {:#x}", actual[at], expected[at]);
    }
}

#[track_caller]
pub fn assert_same_tree(actual: &Tlas, expected: &Tlas, case: &str) {
    let words = |tree: &Tlas| bytemuck::pod_collect_to_vec(&tree.to_bytes());
    assert_same(&words(actual), &words(expected), case);
}

/// Runs every job over garbage, of another kind each time, and compares it with the CPU.
pub struct Rig {
    pub builder: LbvhBuilder,
    sort: RadixSort,
    scan: Scan,
    repeater: Repeater,
    runs: u32,
    pipeline: Pipeline,
}

impl Rig {
    pub fn new(gpu: &Gpu, pipeline: Pipeline, shaders: &Shaders) -> Self {
        Self {
            builder: LbvhBuilder::with_shaders(gpu, pipeline, shaders.clone()).expect("a builder"),
            sort: RadixSort::with_shaders(gpu, pipeline, shaders.clone()).expect("a sort"),
            scan: Scan::new(gpu, shaders.clone()).expect("a scan"),
            repeater: Repeater::new(gpu).expect("a repeater"),
            runs: 0,
            pipeline,
        }
    }

    pub fn run(&mut self, job: &Job) {
        self.runs += 1;
        self.repeater.poison(job, self.runs).expect("poisoning");
        job.submit();
    }

    #[track_caller]
    pub fn check_build(&mut self, instances: &InstanceSet, case: &str) -> Tlas {
        let job = self
            .builder
            .prepare_from_host(&instances.table(), &instances.live_rows())
            .expect("a build");
        self.run(&job);
        let tree = job.read_tree().expect("a tree");
        let case = format!("{:?}, {case}, N = {}", self.pipeline, instances.len());
        assert_same_tree(&tree, &lbvh::build(instances), &case);
        tree
    }

    #[track_caller]
    pub fn check_sort(&mut self, keys: &[u32]) {
        let mut order: Vec<u32> = (0..keys.len() as u32).collect();
        let job = self.sort.prepare_from_host(keys, &order).expect("a sort");
        self.run(&job);
        order.sort_by_key(|&at| keys[at as usize]);
        let sorted: Vec<u32> = order.iter().map(|&at| keys[at as usize]).collect();
        let case = format!("{:?} sort of {}", self.pipeline, keys.len());
        assert_same(&job.read("keys").expect("keys"), &sorted, &case);
        assert_same(&job.read("values").expect("values"), &order, &case);
    }

    #[track_caller]
    pub fn check_scan(&mut self, values: &[u32]) {
        let job = self.scan.prepare_from_host(values).expect("a scan");
        self.run(&job);
        let output: Vec<u32> = job.read("scanned").expect("sums");
        assert_eq!(output[0] as usize, values.len());
        let case = format!("scan of {}", values.len());
        assert_same(&output[Scan::HEADER_WORDS..][..values.len()], &lbvh::scan(values), &case);
    }
}
