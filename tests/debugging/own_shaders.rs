//! What happens to a user's edits.

use std::time::Duration;

use tlascope::case::passes::StepVerdict;
use tlascope::case::{Builder, Fault, RunError, ShaderEdits};
use tlascope::oracle::{Kind, Pass};
use tlascope::run::{self, Progress, Runner, RunnerOptions};

use crate::{case, check, edit, edited, fused, runner, staged};

#[test]
fn a_wrong_element_is_named_and_tabled_while_later_passes_are_right_for_their_input() {
    let builder =
        edited("morton.wgsl", "values[i] = i;", "values[i] = select(i, 0u, i % 1000u == 7u);");
    let report = check(&mut runner(), &case("gen:uniform,n=1500", &builder));
    let first = report.findings.first_error().unwrap();
    assert_eq!(first.message, "morton: element 7 of values is 0, expected 7");
    assert!(
        report
            .findings
            .listed()
            .iter()
            .filter(|f| f.kind.is_defect())
            .all(|f| f.pass == Some(Pass::Morton))
    );

    let checks = report.passes.unwrap();
    assert_eq!(checks.steps.iter().filter(|step| step.verdict != StepVerdict::Right).count(), 1);
    let values =
        checks.first_wrong().unwrap().tables.iter().find(|table| table.name == "values").unwrap();
    assert_eq!((values.rows(), values.mismatches()), (1500, &[7, 1007][..]));
    assert_eq!((values.actual(1007), values.expected(1007)), (&[0][..], &[1007][..]));
    assert_eq!([0, 7, 1007].map(|after| values.next_mismatch(after)), [7, 1007, 7].map(Some));
}

#[test]
fn a_shader_that_writes_a_cycle_is_a_finding_and_the_refit_is_not_blamed() {
    let builder = edited("emit.wgsl", "children(covered, split(covered))", "vec2(0u, i + 1u)");
    let report = check(&mut runner(), &case("gen:uniform,n=100", &builder));
    assert!(
        report
            .findings
            .listed()
            .iter()
            .any(|f| (f.kind, f.pass) == (Kind::Cycle, Some(Pass::Emit)))
    );
    assert_eq!(report.passes.unwrap().steps.last().unwrap().verdict, StepVerdict::BadInput);
}

#[test]
fn a_refit_left_unprepared_is_the_fault_of_emit() {
    let builder = edited("emit.wgsl", "Box(vec3(UNVISITED), vec3(UNVISITED))", "Box()");
    let report = check(&mut runner(), &case("gen:uniform,n=100", &builder));
    assert_eq!(report.findings.first_error().unwrap().pass, Some(Pass::Emit));
}

#[test]
fn two_passes_may_agree_on_another_way_to_prepare() {
    let edits = edit("emit.wgsl", "Box(vec3(UNVISITED), vec3(UNVISITED))", "Box()");
    let builder = staged(ShaderEdits { fault: Some(Fault::CounterRefit), ..edits });
    assert!(check(&mut runner(), &case("gen:uniform,n=4", &builder)).passed());
}

#[test]
fn a_fused_build_is_checked_at_the_end_of_its_sort_and_at_its_nodes() {
    let mut runner = runner();
    let mut first_wrong = |file, old, new, count| {
        let builder = fused(file, old, new);
        let report = check(&mut runner, &case(&format!("gen:uniform,n={count}"), &builder));
        report.findings.first_error().map(|first| (first.kind, first.pass.unwrap()))
    };
    for count in [0, 1, 100, 5000, 70_000] {
        assert_eq!(first_wrong("box.wgsl", "//", "// ", count), None, "N = {count}");
    }
    for (count, codes) in [(100, Pass::Small), (5000, Pass::Morton)] {
        let (kind, pass) = first_wrong("morton_code.wgsl", "1023u", "511u", count).unwrap();
        assert_eq!((kind, pass), (Kind::PassMismatch, codes));
        let in_the_tree =
            first_wrong("node.wgsl", "count - 1u + position", "count + position", count);
        assert_eq!(in_the_tree, Some((Kind::PassMismatch, Pass::Tile)));
    }
}

#[test]
fn a_compile_error_has_the_users_file_and_line_and_the_runner_lives_on() {
    let mut runner = runner();
    let mut edits = edit("karras.wgsl", "fn ", "fn ");
    edits.files.get_mut("karras.wgsl").unwrap().insert_str(0, "\n\nconst = 1;\n");
    let error =
        run::check(&mut runner, &case("gen:uniform,n=9", &staged(edits)), &Progress::default())
            .unwrap_err();
    assert!(
        matches!(&error, RunError::Shader(message) if message.starts_with("karras.wgsl:3:")),
        "{error}"
    );
    assert!(check(&mut runner, &case("gen:uniform,n=9", &Builder::GPU_STAGED)).passed());
}

#[test]
fn a_missed_deadline_is_a_finding() {
    let mut runner =
        Runner::new(RunnerOptions { deadline: Some(Duration::from_nanos(1)), adapter: None });
    let report = check(&mut runner, &case("gen:uniform,n=9", &Default::default()));
    assert_eq!(report.findings.first_error().unwrap().kind, Kind::BuildFailed);
}
