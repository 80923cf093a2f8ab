//! Work off the UI thread, newest request first.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::anyhow;

use crate::run::{Progress, Status};

/// An old result stays up this long while its successor is made, so that quick steps do not flicker.
const GRACE: Duration = Duration::from_millis(400);

type Job<Tools> = Box<dyn FnOnce(&mut Tools) + Send>;

/// A thread with the tools that its jobs share, such as a device.
pub struct Lane<Tools> {
    thread: Option<(mpsc::Sender<Job<Tools>>, JoinHandle<()>)>,
    /// Each job holds a clone while it waits or works.
    ticket: Arc<()>,
    context: egui::Context,
}

impl<Tools: 'static> Lane<Tools> {
    pub fn new(context: &egui::Context, tools: impl FnOnce() -> Tools + Send + 'static) -> Self {
        let (jobs, queue) = mpsc::channel::<Job<Tools>>();
        let thread = std::thread::spawn(move || {
            let mut tools = tools();
            queue.into_iter().for_each(|job| job(&mut tools));
        });
        Self { thread: Some((jobs, thread)), ticket: Arc::default(), context: context.clone() }
    }
}

impl<Tools> Drop for Lane<Tools> {
    /// An idle lane closes its device before the process ends. A busy one is not waited for.
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.thread.take() {
            drop(jobs);
            if Arc::strong_count(&self.ticket) == 1 {
                _ = thread.join();
            }
        }
    }
}

/// A value that a lane works out from a key, and again whenever the key changes.
pub struct Task<Key, Value> {
    key: Option<Key>,
    running: Option<Running<Value>>,
    value: Option<Value>,
    error: Option<String>,
}

struct Running<Value> {
    since: Instant,
    progress: Progress,
    result: mpsc::Receiver<anyhow::Result<Value>>,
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
    pub fn ask<Tools>(
        &mut self,
        lane: &Lane<Tools>,
        key: Key,
        work: impl FnOnce(&mut Tools, Key, &Progress) -> anyhow::Result<Value> + Send + 'static,
    ) {
        if self.was_asked(&key) {
            return;
        }
        (self.key, self.error) = (Some(key.clone()), None);
        let (sender, result) = mpsc::channel();
        let progress = Progress::default();
        self.running = Some(Running { since: Instant::now(), progress: progress.clone(), result });
        let (context, ticket) = (lane.context.clone(), lane.ticket.clone());
        let Some((jobs, _)) = &lane.thread else { return };
        // A send fails only where nobody waits for it any more; `poll` reports a dead lane.
        _ = jobs.send(Box::new(move |tools| {
            let result = catch_unwind(AssertUnwindSafe(|| {
                progress.step("", 0, 0)?;
                work(tools, key, &progress)
            }));
            drop(ticket);
            if sender.send(result.unwrap_or_else(|_| Err(crashed()))).is_ok() {
                context.request_repaint();
            }
        }));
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
            Err(mpsc::TryRecvError::Disconnected) => Err(crashed()),
        };
        self.running = None;
        match result {
            Ok(value) => self.value = Some(value),
            Err(error) => self.error = Some(format!("{error:#}")),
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
    pub fn hurry(&self) {
        self.running.iter().for_each(|running| running.progress.cancel());
    }

    /// Gives up the job in hand and the value that it would have replaced.
    pub fn cancel(&mut self) {
        if self.running.take().is_some() {
            self.value = None;
        }
    }
}

fn crashed() -> anyhow::Error {
    anyhow!("the work ended in a panic, which is a bug; the terminal has its message")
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
        let lane = Lane::new(&egui::Context::default(), move || released.recv().map(|()| vec![]));
        let mut task = Task::default();
        for key in 1..=5 {
            task.ask(&lane, key, |ran, key, _| {
                let ran = ran.as_mut().unwrap();
                ran.push(key);
                Ok(ran.clone())
            });
        }
        assert!(!task.poll(), "asking must not wait for the lane");
        release.send(()).unwrap();
        while !task.poll() {
            std::thread::yield_now();
        }
        assert_eq!(task.value(), Some(&vec![5]));
    }
}
