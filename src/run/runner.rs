//! The thread that owns the device, and the deadline on all that runs there.
//!
//! wgpu cannot cancel work, and dropping a busy queue waits for it without limit. So the device
//! lives on a thread of its own, which is left behind with it when a job overruns or panics.

use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::task::Waker;
use std::time::Duration;

use super::worker::{Panic, WorkerThread};
use super::{Adapter, Device, Progress, external};
use crate::case::{
    Builder, Built, Case, CaseOptions, Criteria, Input, RunError, Settings, Source, TreeChoice,
    seconds,
};
use crate::gpu::{Gpu, GpuOptions};
use crate::scene::InstanceSet;

/// The default deadline, with room for compiling shaders on a busy software adapter.
const BASE_DEADLINE: Duration = Duration::from_secs(30);
const DEADLINE_AN_INSTANCE: Duration = Duration::from_micros(10);

/// Which device builds, and for how long.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Device")]
pub struct RunnerOptions {
    /// Use the adapter whose name contains this.
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
    /// Give a build up after this long [default: 30, and 10 more for each million instances].
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub deadline: Option<Duration>,
}

/// Builds trees, one at a time. Every call blocks, so a window keeps it on a thread of its own.
///
/// A build that passes its deadline or loses its device is an error of that call alone: the next
/// one opens a fresh device.
pub struct Runner {
    options: RunnerOptions,
    /// The deadline that the fixture in hand overran.
    saved_deadline: Option<Duration>,
    /// A device that is open already.
    shared: Option<Gpu>,
    thread: Option<WorkerThread<Result<Device, RunError>>>,
}

impl Runner {
    /// It opens a device when it first needs one.
    pub fn new(options: RunnerOptions) -> Self {
        Self { options, saved_deadline: None, shared: None, thread: None }
    }

    /// It works on a device that others use too.
    pub fn on(gpu: &Gpu, options: RunnerOptions) -> Self {
        Self { shared: Some(gpu.clone()), ..Self::new(options) }
    }

    pub fn options(&self) -> &RunnerOptions {
        &self.options
    }

    /// The device, which may lack subgroups. Opening it counts towards no deadline.
    pub fn gpu(&mut self) -> Result<Gpu, RunError> {
        let opened = self.on_thread(BASE_DEADLINE, |device| Ok(device.gpu.clone()));
        opened.map_err(|error| RunError::NoGpu(error.to_string()))
    }

    /// The adapter, or why the GPU builders cannot run.
    pub fn adapter(&mut self) -> Result<Adapter, RunError> {
        let gpu = self.gpu()?;
        gpu.require_subgroups()?;
        Ok(Adapter::of(&gpu))
    }

    /// How long a build of this many instances may take.
    pub fn deadline(&self, instances: usize) -> Duration {
        let usual = BASE_DEADLINE + DEADLINE_AN_INSTANCE * instances as u32;
        self.options.deadline.unwrap_or(self.saved_deadline.map_or(usual, |saved| saved.min(usual)))
    }

    /// Does `work` under the deadline in a fixture's criteria, unless the user gave one.
    pub(super) fn under<T>(&mut self, criteria: &Criteria, work: impl FnOnce(&mut Self) -> T) -> T {
        self.saved_deadline = criteria.deadline.and_then(|it| Duration::try_from_secs_f64(it).ok());
        let outcome = work(self);
        self.saved_deadline = None;
        outcome
    }

    /// [`Case::open`] for this runner's adapter.
    pub fn open_input(
        &mut self,
        input: &Input,
        choice: TreeChoice,
        settings: &Settings,
        criteria: Criteria,
    ) -> Result<Case, RunError> {
        Case::open(input, choice, settings, criteria, || Ok(self.adapter()?.limits))
    }

    /// The same, for a source that has not been read.
    pub fn open(
        &mut self,
        source: &Source,
        choice: TreeChoice,
        options: &CaseOptions,
    ) -> Result<Case, RunError> {
        let input = Input::new(source.clone(), options.reading.clone());
        self.open_input(&input, choice, &options.settings, options.criteria)
    }

    /// One build, not yet judged. A GPU build runs over poisoned memory.
    pub fn build(
        &mut self,
        builder: &Builder,
        instances: &Arc<InstanceSet>,
        progress: &Progress,
    ) -> Result<Built, RunError> {
        match builder {
            Builder::Cpu(cpu) => Ok((cpu.build)(instances).0.into()),
            Builder::Program(program) => {
                external::build(program, instances, self.deadline(instances.len()), progress)
                    .map(Built::Elsewhere)
            }
            &Builder::Gpu(gpu, ref edits) => {
                let (edits, shared) = (edits.clone(), Arc::clone(instances));
                self.on_device(instances.len(), move |device| {
                    let job = device.build_job(gpu, &edits, &shared)?;
                    job.submit();
                    Ok(job.read_tree()?.into())
                })
            }
        }
    }

    /// Does GPU work on the device's thread, under the deadline for `size` instances.
    pub fn on_device<T: Send + 'static>(
        &mut self,
        size: usize,
        work: impl FnOnce(&mut Device) -> Result<T, RunError> + Send + 'static,
    ) -> Result<T, RunError> {
        self.on_device_within(self.deadline(size), work)
    }

    pub(super) fn on_device_within<T: Send + 'static>(
        &mut self,
        deadline: Duration,
        work: impl FnOnce(&mut Device) -> Result<T, RunError> + Send + 'static,
    ) -> Result<T, RunError> {
        self.gpu()?;
        self.on_thread(deadline, work)
    }

    fn on_thread<T: Send + 'static>(
        &mut self,
        deadline: Duration,
        work: impl FnOnce(&mut Device) -> Result<T, RunError> + Send + 'static,
    ) -> Result<T, RunError> {
        let thread = self.thread.get_or_insert_with(|| {
            let shared = self.shared.clone();
            let options =
                GpuOptions { adapter: self.options.adapter.clone(), ..GpuOptions::default() };
            WorkerThread::spawn(Waker::noop(), move || {
                Ok(Device::new(shared.map_or_else(|| Gpu::open(&options), Ok)?))
            })
        });
        let result = thread.post(|device| {
            let device = device.as_mut().map_err(|error| error.clone())?;
            let outcome = work(device);
            // After a failed build, only a device that still answers is kept.
            let is_lost = matches!(outcome, Err(RunError::BuildFailed { .. })) && device.is_lost();
            Ok::<_, RunError>((outcome, is_lost))
        });
        let given_up = |why: String, overran| RunError::BuildFailed {
            message: format!("the work was given up: {why}"),
            pass: None,
            overran,
        };
        let crashed = |panic: Panic| given_up(format!("its device failed: {panic}"), None);
        let outcome = match result.recv_timeout(deadline) {
            Ok(Ok(opened)) => match opened? {
                (outcome, false) => return outcome,
                (outcome, true) => outcome,
            },
            Ok(Err(panic)) => Err(crashed(panic)),
            Err(RecvTimeoutError::Disconnected) => Err(crashed(Panic::of_thread())),
            Err(RecvTimeoutError::Timeout) => {
                Err(given_up(format!("it passed its deadline of {deadline:?}"), Some(deadline)))
            }
        };
        self.thread.take().into_iter().for_each(WorkerThread::abandon);
        outcome
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    fn device(runner: &mut Runner) -> wgpu::Device {
        runner.gpu().unwrap().device
    }

    #[test]
    fn a_stalled_device_is_left_behind_and_a_fresh_one_goes_on() {
        let deadline = Duration::from_millis(20);
        let mut runner = Runner::new(RunnerOptions::default());
        let thread = |runner: &mut Runner| runner.on_device(0, |_| Ok(std::thread::current().id()));
        let first = thread(&mut runner);
        assert_eq!(thread(&mut runner), first);

        let (_never_sent, stall) = mpsc::channel::<()>();
        let stalled = runner.on_device_within(deadline, move |_| Ok(stall.recv()));
        assert_eq!(stalled.unwrap_err().overran(), Some(deadline));
        assert_ne!(thread(&mut runner), first);
    }

    #[test]
    fn a_panic_or_a_lost_device_fails_that_call_alone() {
        let mut runner = Runner::new(RunnerOptions::default());
        let panicked = runner.on_device::<()>(0, |_| panic!("device {} is lost", 0));
        assert!(panicked.unwrap_err().to_string().ends_with("device 0 is lost"));

        let wait = |device: &mut Device| Ok(device.gpu.wait()?);
        assert_eq!(runner.on_device(0, wait), Ok(()));
        device(&mut runner).destroy();
        let lost = runner.on_device(0, move |device| wait(device).and_then(|()| wait(device)));
        assert!(matches!(lost, Err(RunError::BuildFailed { .. })), "{lost:?}");
        assert_eq!(runner.on_device(0, wait), Ok(()));
    }
}
