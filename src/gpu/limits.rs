//! What a plan may know of a device.

/// The limits that decide a plan. No plan depends on the adapter's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeviceLimits {
    /// The smallest subgroup that a kernel may get.
    pub min_width: u32,
    /// The largest subgroup that a kernel may get.
    pub max_width: u32,
    /// Invocations in a workgroup.
    pub invocations: u32,
    /// Bytes of workgroup memory.
    pub workgroup_bytes: u32,
    /// Workgroups in one dimension of a dispatch.
    pub workgroups_per_dimension: u32,
    /// Bytes in one storage binding, and under 4 GiB, since kernels index with 32 bits.
    pub binding_bytes: u64,
}

impl DeviceLimits {
    /// What every WebGPU device with subgroups offers, at any width that WGSL allows.
    pub fn webgpu_default() -> Self {
        Self::new(&wgpu::Limits::defaults(), 4, 128)
    }

    /// Whether a kernel may take somewhat more than the 16 KiB that every device has.
    pub(super) fn has_spare_workgroup_memory(&self) -> bool {
        self.workgroup_bytes >= 24 * 1024
    }

    pub(super) fn of(device: &wgpu::Device) -> Self {
        let info = device.adapter_info();
        Self::new(&device.limits(), info.subgroup_min_size, info.subgroup_max_size)
    }

    fn new(limits: &wgpu::Limits, min_width: u32, max_width: u32) -> Self {
        let binding_bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        Self {
            min_width,
            max_width,
            invocations: limits
                .max_compute_invocations_per_workgroup
                .min(limits.max_compute_workgroup_size_x),
            workgroup_bytes: limits.max_compute_workgroup_storage_size,
            workgroups_per_dimension: limits.max_compute_workgroups_per_dimension,
            binding_bytes: binding_bytes.min(u32::MAX.into()) & !3,
        }
    }
}
