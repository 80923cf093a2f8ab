use std::path::Path;
use std::time::{Duration, Instant};

use glam::Vec3;
use tlascope::case::RunError;
use tlascope::case::source::NodeLayout;
use tlascope::oracle::lbvh;
use tlascope::run::ExternalBuilder;
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::Tlas;

use crate::files::assert_refused;

/// Runs a script in `folder`, where `$1` is the input and `$2` the output.
fn run(folder: &Path, script: &str, set: &InstanceSet, seconds: f64) -> Result<Tlas, RunError> {
    let path = folder.join("my builder.sh");
    std::fs::write(&path, format!("cd \"$(dirname \"$0\")\"\n{script}")).unwrap();
    let command = format!("sh '{}'", path.display());
    ExternalBuilder { command, layout: NodeLayout::default() }
        .build(set, Duration::from_secs_f64(seconds))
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
    assert_refused(run(folder.path(), "echo no GPU >&2; exit 4", &set, 60.0), "4\nno GPU");
    assert_refused(run(folder.path(), "true", &set, 60.0), "left no dump");
}

#[test]
fn no_shell_reads_the_command() {
    let builder = ExternalBuilder { command: "true;true".into(), layout: NodeLayout::default() };
    let result = builder.build(&InstanceSet::default(), Duration::from_secs(60));
    assert!(matches!(result, Err(RunError::Refused(_))), "{result:?}");
}

#[test]
fn the_deadline_stops_a_program_and_its_children() {
    let folder = tempfile::tempdir().unwrap();
    let started = Instant::now();
    let result =
        run(folder.path(), "(sleep 1; touch survived) & sleep 60", &InstanceSet::default(), 0.1);
    assert_refused(result, "stopped at its deadline");
    std::thread::sleep(Duration::from_millis(1500).saturating_sub(started.elapsed()));
    assert!(!folder.path().join("survived").exists());
}
