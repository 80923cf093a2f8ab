//! The fixture format, and the fixtures that are kept in `tests/fixtures`.

use std::path::Path;
use std::sync::Arc;

use tlascope::case::source::Source;
use tlascope::case::{Builder, Case, CaseOptions, Fixture, Recipe, Settings};
use tlascope::scene::InstanceSet;
use tlascope::tlas::Aabb;

use crate::{case, check, edited, runner};

#[test]
fn every_kept_fixture_passes_on_the_built_in_shaders() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let paths = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let paths: Vec<_> = paths.filter(|path| Fixture::is_named(path)).collect();
    assert!(!paths.is_empty());

    let mut runner = runner();
    for path in paths {
        for builder in Builder::ALL {
            let settings =
                Settings { builder: Some(builder), built_in_shaders: true, ..Settings::default() };
            let options = CaseOptions { settings, ..CaseOptions::default() };
            let report =
                check(&mut runner, &Case::open(&Source::File(path.clone()), &options).unwrap());
            assert_eq!(report.findings.first_defect(), None, "{} with {builder}", path.display());
        }
    }
}

#[test]
fn a_fixture_keeps_every_bit_and_shows_its_failure_with_no_device() {
    let odd = [0x8000_0000, 0x7FC0_1234, 0xFF80_0001, 0x0000_0001, 0x7F80_0000, 0x7F7F_FFFF_u32];
    let recipe = Recipe {
        unbounded_loops: true,
        ..edited("refit.wgsl", "MAX_CLIMB = 64u", "MAX_CLIMB = 1u")
    };
    let mut case = case("gen:uniform,n=9", &recipe);
    let boxes = [case.instances.boxes(), &[bytemuck::cast::<_, Aabb>(odd)]].concat();
    case.instances = Arc::new(InstanceSet::new(boxes).with_ids((10..20).rev().collect()).unwrap());
    let report = check(&mut runner(), &case);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Odd.CASE.JSON");
    Fixture::of(&report).save(&path).unwrap();
    let fixture = Fixture::parse(&std::fs::read_to_string(path).unwrap()).unwrap();

    let bits = |set: &InstanceSet| bytemuck::cast_slice::<_, u32>(&set.table()).to_vec();
    assert_eq!(bits(&fixture.instances), bits(&case.instances));
    assert_eq!((&fixture.recipe, &fixture.adapter), (&recipe, &report.adapter));
    let stored = fixture.stored_report();
    assert_eq!(stored.findings.listed(), report.findings.listed());
    assert_eq!(stored.tree.tlas().to_bytes(), report.tree.tlas().to_bytes());
}

#[test]
fn a_damaged_or_newer_fixture_is_refused_with_the_cause() {
    let with = |fields: &str| {
        let start =
            r#"{"version": 1, "source": "", "builder": "oracle", "criteria": {}, "findings": []"#;
        format!("{start}, {fields}}}")
    };
    assert!(Fixture::parse(&with(r#""instances": ["0 0 0 1 1 1"]"#)).is_ok());
    for (json, cause) in [
        (r#"{"version": 2, "instances": 5}"#.to_owned(), "version 2"),
        ("[]".to_owned(), "not a fixture"),
        (with(r#""instances": ["0 0 0 1 1"]"#), "not six numbers"),
        (with(r#""instances": ["0 0 0 1 1 1"], "ids": []"#), "0 ids for 1 instances"),
        (with(r#""instances": [], "tree": "AA==""#), "tree is damaged"),
    ] {
        let error = format!("{:#}", Fixture::parse(&json).unwrap_err());
        assert!(error.contains(cause), "{json}: {error}");
    }
}
