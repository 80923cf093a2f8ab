//! `tlascope bench`.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use serde::Serialize;
use serde_json::json;

use super::Exit;
use super::output::Format;
use super::progress_bar::with_bar;
use super::run_view::FindingLine;
use super::unused::Unused;
use crate::app::Launch;
use crate::case::criteria::positive_count;
use crate::case::source::{Source, SourceOptions};
use crate::case::{Builder, Case, CaseOptions, Origin, Recipe, Settings};
use crate::hunt::bench::{Bench, Measurement, Task};
use crate::run::runner::seconds;
use crate::run::{Adapter, Quota, Runner, RunnerOptions, Spread};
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
    task: Vec<Task>,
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
    format: Format,
}

#[derive(Serialize)]
struct Run {
    source: String,
    instances: usize,
    task: Task,
    builder: String,
    #[serde(flatten)]
    measurement: Measurement,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Exit> {
    let (settings, reading) = (args.settings.clone(), args.reading.clone());
    let options = CaseOptions { settings, reading, ..CaseOptions::default() };
    let launch = Launch { options, device: args.device.clone(), ..Launch::default() };
    let quota = Quota::new(args.samples, args.sample_for);
    let mut runner = Runner::new(args.device.clone());
    // A run of CPU builders goes on without one, and any other run says what is wrong.
    let adapter = runner.adapter().ok();
    if let Some(Adapter { name, is_software, .. }) = &adapter {
        let caveat =
            if *is_software { " (software: its times say nothing about a GPU)" } else { "" };
        args.format.text(format_args!("adapter: {name}{caveat}"))?;
    }

    let (mut runs, mut unused) = (Vec::<Run>::new(), Unused::of(&launch.options));
    for source in &args.sources_within(adapter.as_ref()) {
        let opened = runner.open(source, &launch.options)?;
        let case = opened.clone().rebuilt(&launch.options)?;
        [&opened, &case].into_iter().try_for_each(|case| unused.strike(case, &mut runner))?;
        for (task, case) in args.jobs(&case) {
            if task == Task::Sweep && runs.iter().any(|run| run.task == task) {
                continue;
            }
            let mut bench =
                Bench { runner: &mut runner, source, case: &case, launch: &launch, quota: &quota };
            let run = Run {
                measurement: with_bar(|progress| bench.measure(task, progress))?,
                instances: case.instances.live_rows().len(),
                builder: case.builder_name(),
                source: case.source,
                task,
            };
            args.format.text(&run)?;
            runs.push(run);
        }
    }
    unused.ensure_none()?;

    let ok = runs.iter().all(|run| run.measurement.error.is_none());
    let adapter = adapter.map(|Adapter { name, is_software, subgroup_widths, .. }| {
        json!({ "name": name, "software": is_software, "subgroup_widths": subgroup_widths })
    });
    args.format.json(&json!({ "ok": ok, "adapter": adapter, "runs": runs }))?;
    Ok(if ok { Exit::Passed } else { Exit::ErrorsFound })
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
    fn jobs(&self, case: &Case) -> Vec<(Task, Case)> {
        let is_default = self.versus.is_empty() && !self.settings.chooses_builder();
        let others = if is_default { &[Builder::GpuStaged] } else { self.versus.as_slice() };
        let mut jobs = Vec::new();
        for &task in &self.task {
            jobs.push((task, case.clone()));
            if task == Task::Build {
                let origins = others.iter().map(|&other| Origin::Build(Recipe::of(other)));
                jobs.extend(origins.map(|origin| (task, Case { origin, ..case.clone() })));
            }
        }
        jobs
    }
}

impl Display for Run {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Self { source, instances, task, builder, measurement } = self;
        let Measurement { whole, parts, recording, scratch_bytes, error, .. } = measurement;
        write!(out, "\n{source}: {task}, {builder}, N = {instances}, samples: {}", whole.samples)?;
        write!(out, "\n  {:<24}{:>12}{:>12}", "", "median", "p95")?;
        write_times(out, "whole", whole)?;
        for part in parts {
            write_times(out, &format!("  {}", part.name), &part.times)?;
        }
        recording.iter().try_for_each(|times| write_times(out, "recording, on the CPU", times))?;
        if let Some(bytes) = scratch_bytes.filter(|_| *instances > 0) {
            let each = bytes as f64 / *instances as f64;
            write!(out, "\n  scratch: {each:.1} bytes an instance")?;
        }
        if measurement.loops_bounded {
            write!(out, "\n  edited shaders run slower unless --unbounded-loops is given")?;
        }
        match error {
            Some(error) => write!(out, "\n  FAIL {}", FindingLine(error)),
            None if *task == Task::Build => write!(out, "\n  the tree is right"),
            None => Ok(()),
        }
    }
}

fn write_times(out: &mut Formatter<'_>, name: &str, times: &Spread) -> fmt::Result {
    let [median, p95] =
        [times.median, times.p95].map(|micros| Duration::from_secs_f64(micros / 1e6));
    write!(out, "\n  {name:<24}{median:>12.2?}{p95:>12.2?}")
}
