//! Loading bytes as a user would: from a file with a name.

use tlascope::case::{Contents, Input, RunError, Source, SourceOptions};
use tlascope::scene::InstanceSet;
use tlascope::tlas::Aabb;

pub fn load_with(
    name: &str,
    bytes: impl AsRef<[u8]>,
    options: &SourceOptions,
) -> Result<Contents, RunError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    contents(Source::File(folder.path().join(name)), options)
}

fn contents(source: Source, options: &SourceOptions) -> Result<Contents, RunError> {
    Input::new(source, options.clone()).contents().cloned()
}

pub fn instances_of(contents: Contents) -> InstanceSet {
    std::sync::Arc::unwrap_or_clone(contents.instances)
}

pub fn instances_in(source: &Source) -> Result<InstanceSet, RunError> {
    contents(source.clone(), &SourceOptions::default()).map(instances_of)
}

pub fn load(name: &str, bytes: impl AsRef<[u8]>) -> Result<InstanceSet, RunError> {
    load_with(name, bytes, &SourceOptions::default()).map(instances_of)
}

pub fn coordinates(set: &InstanceSet) -> &[[f32; 6]] {
    bytemuck::cast_slice::<Aabb, _>(set.boxes())
}

pub fn names(set: &InstanceSet) -> Vec<&str> {
    set.rows().map(|row| set.name(row).unwrap_or("")).collect()
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: Result<T, impl std::fmt::Display>, cause: &str) {
    let message = result.map_err(|error| format!("{error:#}")).expect_err(cause);
    assert!(message.contains(cause), "{message:?} should say {cause:?}");
}

#[test]
fn a_refusal_names_the_file_and_the_cause() {
    let load_path = |path: &str| contents(Source::File(path.into()), &SourceOptions::default());
    assert_refused(load_path("nowhere/scene.glb"), "nowhere/scene.glb: ");
    assert_refused(load_path("uniform"), "no such file; a source is a generator such as gen:");
    assert_refused(load("scene.fbx", "x"), "scene.fbx: a source is");
    assert_refused("sample:teapot".parse::<Source>(), "the samples are classroom");
    for name in ["a.csv", "a.json", "a.obj", "a.gltf"] {
        assert_refused(load(name, ""), "the file is empty");
    }
}

#[test]
fn a_file_past_a_limit_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    for (name, gibibytes, cause) in [
        ("a.csv", 5, "past the limit of 4 GiB"),
        ("a.tlas", 3, "nodes are past the limit of 67108864"),
        ("a.bin", 3, "instances are past the limit of 33554432"),
    ] {
        let path = folder.path().join(name);
        std::fs::File::create(&path).unwrap().set_len(gibibytes << 30).unwrap();
        assert_refused(contents(Source::File(path), &SourceOptions::default()), cause);
    }
}
