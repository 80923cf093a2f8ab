use std::path::Path;
use std::process::Command;

/// The exit status, and all that was printed.
fn tlascope(folder: &Path, arguments: &str) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tlascope"));
    let output = command.current_dir(folder).args(arguments.split(' ')).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn a_scene_builds_the_same_tree_after_passing_through_every_format() {
    let folder = tempfile::tempdir().unwrap();
    for arguments in [
        "build gen:extreme,n=300 --builder oracle -o first.tlas",
        "convert first.tlas -o a.CSV",
        "convert a.CSV -o a.json",
        "convert a.json -o a.tsv",
        "convert a.tsv -o a.bin",
        "build a.bin --builder oracle -o second.raw",
        "convert second.raw --layout header=4 -o second.tlas",
    ] {
        let (status, printed) = tlascope(folder.path(), arguments);
        assert_eq!(status, Some(0), "{arguments}: {printed}");
    }
    let read = |name| std::fs::read(folder.path().join(name)).unwrap();
    assert_eq!(read("first.tlas"), read("second.tlas"));
}

#[test]
fn a_refused_conversion_exits_with_2_and_changes_nothing() {
    let (folder, mesh) = (tempfile::tempdir().unwrap(), "v 0 0 0\nf 1 1 1\n");
    std::fs::write(folder.path().join("a.obj"), mesh).unwrap();
    for (arguments, cause) in [
        ("convert a.obj -o ./a.obj", "is the source"),
        ("convert a.obj -o a.gltf", "instances are written as"),
        ("convert a.obj -o a.tlas", "which `build` writes"),
        ("convert gone.csv -o a.obj", "gone.csv"),
    ] {
        let (status, printed) = tlascope(folder.path(), arguments);
        assert!(status == Some(2) && printed.contains(cause), "{arguments}: {printed}");
    }
    assert_eq!(std::fs::read_to_string(folder.path().join("a.obj")).unwrap(), mesh);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
