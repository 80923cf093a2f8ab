//! A user's own program as a builder: it is run as `PROGRAM INPUT.csv OUTPUT.tlas`.

use std::fs::File;
use std::io::{ErrorKind, PipeReader, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail};

use super::Progress;
use crate::case::{Program, RunError};
use crate::formats::{Cleanup, csv, dump, temporary_folder};
use crate::scene::InstanceSet;
use crate::tlas::Tlas;

/// How much of the end of a program's output is kept.
const LOG_TAIL_BYTES: usize = 1000;
/// A process that has left the program's group can hold its output open for ever.
const LAST_OUTPUT_WAIT: Duration = Duration::from_millis(200);

/// Runs the program on the valid instances. One that cannot start is refused, since that says
/// nothing about the builder. The message of one that fails goes on, after its first line, with its
/// command and its last output.
pub(super) fn build(
    program: &Program,
    instances: &InstanceSet,
    deadline: Duration,
    progress: &Progress,
) -> Result<Tlas, RunError> {
    let start = || {
        let (folder, removal) = temporary_folder()?;
        let [input, output] = ["instances.csv", "tree.tlas"].map(|name| folder.join(name));
        // Always the same seven columns: the id is the payload that the leaf must carry.
        let live = instances.subset(&instances.live_rows()).without_names();
        csv::write(&live, b',', &mut File::create(&input)?)?;
        let (running, log) = RunningProgram::start(&program.command, [&input, &output])?;
        anyhow::Ok((removal, output, running, log))
    };
    let (_removal, output, running, log) =
        start().with_context(|| format!("cannot run {}", program.command))?;

    let (failure, overran) = match running.wait(deadline, progress)? {
        Some(status) if status.success() => match dump::read(&output, &program.layout) {
            Ok((tree, _)) => {
                let tlas = tree.as_tlas().cloned().unwrap_or_default();
                // With one owner left, the nodes are not copied.
                drop(tree);
                return Ok(std::sync::Arc::unwrap_or_clone(tlas));
            }
            Err(cause) => {
                (format!("left no dump at the path of its last argument: {cause:#}"), None)
            }
        },
        Some(status) => (format!("ended with {status}"), None),
        None => (format!("was stopped at its deadline of {deadline:?}"), Some(deadline)),
    };
    let message = format!("the program {failure}\n$ {}\n{}", program.command, log.tail());
    Err(RunError::BuildFailed { message: message.trim_end().into(), pass: None, overran })
}

/// A program that is stopped, with whatever it started, when this is dropped.
struct RunningProgram {
    child: Child,
    group: Option<Cleanup>,
}

impl RunningProgram {
    fn start(line: &str, files: [&Path; 2]) -> anyhow::Result<(Self, Log)> {
        let words =
            if Path::new(line).is_file() { Some(vec![line.into()]) } else { shlex::split(line) };
        let Some([program, arguments @ ..]) = words.as_deref() else {
            bail!("it is empty, or a quote is not closed");
        };
        let (reader, writer) = std::io::pipe()?;
        let mut command = Command::new(program);
        command.args(arguments).args(files);
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let (child, group) = Cleanup::register(|| process_group::spawn(command))
            .map_err(|cause| why_not_started(program, cause))?;
        Ok((Self { child, group: Some(group) }, Log::follow(reader)))
    }

    /// `None` if the deadline passes first.
    fn wait(
        mut self,
        deadline: Duration,
        progress: &Progress,
    ) -> Result<Option<ExitStatus>, RunError> {
        let started = Instant::now();
        loop {
            let status = self.child.try_wait().context("the program could not be waited for")?;
            let elapsed = started.elapsed();
            if status.is_some() || elapsed >= deadline {
                return Ok(status);
            }
            progress.go_on()?;
            // A sweep runs thousands of short builds, so the first looks come soon.
            let pause = (elapsed / 8).clamp(Duration::from_micros(200), Duration::from_millis(20));
            std::thread::sleep(pause);
        }
    }
}

impl Drop for RunningProgram {
    fn drop(&mut self) {
        self.group = None;
        // Either fails only if the program has ended already.
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// "No such file" is also what the system says of a script whose interpreter is missing.
fn why_not_started(program: &str, cause: std::io::Error) -> anyhow::Error {
    let mut start = Vec::new();
    let exists =
        File::open(program).and_then(|file| file.take(256).read_to_end(&mut start)).is_ok();
    let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    match first_line.strip_prefix(b"#!").map(String::from_utf8_lossy) {
        _ if cause.kind() != ErrorKind::NotFound || !exists => cause.into(),
        _ if !program.contains('/') => anyhow!("it is not on the PATH; write ./{program}"),
        Some(interpreter) if interpreter.ends_with('\r') => {
            anyhow!("the script has Windows (CRLF) line ends; save it with LF")
        }
        Some(interpreter) => anyhow!("its interpreter, {}, was not found", interpreter.trim()),
        None => cause.into(),
    }
}

/// The end of a program's output. A thread drains the pipe, so the program never blocks on it.
struct Log {
    tail: Arc<Mutex<Vec<u8>>>,
    /// Disconnects at the end of the output.
    ended: mpsc::Receiver<()>,
}

impl Log {
    fn follow(mut pipe: PipeReader) -> Self {
        let (tail, (reading, ended)) = (Arc::<Mutex<Vec<u8>>>::default(), mpsc::channel());
        let shared = Arc::clone(&tail);
        std::thread::spawn(move || {
            let (_reading, mut chunk) = (reading, vec![0; 1 << 16]);
            while let Ok(length @ 1..) = pipe.read(&mut chunk) {
                let mut tail = shared.lock().unwrap_or_else(PoisonError::into_inner);
                tail.extend(&chunk[..length]);
                let excess = tail.len().saturating_sub(LOG_TAIL_BYTES);
                tail.drain(..excess);
            }
        });
        Self { tail, ended }
    }

    fn tail(self) -> String {
        _ = self.ended.recv_timeout(LAST_OUTPUT_WAIT);
        let tail = self.tail.lock().unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(&tail).replace("\r\n", "\n")
    }
}

#[cfg(unix)]
mod process_group {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    /// Starts the program in a group of its own, and returns the means to stop all of that group.
    pub fn spawn(mut command: Command) -> std::io::Result<(Child, impl FnOnce())> {
        command.process_group(0);
        // Even if we are killed outright, the program itself ends.
        #[cfg(target_os = "linux")]
        // SAFETY: the closure makes one system call, which is allowed between fork and exec.
        unsafe {
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                Ok(())
            });
        }
        let child = command.spawn()?;
        let group = child.id().cast_signed();
        // SAFETY: no memory is passed. The id is not given out again while the group has a member.
        Ok((child, move || _ = unsafe { libc::killpg(group, libc::SIGKILL) }))
    }
}

#[cfg(not(unix))]
mod process_group {
    use std::process::{Child, Command};

    /// The console's Ctrl-C reaches the program and its children by itself.
    pub fn spawn(mut command: Command) -> std::io::Result<(Child, impl FnOnce())> {
        Ok((command.spawn()?, || ()))
    }
}
