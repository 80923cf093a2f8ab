//! Work on another thread, newest request first.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::worker::{Panic, WorkerThread};
use super::{Progress, Status};

/// An old result stays up this long while its successor is made, so that quick steps do not flicker.
const GRACE: Duration = Duration::from_millis(400);

/// A value that a worker thread works out from a key, and again whenever the key changes.
pub struct Task<Key, Value> {
    key: Option<Key>,
    running: Option<Running<Value>>,
    value: Option<Value>,
    error: Option<String>,
}

struct Running<Value> {
    since: Instant,
    progress: Progress,
    result: mpsc::Receiver<Result<anyhow::Result<Value>, Panic>>,
}

impl<Value> Drop for Running<Value> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl<Key, Value> Default for Task<Key, Value> {
    fn default() -> Self {
        Self { key: None, running: None, value: None, error: None }
    }
}

impl<Key: PartialEq + Clone + Send + 'static, Value: Send + 'static> Task<Key, Value> {
    /// Starts `work` unless this key was the last one asked for. A job that it replaces is skipped
    /// if it has not begun, and otherwise sees its progress cancelled.
    pub fn ask<State: 'static>(
        &mut self,
        thread: &WorkerThread<State>,
        key: Key,
        work: impl FnOnce(&mut State, Key, &Progress) -> anyhow::Result<Value> + Send + 'static,
    ) {
        if self.was_asked(&key) {
            return;
        }
        (self.key, self.error) = (Some(key.clone()), None);
        let progress = Progress::default();
        let shared = progress.clone();
        let result = thread.post(move |state| {
            shared.go_on()?;
            work(state, key, &shared)
        });
        self.running = Some(Running { since: Instant::now(), progress, result });
    }

    pub fn was_asked(&self, key: &Key) -> bool {
        self.key.as_ref() == Some(key)
    }

    /// Takes in a job that has ended, and says whether one had. After a failure the old value stays.
    pub fn poll(&mut self) -> bool {
        let Some(running) = &self.running else { return false };
        let result = match running.result.try_recv() {
            Ok(result) => result,
            Err(mpsc::TryRecvError::Empty) => return false,
            Err(mpsc::TryRecvError::Disconnected) => Err(Panic::of_thread()),
        };
        self.running = None;
        match result {
            Ok(Ok(value)) => self.value = Some(value),
            Ok(Err(error)) => self.error = Some(format!("{error:#}")),
            Err(panic) => {
                self.error = Some(format!("the work ended in a panic, which is a bug: {panic}"))
            }
        }
        true
    }

    /// Why the last key gave no value.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// The newest value, which may be an older key's.
    pub fn value(&self) -> Option<&Value> {
        self.value.as_ref()
    }

    /// What the job in hand is doing.
    pub fn status(&self) -> Option<Status> {
        self.running.as_ref().map(|running| running.progress.status())
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some()
    }

    /// Whether the old value has been out of date for long enough to mislead.
    pub fn is_overdue(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.since.elapsed() > GRACE)
    }

    /// Drops the value, but does not ask again.
    pub fn discard_value(&mut self) {
        self.value = None;
    }

    /// Gives up the job in hand, and takes `key` as answered by the value that is there.
    pub fn settle_for(&mut self, key: Key) {
        (self.running, self.key) = (None, Some(key));
    }

    /// Makes the next key count as new, whatever it is.
    pub fn forget_key(&mut self) {
        self.key = None;
    }

    /// Asks the job in hand to end, and still takes its answer.
    pub fn stop_early(&self) {
        self.running.iter().for_each(|running| running.progress.cancel());
    }

    /// Gives up the job in hand and the value that it would have replaced.
    pub fn cancel(&mut self) {
        if self.running.take().is_some() {
            self.value = None;
        }
    }
}

/// Compares by identity, so that a large result can be part of a key.
pub struct Same<T>(pub Arc<T>);

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_newest_waiting_request_runs() {
        let (release, released) = mpsc::channel::<()>();
        let thread =
            WorkerThread::spawn(std::task::Waker::noop(), move || released.recv().map(|()| vec![]));
        let mut task = Task::default();
        for key in 1..=5 {
            task.ask(&thread, key, |ran, key, _| {
                let ran = ran.as_mut().unwrap();
                ran.push(key);
                Ok(ran.clone())
            });
        }
        assert!(!task.poll(), "asking must not wait for the thread");
        release.send(()).unwrap();
        while !task.poll() {
            std::thread::yield_now();
        }
        assert_eq!(task.value(), Some(&vec![5]));
    }
}
