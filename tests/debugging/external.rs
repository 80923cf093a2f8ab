use std::path::Path;
use std::time::Duration;

use glam::Vec3;
use tlascope::case::{Builder, LayoutChoice, Program, RunError};
use tlascope::oracle::lbvh;
use tlascope::run::{Progress, Runner, RunnerOptions};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::Tlas;

fn build(
    command: String,
    set: &InstanceSet,
    seconds: f64,
    progress: &Progress,
) -> Result<Tlas, RunError> {
    let deadline = Some(Duration::from_secs_f64(seconds));
    let program = Builder::Program(Program { command, layout: LayoutChoice::default() });
    Runner::new(RunnerOptions { adapter: None, deadline })
        .build(&program, &set.clone().into(), progress)
        .map(|built| Tlas::clone(&built.into_tlas()))
}

/// The command for a script in `folder`, where `$1` is the input and `$2` the output.
fn script(folder: &Path, text: &str) -> String {
    let path = folder.join("my builder.sh");
    std::fs::write(&path, format!("cd \"$(dirname \"$0\")\"\n{text}")).unwrap();
    format!("sh '{}'", path.display())
}

fn run(folder: &Path, text: &str, set: &InstanceSet, seconds: f64) -> Result<Tlas, RunError> {
    build(script(folder, text), set, seconds, &Progress::default())
}

#[track_caller]
fn assert_refused(result: Result<Tlas, RunError>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

/// Starts a child that holds the pipe `held` open for as long as it lives.
const CHILD: &str = "mkfifo held; sleep 600 > held & until [ -e heard ]; do sleep 0.01; done";

/// Runs `then` once a script's [`CHILD`] is there, and returns when that child is gone.
fn outlive_child(folder: &Path, then: impl FnOnce()) {
    while !folder.join("held").exists() {
        std::thread::sleep(Duration::from_millis(5));
    }
    let mut held = std::fs::File::open(folder.join("held")).unwrap();
    std::fs::write(folder.join("heard"), "").unwrap();
    then();
    assert_eq!(std::io::copy(&mut held, &mut std::io::sink()).unwrap(), 0);
}

#[test]
fn a_program_gets_the_valid_rows_and_gives_a_tree() {
    let folder = tempfile::tempdir().unwrap();
    let mut set = Generator::Grid.generate(2, 1).with_names(vec!["a".into(), "b".into()]);
    set.boxes_mut()[0].min = Vec3::NAN;
    let tlas = lbvh::build(&set);
    std::fs::write(folder.path().join("ready"), tlas.to_bytes()).unwrap();
    assert_eq!(run(folder.path(), "cp \"$1\" seen; cp ready \"$2\"", &set, 60.0), Ok(tlas));
    assert_eq!(
        std::fs::read_to_string(folder.path().join("seen")).unwrap(),
        "min_x,min_y,min_z,max_x,max_y,max_z,id\n7.0,-3.0,-3.0,13.0,3.0,3.0,1\n"
    );
}

#[test]
fn a_failure_comes_with_the_programs_last_words() {
    let (folder, set) = (tempfile::tempdir().unwrap(), InstanceSet::default());
    assert_refused(run(folder.path(), "echo no GPU >&2; exit 4", &set, 60.0), "'\nno GPU");
    assert_refused(run(folder.path(), "true", &set, 60.0), "left no dump");
}

#[test]
fn no_shell_reads_the_command() {
    let result = build("true;true".into(), &InstanceSet::default(), 60.0, &Progress::default());
    assert!(matches!(result, Err(RunError::Refused(_))), "{result:?}");
}

#[test]
fn children_are_stopped_by_the_deadline_by_cancelling_and_by_the_programs_own_end() {
    for (rest, seconds, cancels, cause) in [
        ("sleep 600", 2.0, false, "stopped at its deadline"),
        ("sleep 600", 600.0, true, "cancelled"),
        ("exit 3", 600.0, false, "ended with"),
    ] {
        let (folder, progress) = (tempfile::tempdir().unwrap(), Progress::default());
        let command = script(folder.path(), &format!("{CHILD}; {rest}"));
        std::thread::scope(|scope| {
            let result =
                scope.spawn(|| build(command, &InstanceSet::default(), seconds, &progress));
            outlive_child(folder.path(), || {
                if cancels {
                    progress.cancel()
                }
            });
            assert_refused(result.join().unwrap(), cause);
        });
    }
}

#[test]
fn a_flood_of_output_is_kept_neither_in_memory_nor_on_disk() {
    let folder = tempfile::tempdir().unwrap();
    let flood = "head -c 50000000 /dev/zero | tr '\\0' x; du -sk \"$(dirname \"$1\")\" > used; echo end; exit 1";
    let message =
        run(folder.path(), flood, &InstanceSet::default(), 600.0).unwrap_err().to_string();
    assert!(message.len() < 2000 && message.ends_with("xend"), "{message}");
    let used = std::fs::read_to_string(folder.path().join("used")).unwrap();
    assert!(used.split_whitespace().next().unwrap().parse::<u32>().unwrap() < 1000, "{used}");
}

#[test]
fn a_script_that_cannot_start_is_told_why() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("build");
    for (text, cause) in [("#!/bin/sh\r\n", "CRLF"), ("#!/no/such\n", "interpreter, /no/such,")] {
        std::fs::write(&path, text).unwrap();
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
        let start = || {
            build(path.display().to_string(), &InstanceSet::default(), 60.0, &Progress::default())
        };
        // Another test's child may still hold the file open for writing.
        let is_busy = |result: &Result<_, RunError>| {
            result.as_ref().is_err_and(|it| it.to_string().contains("busy"))
        };
        assert_refused(
            std::iter::repeat_with(start).find(|result| !is_busy(result)).unwrap(),
            cause,
        );
    }
}
