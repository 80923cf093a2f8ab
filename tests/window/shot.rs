//! The window with no display: `tlascope shot`, and the timed window of `bench`.

use std::process::{Command, Output};

fn shot(arguments: &[&str]) -> (Output, Option<image::RgbImage>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shot.png");
    let mut command = Command::new(env!("CARGO_BIN_EXE_tlascope"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").arg("shot").args(arguments);
    let output = command.arg("-o").arg(&path).output().unwrap();
    (output, image::open(path).ok().map(image::DynamicImage::into_rgb8))
}

#[test]
fn the_picture_has_the_size_the_theme_and_the_tree_that_were_asked_for() {
    let options =
        ["gen:uniform,n=1", "--size", "1100x650", "--view", "a", "--light", "--do", "panes"];
    let (output, picture) = shot(&options);
    assert!(output.status.success(), "{output:?}");
    let picture = picture.unwrap();
    assert_eq!(picture.dimensions(), (1100, 650));
    assert!(picture[(1090, 60)].0.iter().all(|&channel| channel > 240), "the background is light");
    let [red, green, _] = picture[(530, 340)].0;
    assert!(green.saturating_sub(red) > 20, "the box is in the middle");
}

#[test]
fn bad_input_is_refused_and_writes_nothing() {
    for (arguments, cause) in [
        (&["missing.csv"][..], "missing.csv"),
        (&["gen:grid,n=4", "--select", "99"], "no node 99"),
        (&["gen:grid,n=4", "--step", "2"], "no ray is inspected"),
        (&["gen:grid,n=4", "--finding", "9"], "--finding 9"),
        (&["--do", "dance"], "the commands are"),
        (&["--size", "8000x8000", "--scale", "2"], "8192"),
    ] {
        let (output, picture) = shot(arguments);
        assert_eq!(output.status.code(), Some(2), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
        assert!(picture.is_none());
    }
}
