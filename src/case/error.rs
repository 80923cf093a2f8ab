//! Why a run gave no report.

use std::time::Duration;

use crate::gpu::GpuError;
use crate::oracle::{Finding, Kind, Pass};

/// A run that could not be made. A wrong tree is no error: it is a report with findings.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RunError {
    /// The options contradict each other, or the input cannot be read or is past a limit.
    #[error("{0}")]
    Refused(String),
    /// A shader does not compile. The message has its file and line.
    #[error("{0}")]
    Shader(String),
    /// There is no adapter that the GPU builders can use.
    #[error("{0}")]
    NoGpu(String),
    /// The build passed its deadline or a loop budget, lost its device, or ended without a tree.
    #[error("{message}")]
    BuildFailed {
        /// The first line says which. Any others are a program's output.
        message: String,
        /// The GPU pass that was running, where that is known.
        pass: Option<Pass>,
        /// The deadline, if it was passed.
        overran: Option<Duration>,
    },
    /// The user stopped the work.
    #[error("cancelled")]
    Cancelled,
}

impl RunError {
    pub fn build_failed(message: String) -> Self {
        Self::BuildFailed { message, pass: None, overran: None }
    }

    /// A failed build is the builder's fault, and so a finding. Any other error stays one.
    pub fn into_finding(self) -> Result<Finding, Self> {
        match self {
            Self::BuildFailed { message, pass, .. } => {
                Ok(Finding::new(Kind::BuildFailed, message).in_pass(pass))
            }
            other => Err(other),
        }
    }

    pub fn overran(&self) -> Option<Duration> {
        if let Self::BuildFailed { overran, .. } = self { *overran } else { None }
    }
}

impl From<GpuError> for RunError {
    fn from(error: GpuError) -> Self {
        let message = error.to_string();
        match error {
            GpuError::NoAdapter | GpuError::UnknownAdapter { .. } | GpuError::NoSubgroups(_) => {
                Self::NoGpu(message)
            }
            GpuError::Shader(_) => Self::Shader(message),
            GpuError::DeviceLost(_) => Self::build_failed(message),
            GpuError::EndlessLoop { pass, .. } => {
                Self::BuildFailed { message, pass: Pass::named(pass), overran: None }
            }
            GpuError::Device(_) | GpuError::PastLimit { .. } | GpuError::UnfitBuffer { .. } => {
                Self::Refused(message)
            }
        }
    }
}

/// What `formats` could not read or write.
impl From<anyhow::Error> for RunError {
    fn from(error: anyhow::Error) -> Self {
        Self::Refused(format!("{error:#}"))
    }
}

/// Returns [`RunError::Refused`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::case::RunError::Refused(format!($($message)*)))
    };
}
pub(crate) use refuse;
