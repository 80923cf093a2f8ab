//! `tlascope bench`.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use serde::Serialize;
use serde_json::json;

use super::exit::Exit;
use super::output::{Printer, inline};
use super::progress_bar::with_bar;
use super::run_view::{FindingLine, NotChecked};
use crate::app::{Launch, bench as drawing};
use crate::case::{
    Builder, CaseOptions, Input, Settings, Source, SourceOptions, TreeChoice, positive_count,
    seconds,
};
use crate::hunt::bench::Bench;
use crate::oracle::Finding;
use crate::run::{Adapter, Quota, Runner, RunnerOptions, Spread, Timing};
use crate::scene::{Generator, GeneratorSpec};
use crate::tlas::Tlas;

const DEFAULT_COUNTS: [u32; 4] = [1_000, 10_000, 100_000, 1_000_000];

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Generators or files [default: gen:uniform at 1k, 10k, 100k and 1M].
    #[arg(value_name = "SOURCE")]
    sources: Vec<Source>,
    /// What to time.
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', default_value = "build")]
    task: Vec<BenchTask>,
    /// Time these builders' builds too [default: gpu-staged, unless a builder is chosen].
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    versus: Vec<Builder>,
    /// Take at most this many samples of each time.
    #[arg(long, value_name = "K", default_value_t = 100, value_parser = positive_count)]
    samples: u32,
    /// Start no further sample of a time after this long.
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    sample_for: Duration,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    reading: SourceOptions,
    #[command(flatten)]
    device: RunnerOptions,
    #[command(flatten)]
    printer: Printer,
}

/// Something that a user waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
enum BenchTask {
    /// A build, whole and pass by pass. Its tree is judged.
    Build,
    /// A 1080p frame of the tree's boxes while the camera orbits.
    Viewport,
    /// A 1080p heatmap of the nodes that rays visit.
    Heatmap,
    /// A frame of the moving scene: edits, rebuild, and a traced 1080p picture.
    Animation,
    /// The whole window, from a step of N to its judged tree; also its start and still frames.
    Window,
    /// Reading or generating the source.
    Load,
    /// Judging the built tree.
    Judge,
    /// Comparing the tree with the oracle's, by leaf set; also by index.
    Diff,
    /// Writing the tree; also the instances, in each format.
    Save,
    /// The builder's whole sweep, which is the same for every source.
    Sweep,
    /// Shrinking the case under a depth budget that it breaks.
    Shrink,
}

impl fmt::Display for BenchTask {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Serialize)]
struct Run {
    source: String,
    instances: u32,
    task: BenchTask,
    builder: &'static str,
    #[serde(flatten)]
    timing: Timing,
    /// The first error in what a timed build gave.
    error: Option<Finding>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    not_checked: Vec<String>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Exit> {
    let (settings, reading) = (args.settings.clone(), args.reading.clone());
    let options = CaseOptions { settings, reading, ..CaseOptions::default() };
    let quota = &Quota::new(args.samples, args.sample_for);
    let runner = &mut Runner::new(args.device.clone());
    // A run of CPU builders goes on without one, and any other run says what is wrong.
    let adapter = runner.adapter().ok();
    if let Some(Adapter { name, is_software, .. }) = &adapter {
        let caveat =
            if *is_software { " (software: its times say nothing about a GPU)" } else { "" };
        args.printer.text(format_args!("adapter: {name}{caveat}"))?;
    }

    let (sources, mut runs) = (args.sources_within(adapter.as_ref()), Vec::<Run>::new());
    for (source, own) in sources.iter().zip(options.share(&sources, options.readings(&sources))) {
        let input = &Input::new(source.clone(), own.reading.clone());
        for (task, settings) in args.jobs() {
            if task == BenchTask::Sweep && runs.iter().any(|run| run.task == task) {
                continue;
            }
            let case = &runner.open_input(input, TreeChoice::Rebuild, &settings, own.criteria)?;
            let builder = &case.builder().cloned().unwrap_or_default();
            let options = CaseOptions { settings, ..own.clone() };
            let (source, device) = (Some(source.clone()), args.device.clone());
            let launch = Launch { source, options, device, ..Launch::default() };
            let (timing, error) = with_bar(|progress| {
                progress.step(format!("timing {task} on {}", case.source), 0, 0)?;
                measure(task, &mut Bench { runner, input, case, builder, quota, progress }, &launch)
            })?;
            let (instances, source) = (case.live_count(), case.source.clone());
            let not_checked = match (builder, &adapter) {
                (Builder::Gpu(gpu, edits), Some(adapter)) if task != BenchTask::Sweep => {
                    adapter.unchecked_edits(gpu, edits, instances)
                }
                _ => Vec::new(),
            };
            let run = Run {
                source,
                instances,
                task,
                builder: builder.name(),
                timing,
                error,
                not_checked,
            };
            args.printer.text(&run)?;
            runs.push(run);
        }
    }

    let ok = runs.iter().all(|run| run.error.is_none());
    let adapter = adapter.map(|it| {
        json!({ "name": it.name, "software": it.is_software, "subgroup_widths": it.subgroup_widths() })
    });
    args.printer.json(&json!({ "ok": ok, "adapter": adapter, "runs": runs }))?;
    Ok(Exit::of(ok))
}

fn measure(
    task: BenchTask,
    bench: &mut Bench<'_>,
    launch: &Launch,
) -> anyhow::Result<(Timing, Option<Finding>)> {
    let timing = match task {
        BenchTask::Build => return Ok(bench.build()?),
        BenchTask::Sweep => return Ok(bench.sweep()?),
        BenchTask::Viewport => drawing::viewport(bench)?,
        BenchTask::Heatmap => drawing::heatmap(bench)?,
        BenchTask::Animation => drawing::animation(bench)?,
        BenchTask::Window => drawing::window(bench, launch)?,
        BenchTask::Load => bench.load()?,
        BenchTask::Judge => bench.judge()?,
        BenchTask::Diff => bench.diff()?,
        BenchTask::Save => bench.save()?,
        BenchTask::Shrink => bench.shrink()?,
    };
    Ok((timing, None))
}

impl Args {
    fn sources_within(&self, adapter: Option<&Adapter>) -> Vec<Source> {
        if !self.sources.is_empty() {
            return self.sources.clone();
        }
        let fits = |&count: &u32| {
            adapter.is_none_or(|adapter| Tlas::bytes_for(count) <= adapter.limits.binding_bytes)
        };
        let spec = GeneratorSpec { generator: Generator::Uniform, ..GeneratorSpec::default() };
        let source = |count| Source::Generator(GeneratorSpec { count, ..spec });
        DEFAULT_COUNTS.into_iter().filter(fits).map(source).collect()
    }

    /// Each task with the case's own builder, and the build with the others too.
    fn jobs(&self) -> Vec<(BenchTask, Settings)> {
        let is_default = self.versus.is_empty() && !self.settings.chooses_builder();
        let others = if is_default { vec![Builder::GPU_STAGED] } else { self.versus.clone() };
        let of_task = |&task| {
            let others =
                others.iter().filter(move |_| task == BenchTask::Build).cloned().map(Settings::of);
            [self.settings.clone()].into_iter().chain(others).map(move |settings| (task, settings))
        };
        self.task.iter().flat_map(of_task).collect()
    }
}

impl Display for Run {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Self { source, instances, task, builder, timing, error, not_checked } = self;
        let Timing { whole, parts, recording, scratch_bytes, .. } = timing;
        write!(out, "\n{}: {task}, {builder}, N = {instances}", inline(source))?;
        write!(out, ", samples: {}{}", whole.samples, NotChecked(not_checked))?;
        write!(out, "\n  {:<24}{:>12}{:>12}", "", "median", "p95")?;
        write_times(out, "whole", whole)?;
        for part in parts {
            write_times(out, &format!("  {}", part.name), &part.times)?;
        }
        recording.iter().try_for_each(|times| write_times(out, "recording, on the CPU", times))?;
        if let Some(bytes) = scratch_bytes.filter(|_| *instances > 0) {
            let each = bytes as f64 / f64::from(*instances);
            write!(out, "\n  scratch: {each:.1} bytes an instance")?;
        }
        if timing.loops_bounded {
            write!(out, "\n  edited shaders run slower unless --unbounded-loops is given")?;
        }
        match error {
            Some(error) => write!(out, "\n  FAIL {}", FindingLine(error)),
            None if *task == BenchTask::Build => write!(out, "\n  the tree is right"),
            None => Ok(()),
        }
    }
}

fn write_times(out: &mut Formatter<'_>, name: &str, times: &Spread) -> fmt::Result {
    let [median, p95] =
        [times.median, times.p95].map(|micros| Duration::from_secs_f64(micros / 1e6));
    write!(out, "\n  {name:<24}{median:>12.2?}{p95:>12.2?}")
}
