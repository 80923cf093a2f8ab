//! Opening a device, and waiting on it.

use std::sync::{Arc, OnceLock};

use pollster::block_on;
use wgpu::util::DeviceExt;

use super::{DeviceLimits, GpuError};

/// Which limits and features to request of an adapter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LimitTier {
    /// All its limits, and timestamps if it has them.
    #[default]
    Adapter,
    /// WebGPU's default limits, with no feature but subgroups.
    WebGpuDefault,
}

/// Which device [`Gpu::open`] opens.
#[derive(Clone, Debug, Default)]
pub struct GpuOptions {
    /// Part of the adapter's name, in any letter case. Without it, the most capable one.
    pub adapter: Option<String>,
    /// Which limits and features to request of it.
    pub tier: LimitTier,
}

/// A device and its queue. Clones share them.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The device that buffers and pipelines are created on.
    pub device: wgpu::Device,
    /// The queue that work is submitted to.
    pub queue: wgpu::Queue,
    limits: DeviceLimits,
    loss: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Wraps an engine's own device. The builders need [`wgpu::Features::SUBGROUP`] on it.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            limits: DeviceLimits::of(device),
            device: device.clone(),
            queue: queue.clone(),
            loss: Arc::default(),
        }
    }

    /// Opens a device with no window. It may lack subgroups: see [`Gpu::require_subgroups`].
    pub fn open(options: &GpuOptions) -> Result<Self, GpuError> {
        let descriptor = wgpu::InstanceDescriptor {
            backends: wgpu::Backends::PRIMARY,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let instance = wgpu::Instance::new(descriptor.with_env());
        let adapters = block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        let adapter = Self::choose_adapter(&adapters, options.adapter.as_deref())?;
        let (device, queue) =
            block_on(adapter.request_device(&Self::request(adapter, options.tier)))
                .map_err(|error| GpuError::Device(error.to_string()))?;
        let gpu = Self::new(&device, &queue);
        let loss = Arc::clone(&gpu.loss);
        device.set_device_lost_callback(move |_, message| drop(loss.set(message)));
        Ok(gpu)
    }

    /// The best adapter whose name holds `wanted`: one with subgroups first, then the faster kind.
    pub fn choose_adapter<'a>(
        adapters: &'a [wgpu::Adapter],
        wanted: Option<&str>,
    ) -> Result<&'a wgpu::Adapter, GpuError> {
        use wgpu::DeviceType::{DiscreteGpu, IntegratedGpu, Other, VirtualGpu};
        if adapters.is_empty() {
            return Err(GpuError::NoAdapter);
        }
        let wanted = wanted.unwrap_or_default();
        let slowness = |adapter: &&wgpu::Adapter| {
            let kinds = [DiscreteGpu, IntegratedGpu, VirtualGpu, Other];
            let kind = kinds.iter().position(|kind| *kind == adapter.get_info().device_type);
            (!adapter.features().contains(wgpu::Features::SUBGROUP), kind.unwrap_or(kinds.len()))
        };
        adapters
            .iter()
            .filter(|adapter| {
                adapter.get_info().name.to_lowercase().contains(&wanted.to_lowercase())
            })
            .min_by_key(slowness)
            .ok_or_else(|| GpuError::UnknownAdapter {
                wanted: wanted.to_owned(),
                found: adapters.iter().map(|adapter| adapter.get_info().name).collect(),
            })
    }

    /// The features and limits to request of an adapter for a device that builds trees.
    pub fn request(adapter: &wgpu::Adapter, tier: LimitTier) -> wgpu::DeviceDescriptor<'static> {
        let (features, required_limits) = match tier {
            LimitTier::Adapter => (wgpu::Features::TIMESTAMP_QUERY, adapter.limits()),
            LimitTier::WebGpuDefault => (wgpu::Features::empty(), wgpu::Limits::defaults()),
        };
        wgpu::DeviceDescriptor {
            label: Some("tlascope"),
            required_features: adapter.features() & (features | wgpu::Features::SUBGROUP),
            required_limits,
            ..Default::default()
        }
    }

    /// The limits that decide this device's plans.
    pub fn limits(&self) -> &DeviceLimits {
        &self.limits
    }

    /// The same device with other limits, for tests of the paths that a smaller device takes.
    #[doc(hidden)]
    #[must_use]
    pub fn with_limits(&self, limits: DeviceLimits) -> Self {
        Self { limits, ..self.clone() }
    }

    /// The adapter's name.
    pub fn name(&self) -> String {
        self.device.adapter_info().name
    }

    /// Whether the adapter is a software one, whose timings say nothing about a GPU.
    pub fn is_software(&self) -> bool {
        self.device.adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Fails if the device lacks subgroups, which the builders need.
    pub fn require_subgroups(&self) -> Result<(), GpuError> {
        if self.device.features().contains(wgpu::Features::SUBGROUP) {
            Ok(())
        } else {
            Err(GpuError::NoSubgroups(self.name()))
        }
    }

    /// A zeroed buffer that kernels can bind and the host can write and read back.
    pub fn storage(&self, name: &'static str, bytes: u64) -> Result<wgpu::Buffer, GpuError> {
        self.check_size(name, bytes)?;
        self.catching(|device| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some(name),
                size: bytes
                    .next_multiple_of(SMALLEST_BUFFER)
                    .clamp(SMALLEST_BUFFER, self.limits.binding_bytes),
                usage: STORAGE_USAGE,
                mapped_at_creation: false,
            })
        })
    }

    /// Like [`Gpu::storage`], holding these items.
    pub fn upload<T: bytemuck::Pod>(
        &self,
        name: &'static str,
        items: &[T],
    ) -> Result<wgpu::Buffer, GpuError> {
        if items.is_empty() {
            return self.storage(name, 0);
        }
        let contents = bytemuck::cast_slice(items);
        self.check_size(name, contents.len() as u64)?;
        let descriptor =
            wgpu::util::BufferInitDescriptor { label: Some(name), contents, usage: STORAGE_USAGE };
        self.catching(|device| device.create_buffer_init(&descriptor))
    }

    /// Submits what `record` encodes, without waiting for it.
    pub fn submit<T>(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> T) -> T {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let recorded = record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        recorded
    }

    /// Waits for all submitted work.
    pub fn wait(&self) -> Result<(), GpuError> {
        self.wait_for(None)
    }

    pub(crate) fn wait_for(
        &self,
        submission_index: Option<wgpu::SubmissionIndex>,
    ) -> Result<(), GpuError> {
        // Before as well as after, because wgpu panics when a lost device is polled.
        self.check_alive()?;
        let polled = self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        self.check_alive()?;
        polled.map(drop).map_err(|error| GpuError::Device(error.to_string()))
    }

    /// Waits for all submitted work, and hands the buffer's first `bytes` to `read`.
    pub fn read_with<T>(
        &self,
        buffer: &wgpu::Buffer,
        bytes: u64,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, GpuError> {
        if bytes == 0 {
            return self.wait().map(|()| read(&[]));
        }
        let staging = self.catching(|device| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("readback"),
                size: bytes,
                usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        })?;
        self.submit(|encoder| encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, bytes));
        // A failure to map shows when the range is asked for.
        staging.map_async(wgpu::MapMode::Read, .., drop);
        self.wait()?;
        let view =
            staging.get_mapped_range(..).map_err(|error| GpuError::Device(error.to_string()))?;
        Ok(read(&view))
    }

    /// Waits for all submitted work, and returns the buffer's first `count` items.
    pub fn read<T: bytemuck::Pod>(
        &self,
        buffer: &wgpu::Buffer,
        count: usize,
    ) -> Result<Vec<T>, GpuError> {
        self.read_with(buffer, (count * size_of::<T>()) as u64, bytemuck::pod_collect_to_vec)
    }

    /// Turns what wgpu would panic over into an error.
    pub(crate) fn catching<T>(
        &self,
        create: impl FnOnce(&wgpu::Device) -> T,
    ) -> Result<T, GpuError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes =
            [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let created = create(&self.device);
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| block_on(scope.pop())).collect();
        errors.first().map_or(Ok(created), |error| Err(GpuError::Device(error.to_string())))
    }

    pub(crate) fn check_size(&self, buffer: &'static str, needed: u64) -> Result<(), GpuError> {
        let limit = self.limits.binding_bytes;
        if needed > limit { Err(GpuError::PastLimit { buffer, needed, limit }) } else { Ok(()) }
    }

    fn check_alive(&self) -> Result<(), GpuError> {
        self.loss.get().map_or(Ok(()), |message| Err(GpuError::DeviceLost(message.clone())))
    }
}

/// A binding must hold at least one element of its array, even when the kernel reads none.
const SMALLEST_BUFFER: u64 = 32;

const STORAGE_USAGE: wgpu::BufferUsages = wgpu::BufferUsages::STORAGE
    .union(wgpu::BufferUsages::COPY_SRC)
    .union(wgpu::BufferUsages::COPY_DST);
