//! The fixture format, and the fixtures that are kept in `tests/fixtures`.

use std::path::Path;
use std::sync::Arc;

use tlascope::case::{Builder, CaseOptions, Fixture, Settings, ShaderEdits, Source, TreeChoice};
use tlascope::formats::is_fixture_name;
use tlascope::oracle::{Finding, Kind, Pass};
use tlascope::run::{Runner, RunnerOptions};
use tlascope::scene::InstanceSet;
use tlascope::tlas::Aabb;

use crate::{case, check, edit, reopened, runner, staged};

#[test]
fn every_kept_fixture_passes_on_the_built_in_shaders() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let paths = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let paths: Vec<_> = paths.filter(|path| is_fixture_name(path)).collect();
    assert!(!paths.is_empty());

    let mut runner = runner();
    for path in paths {
        for builder in Builder::BUILT_IN {
            let options =
                CaseOptions { settings: Settings::of(builder.clone()), ..CaseOptions::default() };
            let case =
                runner.open(&Source::File(path.clone()), TreeChoice::Replay, &options).unwrap();
            let report = check(&mut runner, &case);
            assert_eq!(report.findings.first_defect(), None, "{} with {builder}", path.display());
        }
    }
}

#[test]
fn a_fixture_keeps_every_bit_and_shows_its_failure_with_no_device() {
    let odd = [0x8000_0000, 0x7FC0_1234, 0xFF80_0001, 0x0000_0001, 0x7F80_0000, 0x7F7F_FFFF_u32];
    let edits = edit("refit.wgsl", "MAX_CLIMB = 64u", "MAX_CLIMB = 1u");
    let mut case =
        case("gen:uniform,n=9", &staged(ShaderEdits { unbounded_loops: true, ..edits.clone() }));
    let boxes = [case.instances.boxes(), &[bytemuck::cast::<_, Aabb>(odd)]].concat();
    case.instances = Arc::new(InstanceSet::new(boxes).with_ids((10..20).rev().collect()).unwrap());
    let report = check(&mut runner(), &case);

    let mut without_device =
        Runner::new(RunnerOptions { adapter: Some("none such".into()), deadline: None });
    let saved = reopened(&mut without_device, &report, TreeChoice::Stored);
    let bits = |set: &InstanceSet| bytemuck::cast_slice::<_, u32>(&set.table()).to_vec();
    assert_eq!(bits(&saved.instances), bits(&case.instances));
    // No file can lift the loop budget.
    assert_eq!(saved.author(), Some(&staged(ShaderEdits { was_saved_unbounded: true, ..edits })));
    let stored = check(&mut without_device, &saved);
    assert_eq!(stored.adapter, report.adapter);
    assert_eq!(stored.findings.listed(), report.findings.listed());
    assert_eq!(stored.built().into_tlas().to_bytes(), report.built().into_tlas().to_bytes());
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
        (r#"{"version": 3, "instances": 5}"#.to_owned(), "version 3"),
        ("[]".to_owned(), "not a fixture"),
        (with(r#""instances": ["0 0 0 1 1"]"#), "not six numbers"),
        (with(r#""instances": ["0 0 0 1 1 1"], "ids": []"#), "0 ids for 1 instances"),
        (with(r#""instances": [], "tree": "AA==""#), "tree is damaged"),
    ] {
        let error = format!("{:#}", Fixture::parse(&json).unwrap_err());
        assert!(error.contains(cause), "{json}: {error}");
    }
}

#[test]
fn the_fixtures_of_the_first_release_open_whole_and_replay_to_their_faults() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/released");
    let mut runner = runner();
    for (name, pass) in [
        ("specimen", Pass::Emit),
        ("edited-refit", Pass::Refit),
        ("edited-scatter", Pass::Scatter),
        ("edited-fused", Pass::Crossing),
    ] {
        let path = folder.join(format!("{name}.case.json"));
        let saved = Fixture::parse(&std::fs::read_to_string(&path).unwrap()).unwrap().run;
        let [stored, replayed] = [TreeChoice::Stored, TreeChoice::Replay].map(|choice| {
            let case = runner.open(&Source::File(path.clone()), choice, &CaseOptions::default());
            check(&mut runner, &case.unwrap())
        });
        assert_eq!(stored.findings.listed().len(), saved.findings.len(), "{name}");
        for (now, then) in stored.findings.listed().iter().zip(&saved.findings) {
            // The tree is judged again, and a message may have gained a detail.
            assert!(now.message.starts_with(&then.message), "{name}: {}", now.message);
            assert_eq!(Finding { message: then.message.clone(), ..now.clone() }, *then, "{name}");
        }
        assert_eq!(
            stored.built().into_tlas().to_bytes(),
            saved.tree.clone().unwrap().into_tlas().to_bytes()
        );
        let first = replayed.findings.first_error().unwrap();
        assert_eq!((first.kind, first.pass), (Kind::PassMismatch, Some(pass)), "{name}");
    }
}

#[test]
fn a_stored_tree_is_judged_whatever_its_fixture_claims() {
    let broken = staged(edit("refit.wgsl", "MAX_CLIMB = 64u", "MAX_CLIMB = 1u"));
    let mut runner = runner();
    let report = check(&mut runner, &case("gen:uniform,n=9", &broken));
    let mut saved = reopened(&mut runner, &report, TreeChoice::Stored);
    let tlascope::case::Origin::Saved(run) = &mut saved.origin else { panic!("it was built") };
    Arc::make_mut(run).findings.clear();
    assert!(check(&mut runner, &saved).is_broken());
}
