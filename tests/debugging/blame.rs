//! What a wrong build is told: a pass that its builder has, and a cause in plain words.

use tlascope::case::{Builder, Report};
use tlascope::hunt::shrink;
use tlascope::oracle::{Finding, Kind, Pass};
use tlascope::run::Progress;

use crate::{case, check, edited, fused, runner};

const CELL: &str = "min((2u * LAST_CELL * offset + span) / max(2u * span, 1u), LAST_CELL)";

fn report(source: &str, builder: &Builder) -> Report {
    check(&mut runner(), &case(source, builder))
}

/// The first error, after checking that every defect names its pass.
#[track_caller]
fn blamed_on(pass: Pass, report: &Report) -> Finding {
    let mut defects = report.findings.listed().iter().filter(|finding| finding.kind.is_defect());
    assert!(defects.all(|defect| defect.pass == Some(pass)), "{:#?}", report.findings.listed());
    report.findings.first_error().unwrap().clone()
}

#[test]
fn a_fused_fault_is_blamed_on_the_pass_that_was_edited() {
    let far_part = "bounds = join(bounds, KeyBox(far.min, far.max));";
    let zeroed = "var seen = KeyBox(vec3(SIGN), vec3(SIGN));";
    for (pass, source, builder) in [
        (Pass::Crossing, "gen:uniform,n=300", fused("fused_crossing.wgsl", far_part, "")),
        (
            Pass::Bounds,
            "gen:identical,n=5k",
            fused("fused_bounds.wgsl", "var seen = EMPTY;", zeroed),
        ),
        (Pass::Small, "gen:uniform,n=100", fused("morton_code.wgsl", "<< 2u", "<< 3u")),
        (Pass::Morton, "gen:uniform,n=20k", fused("morton_code.wgsl", "<< 2u", "<< 3u")),
    ] {
        let report = report(source, &builder);
        let first = blamed_on(pass, &report);
        assert!(first.message.starts_with(&format!("{pass}: ")), "{}", first.message);
        let step = report.passes.as_ref().unwrap().first_wrong().unwrap();
        assert!(step.tables.iter().any(|table| !table.mismatches().is_empty()), "{pass}");
    }
}

#[test]
fn a_race_in_the_fused_builder_is_blamed_on_a_pass_that_it_has() {
    // Past its last crossing node, that scratch buffer holds only what the poison left.
    let old = "bounds = join(bounds, KeyBox(far.min, far.max));";
    let flaky = format!("if crossing_places[params.count - 2u] != 0xFFFFFFFFu {{ {old} }}");
    let mut case = case("gen:uniform,n=700", &fused("fused_crossing.wgsl", old, &flaky));
    case.criteria.repeat = Some(11);
    assert_eq!(blamed_on(Pass::Crossing, &check(&mut runner(), &case)).kind, Kind::Race);
}

#[test]
fn memory_that_was_never_written_is_called_that() {
    let last_tile = "min(params.count - tile * TILE, TILE)";
    let empty_tile = "select(TILE, params.count % TILE, tile == params.workgroups - 1u)";
    let not_at_one = "if params.count > 1u { parents[0] = NO_NODE; }";
    for (pass, source, builder) in [
        (Pass::Scatter, "gen:uniform,n=2048", edited("move_tile.wgsl", last_tile, empty_tile)),
        (Pass::Emit, "gen:uniform,n=1", edited("emit.wgsl", "parents[0] = NO_NODE;", not_at_one)),
    ] {
        let report = report(source, &builder);
        let first = report.findings.first_error().unwrap();
        assert_eq!(first.pass, Some(pass));
        assert!(first.message.contains(" was never written, expected "), "{}", first.message);
    }
}

#[test]
fn wrong_codes_are_counted_and_measured_in_cells_with_the_worst_row() {
    let clamped =
        edited("morton_code.wgsl", CELL, "min(1024u * offset / max(span, 1u), LAST_CELL)");
    let first = blamed_on(Pass::Morton, &report("gen:uniform,n=500", &clamped));
    assert!(
        first.message.contains(" of 500 codes are off, by one cell at most"),
        "{}",
        first.message
    );

    // Only a point on the scene's far side wraps round.
    let wrapped = edited("morton_code.wgsl", CELL, "(1024u * offset / max(span, 1u)) & LAST_CELL");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("points.csv");
    std::fs::write(&path, "7.013,7,7,7.013,7,7\nnan,0,0,0,0,0\n0,0,0,0,0,0\n10,10,10,10,10,10\n")
        .unwrap();
    let report = report(path.to_str().unwrap(), &wrapped);
    let first = report.findings.first_defect().unwrap();
    assert!(
        first.message.ends_with("the worst is row 3, whose x cell is 0 for 1023"),
        "{}",
        first.message
    );
    assert_eq!(first.row.map(|row| row.0), Some(3));
}

#[test]
fn an_endless_loop_is_named_with_its_pass_and_line_and_shrinks() {
    let start = "var node = parents[leaf_node(i)];";
    let endless =
        edited("refit.wgsl", start, &format!("while atomicLoad(&nodes[0]) == 0u {{ }} {start}"));
    let text = &endless.edits().unwrap().files["refit.wgsl"];
    let line = 1 + text.lines().position(|line| line.contains("while atomicLoad")).unwrap();
    let best =
        shrink(&mut runner(), &case("gen:uniform,n=40", &endless), &Progress::default()).unwrap();
    let first = blamed_on(Pass::Refit, &best);
    assert_eq!((first.kind, best.case.instances.len()), (Kind::BuildFailed, 1));
    assert!(first.message.contains(&format!("refit.wgsl:{line}")), "{}", first.message);
}
