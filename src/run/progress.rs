//! How far long work has come, and the means to stop it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::case::RunError;

/// A handle that the working thread and the watching one each hold a clone of.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    cancelled: Arc<AtomicBool>,
    status: Arc<Mutex<Status>>,
}

/// What the work is doing now.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// A few words for the user.
    pub label: String,
    /// The steps that are done.
    pub done: u64,
    /// All the steps, or 0 where that is not known.
    pub total: u64,
}

impl Progress {
    /// Asks the work to stop at its next step.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn status(&self) -> Status {
        self.lock().clone()
    }

    /// Posts a status, and fails if the work should stop.
    pub fn step(&self, label: impl Into<String>, done: u64, total: u64) -> Result<(), RunError> {
        *self.lock() = Status { label: label.into(), done, total };
        self.go_on()
    }

    /// Fails if the work should stop.
    pub fn go_on(&self) -> Result<(), RunError> {
        if self.cancelled.load(Ordering::Relaxed) { Err(RunError::Cancelled) } else { Ok(()) }
    }

    /// For a part of the work: it stops with the whole, and its status is not shown.
    #[must_use]
    pub fn silent(&self) -> Self {
        Self { cancelled: Arc::clone(&self.cancelled), status: Arc::default() }
    }

    /// The flag that [`Progress::cancel`] sets.
    pub fn cancel_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.cancelled)
    }

    fn lock(&self) -> MutexGuard<'_, Status> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
