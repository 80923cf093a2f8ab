//! Public scenes, against the counts and bounds that an independent reader found.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use glam::DVec3;
use tlascope::case::{Sample, Source};
use tlascope::tlas::Row;

use crate::files::instances_in;

#[derive(serde::Deserialize)]
struct Expected {
    instances: usize,
    min: DVec3,
    max: DVec3,
}

#[test]
fn every_public_scene_gives_its_count_and_bounds() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/scenes");
    let list = match std::fs::read(folder.join("expected.json")) {
        Ok(list) => list,
        Err(error) => {
            let notice = format!("no public scene was read from {}: {error}", folder.display());
            let is_there = folder.symlink_metadata().is_ok();
            assert!(!(is_there && std::env::var_os("CI").is_some()), "{notice}");
            // The test harness captures `eprintln!`, but not this.
            return writeln!(std::io::stderr(), "SKIPPED: {notice}").unwrap();
        }
    };
    let list: BTreeMap<String, Expected> = serde_json::from_slice(&list).unwrap();
    assert!(!list.is_empty());
    for (name, expected) in list {
        let set = instances_in(&Source::File(folder.join(&name))).unwrap();
        assert_eq!([set.len(), set.live_rows().len()], [expected.instances; 2], "{name}");
        let share = if name.contains("GpuInstancesMetadata") { 1e-3 } else { 1e-5 };
        let tolerance = share * expected.min.distance(expected.max);
        let bounds = set.bounds();
        assert!(bounds.min.as_dvec3().abs_diff_eq(expected.min, tolerance), "{name}: {bounds:?}");
        assert!(bounds.max.as_dvec3().abs_diff_eq(expected.max, tolerance), "{name}: {bounds:?}");
    }
}

#[test]
fn the_samples_are_valid_and_named() {
    for (sample, first_name) in Sample::ALL.into_iter().zip(["floor", "water"]) {
        let source: Source = Source::Sample(sample).to_string().parse().unwrap();
        let set = instances_in(&source).unwrap();
        assert_eq!(set.live_rows().len(), set.len());
        assert_eq!(set.name(Row(0)), Some(first_name));
    }
}
