//! The real binary, as a user or a CI job runs it.
#![cfg(test)]

mod bench;
mod check;
mod dumps;
mod layouts;
mod real_dumps;
mod safety;
#[path = "../shared/mod.rs"]
mod shared;
mod verdicts;
mod workflow;
#[path = "../writer/mod.rs"]
mod writer;

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

/// A folder to run commands in.
struct Desk(tempfile::TempDir);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Run {
    fn first_line(&self) -> &str {
        self.stdout.lines().next().unwrap_or_default()
    }
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// Writes a built-in shader into a folder, with one piece replaced.
    fn edit(&self, folder: &str, file: &str, old: &str, new: &str) {
        let text = tlascope::gpu::ShaderFile::find(file).unwrap().text;
        assert!(text.contains(old), "{file} has no `{old}`");
        self.write(&format!("{folder}/{file}"), text.replacen(old, new, 1));
    }

    /// The arguments are split as a shell would.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tlascope"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    #[track_caller]
    fn run(&self, status: i32, arguments: &str) -> Run {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        let run = Run { status: output.status.code().unwrap(), stdout, stderr };
        assert_eq!(run.status, status, "tlascope {arguments}\n{}{}", run.stdout, run.stderr);
        run
    }

    #[track_caller]
    fn json(&self, status: i32, arguments: &str) -> Value {
        let json: Value =
            serde_json::from_str(&self.run(status, &format!("{arguments} --json")).stdout).unwrap();
        assert_eq!(json["ok"], status == 0);
        json
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, cause: &str) {
        let Run { stderr, .. } = self.run(2, arguments);
        assert!(stderr.contains(cause), "tlascope {arguments}\n{stderr}");
    }

    /// Runs the command that a failed run printed, and returns its first run.
    #[track_caller]
    fn reproduce(&self, run: &Value) -> Value {
        let command = run["reproduce"].as_str().unwrap().strip_prefix("tlascope ").unwrap();
        self.json(1, command)["runs"][0].take()
    }
}
