//! Failures that show in some builds only.

use tlascope::case::{Builder, Fixture, Repeats, TreeChoice};
use tlascope::hunt::shrink;
use tlascope::oracle::{Kind, Pass};
use tlascope::run::Progress;

use crate::{case, check, edited, reopened, runner};

/// Skips the refit where the word after the parent links is all ones, as one kind of poison makes it.
fn flaky() -> Builder {
    let old = "var node = parents[leaf_node(i)];";
    let new = "if parents[2u * params.count - 1u] == NO_NODE { return; }";
    edited("refit.wgsl", old, &[new, old].concat())
}

#[test]
fn the_shipped_pipelines_never_fail() {
    let mut runner = runner();
    for builder in [Builder::GPU, Builder::GPU_STAGED, Builder::LEGACY] {
        let mut case = case("gen:duplicates,n=2500", &builder);
        case.criteria.repeat = Some(11);
        let report = check(&mut runner, &case);
        assert_eq!(report.repeats, Some(Repeats { builds: 11, failures: 0, first_failure: None }));
        assert!(report.passed());
    }
}

#[test]
fn a_rare_failure_is_counted_and_its_first_tree_is_kept() {
    let (mut runner, mut case) = (runner(), case("gen:uniform,n=300", &flaky()));
    assert!(check(&mut runner, &case).passed());

    case.criteria.repeat = Some(21);
    let report = check(&mut runner, &case);
    assert_eq!(report.repeats, Some(Repeats { builds: 21, failures: 4, first_failure: Some(4) }));
    let first = report.findings.first_error().unwrap();
    assert_eq!((first.kind, first.pass), (Kind::Race, Some(Pass::Refit)));
    assert!(!report.tree.bounds(first.node.unwrap()).is_valid());
    assert_eq!(
        Fixture::of(&report).run.tree.clone().unwrap().into_tlas().to_bytes(),
        report.built().into_tlas().to_bytes()
    );
}

#[test]
fn shrinking_finds_a_rare_failure_and_retries_each_candidate() {
    let mut runner = runner();
    let best = shrink(&mut runner, &case("gen:uniform,n=20", &flaky()), &Progress::default());
    let best = best.unwrap();
    assert_eq!(best.case.instances.len(), 2);
    let replayed = reopened(&mut runner, &best, TreeChoice::Replay);
    assert_eq!(check(&mut runner, &replayed).findings.first_error().unwrap().kind, Kind::Race);
}
