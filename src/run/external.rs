//! A user's own program as a builder: it is run as `PROGRAM INPUT.csv OUTPUT.tlas`.

use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::case::RunError;
use crate::case::source::NodeLayout;
use crate::formats::{csv, dump};
use crate::scene::InstanceSet;
use crate::tlas::Tlas;

/// How much of the end of a failed program's output is shown.
const LOG_TAIL_BYTES: u64 = 1000;

/// A program that reads our CSV and writes a dump.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExternalBuilder {
    /// Its path, or it and its first arguments, quoted as for a shell. No shell sees them.
    pub command: String,
    /// How it lays its nodes out.
    pub layout: NodeLayout,
}

impl ExternalBuilder {
    /// Runs the program on the valid instances. One that cannot start is refused, since that says
    /// nothing about the builder; the message of one that fails ends with its last output.
    pub fn build(&self, set: &InstanceSet, deadline: Duration) -> Result<Tlas, RunError> {
        let not_started = |cause: anyhow::Error| {
            RunError::Refused(format!("cannot run {}: {cause:#}", self.command))
        };
        let folder = tempfile::tempdir().map_err(|cause| not_started(cause.into()))?;
        let [input, output, log] =
            ["instances.csv", "tree.tlas", "log.txt"].map(|name| folder.path().join(name));
        write_input(set, &input).map_err(not_started)?;
        let child = self.start([&input, &output], &log).map_err(not_started)?;

        let failure = match Running(child).wait(deadline) {
            Ok(Some(status)) if status.success() => match dump::read(&output, &self.layout) {
                Ok(tlas) => return Ok(tlas),
                Err(cause) => format!("left no dump at the path of its last argument: {cause:#}"),
            },
            Ok(Some(status)) => format!("ended with {status}"),
            Ok(None) => format!("was stopped at its deadline of {deadline:?}"),
            Err(cause) => format!("could not be waited for: {cause}"),
        };
        let message = format!("{} {failure}\n{}", self.command, tail(&log).unwrap_or_default());
        Err(RunError::build_failed(message.trim_end().into()))
    }

    fn start(&self, files: [&Path; 2], log: &Path) -> anyhow::Result<Child> {
        let words = match Path::new(&self.command) {
            path if path.is_file() => Some(vec![self.command.clone()]),
            _ => shlex::split(&self.command),
        };
        let Some([program, arguments @ ..]) = words.as_deref() else {
            anyhow::bail!("it is empty, or a quote is not closed");
        };
        // A file, unlike a pipe, never fills up and blocks the program.
        let log = File::create(log)?;
        let mut command = Command::new(program);
        command
            .args(arguments)
            .args(files)
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log);
        #[cfg(unix)]
        unix::isolate(&mut command);
        command.spawn().map_err(|cause| match cause.kind() {
            ErrorKind::NotFound if Path::new(program).is_file() && !program.contains('/') => {
                anyhow::anyhow!("it is not on the PATH; write ./{program}")
            }
            _ => cause.into(),
        })
    }
}

/// Always the same seven columns: the id is the payload that the leaf must carry.
fn write_input(set: &InstanceSet, path: &Path) -> anyhow::Result<()> {
    let live = set.subset(&set.live_rows()).without_names();
    csv::write(&live, b',', &mut File::create(path)?)
}

fn tail(path: &Path) -> std::io::Result<String> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LOG_TAIL_BYTES)))?;
    let mut bytes = Vec::new();
    file.take(LOG_TAIL_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// A program that is stopped, with whatever it started, if it still runs when this is dropped.
struct Running(Child);

impl Running {
    /// `None` if the deadline passes first.
    fn wait(mut self, deadline: Duration) -> std::io::Result<Option<ExitStatus>> {
        let started = Instant::now();
        loop {
            let (status, elapsed) = (self.0.try_wait()?, started.elapsed());
            if status.is_some() || elapsed >= deadline {
                return Ok(status);
            }
            // A sweep runs thousands of short builds, so the first looks come soon.
            std::thread::sleep(
                (elapsed / 8).clamp(Duration::from_micros(200), Duration::from_millis(20)),
            );
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            #[cfg(unix)]
            unix::kill_group(&self.0);
            // Either fails only if the program has just ended by itself.
            let _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    /// Gives the program a process group, so that a wrapper script's children can be stopped too.
    pub fn isolate(command: &mut Command) {
        command.process_group(0);
        // The terminal's Ctrl-C does not reach that group, so the program ends when we do.
        #[cfg(target_os = "linux")]
        // SAFETY: the closure makes one system call, which is allowed between fork and exec.
        unsafe {
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                Ok(())
            });
        }
    }

    pub fn kill_group(child: &Child) {
        // SAFETY: no memory is passed. The child is not yet reaped, so the group is still its own.
        unsafe { libc::killpg(child.id().cast_signed(), libc::SIGKILL) };
    }
}
