//! A thread that can be given up on.
//!
//! wgpu cannot cancel work, and dropping a busy queue waits for it without limit. So the device
//! lives on a thread of its own, which is left behind with it when a job overruns or panics.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

type Job<State> = Box<dyn FnOnce(&mut State) + Send>;

/// Runs jobs one at a time on a state that no other thread touches.
pub struct Worker<State> {
    thread: Option<(Sender<Job<State>>, JoinHandle<()>)>,
}

/// Why a worker was abandoned.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Abandoned {
    #[error("it passed its deadline of {0:?}")]
    Overran(Duration),
    #[error("its device failed: {0}")]
    Panicked(String),
}

impl<State> Default for Worker<State> {
    fn default() -> Self {
        Self { thread: None }
    }
}

impl<State: Default + 'static> Worker<State> {
    /// Waits for the job until the deadline. After an error, the next job gets a fresh state.
    pub fn run<T: Send + 'static>(
        &mut self,
        deadline: Duration,
        job: impl FnOnce(&mut State) -> T + Send + 'static,
    ) -> Result<T, Abandoned> {
        let (jobs, _) = self.thread.get_or_insert_with(|| {
            let (jobs, queue) = mpsc::channel::<Job<State>>();
            let work = move || {
                let mut state = State::default();
                queue.into_iter().for_each(|job| job(&mut state));
            };
            (jobs, thread::spawn(work))
        });
        let (reply, result) = mpsc::channel();
        // A send fails only where the other side has given up, which the receive below reports.
        _ = jobs.send(Box::new(move |state| {
            _ = reply.send(catch_unwind(AssertUnwindSafe(|| job(state))))
        }));

        let abandoned = match result.recv_timeout(deadline) {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(panic)) => Abandoned::Panicked(panic_message(&*panic).to_owned()),
            Err(RecvTimeoutError::Timeout) => Abandoned::Overran(deadline),
            Err(RecvTimeoutError::Disconnected) => Abandoned::Panicked("the thread ended".into()),
        };
        self.abandon();
        Err(abandoned)
    }

    /// Leaves the thread to drop its state if it ever can.
    pub fn abandon(&mut self) {
        self.thread = None;
    }
}

impl<State> Drop for Worker<State> {
    /// An idle thread is joined: drivers crash if the process exits while a device is being closed.
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.thread.take() {
            drop(jobs);
            _ = thread.join();
        }
    }
}

fn panic_message(panic: &(dyn std::any::Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no reason was given")
}

#[cfg(test)]
mod tests {
    use super::*;

    const AMPLE: Duration = Duration::from_secs(60);

    fn count(jobs: &mut u32) -> u32 {
        *jobs += 1;
        *jobs
    }

    #[test]
    fn a_stalled_worker_is_left_behind_and_a_fresh_one_goes_on() {
        let mut worker = Worker::default();
        assert_eq!(worker.run(AMPLE, count), Ok(1));
        assert_eq!(worker.run(AMPLE, count), Ok(2));

        let (_never_sent, stall) = mpsc::channel::<()>();
        let deadline = Duration::from_millis(20);
        assert_eq!(worker.run(deadline, move |_| stall.recv()), Err(Abandoned::Overran(deadline)));
        assert_eq!(worker.run(AMPLE, count), Ok(1));
    }

    #[test]
    fn a_panic_is_reported_and_its_state_is_not_used_again() {
        let mut worker = Worker::default();
        assert_eq!(worker.run(AMPLE, count), Ok(1));
        let lost = worker.run(AMPLE, |_| -> u32 { panic!("device {} is lost", 0) });
        assert_eq!(lost, Err(Abandoned::Panicked("device 0 is lost".into())));
        assert_eq!(worker.run(AMPLE, count), Ok(1));
    }
}
