//! Our sort and our CPU builder beside the fastest of their kind, in one run.
//!
//! `cargo bench --bench peers [-- N...]`. Every result is verified, and a wrong one ends the run.

use std::error::Error;
use std::time::Duration;

use lampshade::{KeyValueSoaSorter, KeyValueSorter};
use obvhs::BvhBuildParams;
use obvhs::bvh2::builder::build_bvh2;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use tlascope::gpu::{Gpu, GpuOptions, RadixSort};
use tlascope::oracle::{self, Strictness, Survey, lbvh};
use tlascope::run::{BenchLoop, Quota, Spread, Timer};
use tlascope::scene::{Generator, parse_count};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Pair = [u32; 2];

const COUNTS: [u32; 6] = [1_000, 10_000, 100_000, 1_000_000, 4_000_000, 16_000_000];
const SEED: u64 = 1;
/// Small CPU builds take several scenes in turn, or the branch predictor learns the one by heart.
const ROTATED_INSTANCES: u32 = 50_000;

fn main() -> Result<()> {
    // cargo adds `--bench`.
    let given = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let given: Vec<u32> = given.map(|text| Ok(parse_count(&text)?)).collect::<Result<_>>()?;
    let counts = if given.is_empty() { &COUNTS } else { given.as_slice() };
    let quota = Quota::new(100, Duration::from_millis(500));
    compare_sorts(counts, &quota)?;
    compare_cpu_builds(counts, &quota)
}

fn compare_sorts(counts: &[u32], quota: &Quota) -> Result<()> {
    let gpu = Gpu::open(&GpuOptions::default())?;
    let timer = Timer::new(&gpu).ok_or("the adapter has no timestamp queries")?;
    let mut track = Track { gpu: &gpu, timer, bench_loop: BenchLoop::new(&gpu), quota };
    let mut ours = RadixSort::new(&gpu)?;
    let mut split = KeyValueSoaSorter::new(&gpu.device, &gpu.queue);
    let mut packed =
        KeyValueSorter::new_for_adapter(&gpu.device, &gpu.queue, &gpu.device.adapter_info());

    let software = if gpu.is_software() { ", a software adapter" } else { "" };
    println!("Sorts of random u32 pairs on {}{software}", gpu.name());
    print_head(&["tlascope", "lampshade, two arrays", "lampshade, pairs"]);
    for &count in counts {
        let mut random = rand_pcg::Pcg64::seed_from_u64(SEED);
        let mut pairs: Vec<Pair> = (0..count).map(|value| [random.next_u32(), value]).collect();
        let column = |index: usize| Vec::from_iter(pairs.iter().map(|pair| pair[index]));
        let (keys, values) = (Input::new(&gpu, &column(0))?, Input::new(&gpu, &column(1))?);
        let (joined, output) = (Input::new(&gpu, &pairs)?, gpu.upload("output", &pairs)?);
        // The values ascend, so this is the stable order by key.
        pairs.par_sort_unstable();
        let read_columns = || -> Result<Vec<Pair>> {
            let [keys, values] = [&keys, &values].map(|input| gpu.read(&input.live, pairs.len()));
            Ok(keys?.into_iter().zip(values?).map(Pair::from).collect())
        };

        let job = ours.prepare(&keys.live, &values.live, count)?;
        let our_time = track.time(&[&keys, &values], |encoder| job.record(encoder))?;
        assert!(read_columns()? == pairs, "our sort of {count} is wrong");

        split.prepare_sort(&keys.live, &values.live, count)?;
        let split_time = track.time(&[&keys, &values], |encoder| {
            split.record_reserved_sort(encoder, &keys.live, &values.live, count).expect("prepared");
        })?;
        assert!(read_columns()? == pairs, "lampshade's sort of two arrays of {count} is wrong");

        let packed_time = track.time(&[&joined], |encoder| {
            packed.record_sort(encoder, &joined.live, &output, count).expect("buffers that fit");
        })?;
        let sorted = gpu.read::<Pair>(&output, pairs.len())?;
        assert!(sorted == pairs, "lampshade's sort of {count} pairs is wrong");
        print_row(count, our_time, &[split_time, packed_time]);
    }
    Ok(())
}

/// A buffer that a sort may overwrite, and a copy to restore it from.
struct Input {
    unsorted: wgpu::Buffer,
    live: wgpu::Buffer,
}

impl Input {
    fn new<T: bytemuck::Pod>(gpu: &Gpu, items: &[T]) -> Result<Self> {
        Ok(Self { unsorted: gpu.upload("unsorted", items)?, live: gpu.upload("live", items)? })
    }
}

/// The one way in which every sort is timed.
struct Track<'a> {
    gpu: &'a Gpu,
    timer: Timer,
    bench_loop: BenchLoop,
    quota: &'a Quota,
}

impl Track<'_> {
    /// The inputs are restored before every run, outside the timestamps.
    fn time(
        &mut self,
        inputs: &[&Input],
        sort: impl FnMut(&mut wgpu::CommandEncoder),
    ) -> Result<Spread> {
        let sort = std::cell::RefCell::new(sort);
        let restore = |encoder: &mut wgpu::CommandEncoder| {
            for Input { unsorted, live } in inputs {
                encoder.copy_buffer_to_buffer(unsorted, 0, live, 0, None);
            }
        };
        let untimed = |encoder: &mut wgpu::CommandEncoder| {
            restore(encoder);
            sort.borrow_mut()(encoder);
        };
        let timed = || {
            self.gpu.submit(restore);
            self.gpu.wait()?;
            self.timer.commands(&mut *sort.borrow_mut())
        };
        Ok(Spread::of(self.bench_loop.sample(self.quota, untimed, timed)?))
    }
}

fn compare_cpu_builds(counts: &[u32], quota: &Quota) -> Result<()> {
    let threads = rayon::current_num_threads();
    println!("\nCPU builds of gen:uniform; the oracle may use {threads} threads, and obvhs one");
    print_head(&["oracle", "obvhs fastest_build"]);
    for &count in counts {
        let seeds = SEED..SEED + u64::from(ROTATED_INSTANCES / count.max(1000)).max(1);
        let scenes = Vec::from_iter(seeds.map(|seed| Generator::Uniform.generate(count, seed)));
        let (ours, instances, tree) = time_in_turn(quota, &scenes, lbvh::build)?;
        let findings = oracle::judge(&Survey::of(tree), instances, Strictness::Exact);
        assert_eq!(findings.first_error(), None, "the oracle's tree of {count} is wrong");

        let convert = |bounds: &tlascope::tlas::Aabb| {
            obvhs::aabb::Aabb::new(bounds.min.into(), bounds.max.into())
        };
        let scenes = Vec::from_iter(
            scenes.iter().map(|scene| Vec::from_iter(scene.boxes().iter().map(convert))),
        );
        let (theirs, boxes, tree) = time_in_turn(quota, &scenes, |boxes| {
            build_bvh2(boxes, BvhBuildParams::fastest_build(), &mut Duration::default())
        })?;
        // It panics on a wrong tree.
        tree.validate(boxes, false, true);
        print_row(count, ours, &[theirs]);
    }
    Ok(())
}

/// Returns the times, and the last scene with its tree.
fn time_in_turn<'a, Scene, Tree>(
    quota: &Quota,
    scenes: &'a [Scene],
    build: impl Fn(&Scene) -> Tree,
) -> Result<(Spread, &'a Scene, Tree)> {
    let mut turns = scenes.iter().cycle();
    let (times, last) =
        quota.time(|| turns.next().map(|scene| (scene, build(scene))).ok_or("no scene"))?;
    let (scene, tree) = last.ok_or("no sample")?;
    Ok((Spread::of(times), scene, tree))
}

fn print_head(names: &[&str]) {
    let names: String = names.iter().map(|name| format!("{name:>26}")).collect();
    println!("{:>10}{names}   speed-up; times are median (p95) in µs", "N");
}

/// The speed-up is over the fastest peer.
fn print_row(count: u32, ours: Spread, peers: &[Spread]) {
    let cell =
        |times: &Spread| format!("{:>26}", format!("{:.1} ({:.1})", times.median, times.p95));
    let cells: String = [ours].iter().chain(peers).map(cell).collect();
    let fastest = peers.iter().map(|peer| peer.median).fold(f64::INFINITY, f64::min);
    println!("{count:>10}{cells}   {:.2}×", fastest / ours.median);
}
