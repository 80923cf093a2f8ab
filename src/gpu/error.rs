//! Why GPU work was refused or did not finish.

use super::LOOP_BUDGET;

/// Why GPU work was refused or did not finish.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GpuError {
    /// The machine has no driver that wgpu can use.
    #[error("no GPU adapter found: install a Vulkan driver, or lavapipe (mesa-vulkan-drivers)")]
    NoAdapter,
    /// No adapter has the name that was asked for.
    #[error("no adapter is named like {wanted:?}; this machine has: {}", .found.join(", "))]
    UnknownAdapter {
        /// The part of a name that was asked for.
        wanted: String,
        /// The names of all adapters.
        found: Vec<String>,
    },
    /// The kernels cannot run on this adapter.
    #[error("{0} has no subgroup operations, which the GPU builders need")]
    NoSubgroups(String),
    /// The device refused something, such as memory.
    #[error("the device reports: {0}")]
    Device(String),
    /// The work is too large for the device.
    #[error("the {buffer} buffer would take {needed} bytes, and this device binds at most {limit}")]
    PastLimit {
        /// The buffer's name in the plan.
        buffer: &'static str,
        /// Its size in bytes.
        needed: u64,
        /// The device's limit in bytes.
        limit: u64,
    },
    /// One of the caller's buffers is too small, or lacks `STORAGE` usage.
    #[error("the {buffer} buffer needs STORAGE usage and {needed} bytes; it has {size}")]
    UnfitBuffer {
        /// The buffer's name in the plan.
        buffer: &'static str,
        /// The size that the work needs, in bytes.
        needed: u64,
        /// The buffer's size in bytes.
        size: u64,
    },
    /// A shader does not compile.
    #[error(transparent)]
    Shader(#[from] ShaderError),
    /// A loop of an edited kernel was stopped, so the job's output means nothing.
    #[error(
        "{step}: the loop at {file}:{line} was stopped, as it did not end within the budget of \
         {LOOP_BUDGET} rounds or the driver's own limit"
    )]
    EndlessLoop {
        /// The name of the shader file with the loop.
        file: String,
        /// The loop's first line, counted from 1.
        line: u32,
        /// The [pass](super::Step::pass) that was running.
        pass: &'static str,
        /// The [label](super::Step::label) of the step that was running.
        step: String,
    },
    /// The device is gone, and nothing more can run on it.
    #[error("the device was lost: {0}")]
    DeviceLost(String),
}

/// A compile error, at its place in the file as the user sees it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}:{column}: {message}")]
pub struct ShaderError {
    /// The shader file's name.
    pub file: String,
    /// The line, counted from 1.
    pub line: u32,
    /// The column, counted from 1.
    pub column: u32,
    /// What is wrong there.
    pub message: String,
}
