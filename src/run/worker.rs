//! A thread that runs jobs one at a time, on a state that no other thread touches.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::task::{Wake, Waker};
use std::thread::{self, JoinHandle, Thread};

type Posted<State> = Box<dyn FnOnce(&mut State) + Send>;

pub struct WorkerThread<State> {
    thread: Option<(Sender<Posted<State>>, JoinHandle<()>)>,
    /// Each job holds a clone while it waits or works.
    ticket: Arc<()>,
    waker: Waker,
}

/// The message of a job's panic.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Panic(String);

impl Panic {
    pub(super) fn of_thread() -> Self {
        Self("the thread ended".into())
    }
}

impl<State: 'static> WorkerThread<State> {
    /// `waker` is woken after each job whose result is still wanted.
    pub fn spawn(waker: &Waker, state: impl FnOnce() -> State + Send + 'static) -> Self {
        let (jobs, queue) = mpsc::channel::<Posted<State>>();
        let thread = thread::spawn(move || {
            let mut state = state();
            queue.into_iter().for_each(|job| job(&mut state));
        });
        Self { thread: Some((jobs, thread)), ticket: Arc::default(), waker: waker.clone() }
    }

    /// Queues a job, and returns where its result will arrive.
    pub fn post<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut State) -> T + Send + 'static,
    ) -> Receiver<Result<T, Panic>> {
        let (reply, result) = mpsc::channel();
        let (waker, ticket) = (self.waker.clone(), Arc::clone(&self.ticket));
        let posted = Box::new(move |state: &mut State| {
            let outcome = catch_unwind(AssertUnwindSafe(|| job(state)));
            drop(ticket);
            if reply.send(outcome.map_err(|panic| Panic(message(&*panic).into()))).is_ok() {
                waker.wake();
            }
        });
        // If the thread has ended, the receiver reports that its sender is gone.
        _ = self.thread.as_ref().map(|(jobs, _)| jobs.send(posted));
        result
    }

    /// Leaves the thread to drop its state if it ever can.
    pub fn abandon(mut self) {
        self.thread = None;
    }
}

impl<State> Drop for WorkerThread<State> {
    /// An idle thread is joined, because drivers crash if the process exits while a device is being
    /// closed. A busy one is not waited for.
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.thread.take() {
            drop(jobs);
            if Arc::strong_count(&self.ticket) == 1 {
                _ = thread.join();
            }
        }
    }
}

/// A waker that ends this thread's [`thread::park`], for a caller with no event loop.
pub fn unparker() -> Waker {
    struct Unparker(Thread);

    impl Wake for Unparker {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }
    Arc::new(Unparker(thread::current())).into()
}

fn message(panic: &(dyn std::any::Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no reason was given")
}
