//! The exit status.

use crate::case::RunError;

/// How a command ended. Where there are several, the greatest is the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    Passed = 0,
    ErrorsFound = 1,
    BadInput = 2,
    NoGpu = 3,
}

impl Exit {
    pub fn of(passed: bool) -> Self {
        if passed { Self::Passed } else { Self::ErrorsFound }
    }

    pub fn of_error(error: &anyhow::Error) -> Self {
        match error.downcast_ref() {
            Some(RunError::NoGpu(_)) => Self::NoGpu,
            Some(RunError::BuildFailed { .. }) => Self::ErrorsFound,
            _ => Self::BadInput,
        }
    }
}
