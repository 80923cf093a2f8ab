//! What must be undone however the program ends: drafts, temporary folders and child processes.
//!
//! Destructors alone would not do. A signal runs none, and neither does a thread that is still busy
//! when the window closes.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

type Pending = BTreeMap<u64, Box<dyn FnOnce() + Send>>;

static PENDING: Mutex<Pending> = Mutex::new(BTreeMap::new());
static NEXT_ID: AtomicU64 = AtomicU64::new(0);

/// Undoes something when it is dropped, or at [`Cleanup::before_exit`].
pub struct Cleanup(u64);

impl Cleanup {
    /// `create` returns what it made and how to undo it. The program does not exit in between.
    pub fn register<T, Undo: FnOnce() + Send + 'static, E>(
        create: impl FnOnce() -> Result<(T, Undo), E>,
    ) -> Result<(T, Self), E> {
        let mut pending = pending();
        let (created, undo) = create()?;
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        pending.insert(id, Box::new(undo));
        Ok((created, Self(id)))
    }

    /// Undoes everything, newest first. A thread that then creates anything waits for the exit.
    pub fn before_exit() {
        let mut pending = pending();
        std::mem::take(&mut *pending).into_values().rev().for_each(|undo| undo());
        std::mem::forget(pending);
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        // The lock is held throughout, so that an exit waits for this.
        if let Some(undo) = pending().remove(&self.0) {
            undo();
        }
    }
}

/// A new folder, which goes with all in it.
pub fn temporary_folder() -> std::io::Result<(PathBuf, Cleanup)> {
    Cleanup::register(|| tempfile::tempdir().map(|folder| (folder.path().into(), || drop(folder))))
}

fn pending() -> MutexGuard<'static, Pending> {
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}
