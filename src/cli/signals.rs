//! What Ctrl-C and a request to terminate do.

use std::sync::OnceLock;

use crate::run::Progress;

/// The work that a signal only stops, where there is any. Otherwise it ends the program.
static STOPPABLE: OnceLock<Progress> = OnceLock::new();

/// From now on a signal cancels this work and the program goes on. A second one does no more than
/// the first, because `timeout` always sends two.
pub(super) fn only_cancel(progress: &Progress) {
    _ = STOPPABLE.set(progress.clone());
    #[cfg(not(unix))]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGINT, progress.cancel_flag());
}

/// Before a signal ends the program, child processes are stopped and drafts are removed.
#[cfg(unix)]
pub(super) fn watch() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // `nohup`, and a shell for its background jobs, start us with a signal ignored.
    let is_heeded = |signal: &libc::c_int| {
        // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(*signal, std::ptr::null(), &mut action);
            action.sa_sigaction != libc::SIG_IGN
        }
    };
    let heeded = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(is_heeded);
    // If they cannot be caught, they still end the program.
    let Ok(mut signals) = signal_hook::iterator::Signals::new(heeded) else { return };
    std::thread::spawn(move || {
        for signal in &mut signals {
            match STOPPABLE.get().filter(|_| signal != SIGHUP) {
                Some(progress) => progress.cancel(),
                None => {
                    crate::formats::Cleanup::before_exit();
                    _ = signal_hook::low_level::emulate_default_handler(signal);
                }
            }
        }
    });
}

#[cfg(not(unix))]
pub(super) fn watch() {}
