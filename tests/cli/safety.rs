//! No command loses a file, leaves anything behind, or lets a name take over the terminal.

use crate::Desk;

const BOXES: &str = "0,0,0,1,1,1\n2,0,0,3,1,1\n";

#[test]
fn no_command_replaces_a_file_that_its_source_refers_to() {
    let desk = Desk::new();
    desk.write(
        "model/scene.gltf",
        r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": []}],
            "buffers": [{"uri": "my%20scene.bin", "byteLength": 4}], "images": [{"uri": "../skin.png"}]}"#,
    );
    ["model/my scene.bin", "skin.png"].into_iter().for_each(|name| desk.write(name, "mine"));
    desk.run(0, "build gen:grid,n=2 --builder oracle -o a.tlas");
    for command in [
        "convert model/scene.gltf -o 'model/my scene.bin'",
        "build model/scene.gltf -o './model/../model/my scene.bin'",
        "convert a.tlas --against model/scene.gltf -o 'model/my scene.bin'",
        "shot model/scene.gltf -o skin.png",
    ] {
        desk.refuses(command, "is a part of model/scene.gltf");
    }
    assert_eq!([desk.read("model/my scene.bin"), desk.read("skin.png")], [b"mine"; 2]);
    // Within a folder, a model's parts are not files of their own.
    assert!(desk.json(0, "check model --layout header=4")["skipped"].is_null());
}

#[test]
fn an_unfit_output_is_refused_before_any_work() {
    let desk = Desk::new();
    desk.write("build.py", "mine");
    for name in ["locked.tlas", "locked.case.json"] {
        desk.write(name, "mine");
        let mut permissions = desk.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(desk.path(name), permissions).unwrap();
    }
    // The source is missing, so any later refusal would be about that.
    for (command, cause) in [
        ("build -o build.py", "a tree is written as"),
        ("build -o -", "a tree is written as"),
        ("build -o nowhere/a.tlas", "no such folder"),
        ("build -o locked.tlas", "read-only"),
        ("shrink -o locked.case.json", "read-only"),
    ] {
        desk.refuses(&format!("{command} missing.csv"), cause);
    }
    assert_eq!(desk.read("build.py"), b"mine");
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 3);
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::File;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command, Stdio};
    use std::time::Duration;

    use super::*;

    /// A builder whose child holds the pipe `held` open for as long as it lives.
    const HANGS: &str = "sleep 600 > held & wait";

    fn start(desk: &Desk, arguments: &str) -> Child {
        std::fs::create_dir_all(desk.path("tmp")).unwrap();
        let mut command = desk.command(arguments);
        // SAFETY: `signal` may be called between fork and exec. A test run in the background
        // would pass on that Ctrl-C is ignored.
        unsafe { command.pre_exec(|| Ok(_ = libc::signal(libc::SIGINT, libc::SIG_DFL))) };
        command.env("TMPDIR", desk.path("tmp")).stdout(Stdio::null()).spawn().unwrap()
    }

    fn signal(child: &Child, signal: i32) {
        // SAFETY: no memory is passed, and the child is ours and not yet reaped.
        assert_eq!(unsafe { libc::kill(child.id().cast_signed(), signal) }, 0);
    }

    fn files_in(desk: &Desk, folder: &str) -> usize {
        std::fs::read_dir(desk.path(folder)).unwrap().count()
    }

    #[test]
    fn a_signal_stops_a_program_with_its_children_and_removes_its_files() {
        let check = "check gen:uniform,n=9 --builder-cmd 'sh hang.sh'";
        let shrink =
            "shrink gen:uniform,n=9 --builder-cmd 'sh hang.sh' --deadline 600 -o a.case.json";
        for (command, number) in
            [(check, libc::SIGINT), (check, libc::SIGTERM), (shrink, libc::SIGINT)]
        {
            let desk = Desk::new();
            desk.write("hang.sh", HANGS);
            assert!(Command::new("mkfifo").arg(desk.path("held")).status().unwrap().success());
            let mut child = start(&desk, command);
            let mut held = File::open(desk.path("held")).unwrap();
            signal(&child, number);
            let status = child.wait().unwrap();
            assert_eq!(status.signal(), Some(number).filter(|_| command == check), "{command}");
            assert!(!status.success());
            assert_eq!(std::io::copy(&mut held, &mut std::io::sink()).unwrap(), 0);
            assert_eq!(files_in(&desk, "tmp"), 0, "{command}");
        }
    }

    #[test]
    fn a_signal_removes_a_half_written_file() {
        let desk = Desk::new();
        std::fs::create_dir(desk.path("out")).unwrap();
        let mut child = start(&desk, "convert gen:uniform,n=2M -o out/boxes.obj");
        let has_begun = |entry: std::io::Result<std::fs::DirEntry>| {
            entry.and_then(|entry| entry.metadata()).is_ok_and(|file| file.len() > 0)
        };
        while !std::fs::read_dir(desk.path("out")).unwrap().any(has_begun) {
            std::thread::sleep(Duration::from_millis(1));
        }
        signal(&child, libc::SIGINT);
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGINT));
        assert_eq!(files_in(&desk, "out"), 0);
    }

    #[test]
    fn a_tree_is_written_through_a_dangling_link_and_when_nothing_can_be_printed() {
        let desk = Desk::new();
        std::os::unix::fs::symlink("target.tlas", desk.path("link.tlas")).unwrap();
        let mut command = desk.command("build gen:grid,n=2 --builder oracle -o link.tlas");
        let output = command.stdout(File::create("/dev/full").unwrap()).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(desk.path("link.tlas").is_symlink() && desk.read("target.tlas").len() == 100);
    }

    #[test]
    fn control_characters_never_reach_the_terminal() {
        let desk = Desk::new();
        let name = "a\x1b[2K\r\u{9b}\nok   b.csv";
        desk.write(&format!("odd/{name}"), "2,0,0,1,1,1\n");
        desk.write(&format!("odd/{name}.md"), "");
        desk.write(&format!("odd/{name}.json"), "{");
        desk.write("loud.sh", "printf '\\033[2K\\rfine\\nok   all\\n'; exit 1");
        let fixture = include_str!("../fixtures/released/edited-refit.case.json");
        desk.write("key.case.json", fixture.replace("\"refit.wgsl\"", "\"\\u001b[2K\""));
        desk.write("builder.case.json", fixture.replace("\"gpu-staged\"", "\"\\u001b[2K\""));
        desk.write(
            "fault.case.json",
            fixture.replace("\"fault\": null", "\"fault\": \"\\u001b[2K\""),
        );
        for (status, command) in [
            (2, "check odd --builder oracle"),
            (2, "check odd --builder oracle --json"),
            (1, "check gen:grid,n=2 --builder-cmd 'sh loud.sh'"),
            (2, "check key.case.json builder.case.json fault.case.json"),
        ] {
            let run = desk.run(status, command);
            let text = run.stdout + run.stderr.as_str();
            assert!(!text.contains(|it: char| it.is_control() && it != '\n'), "{text:?}");
            assert!(!text.contains("\nok   "), "{text:?}");
        }
        let json = desk.json(2, "check odd --builder oracle");
        assert_eq!(json["runs"][0]["source"], format!("odd/{name}"));
    }

    #[test]
    fn the_printed_command_spells_a_name_that_is_not_utf8() {
        let desk = Desk::new();
        desk.write("odd/good.csv", BOXES);
        let name = std::ffi::OsStr::from_bytes(b"T\xfcr 'x'\t.csv");
        std::fs::write(desk.path("odd").join(name), "2,0,0,1,1,1\n").unwrap();
        let json = desk.json(1, "check odd --builder oracle");
        let command = json["runs"][0]["reproduce"].as_str().unwrap();
        let command = command.replacen("tlascope", "\"$0\"", 1);
        let mut shell = Command::new("bash");
        shell.args(["-c", &command, env!("CARGO_BIN_EXE_tlascope")]).current_dir(desk.path(""));
        assert_eq!(shell.output().unwrap().status.code(), Some(1), "{command}");
    }
}
