//! Each specimen is found by the sweep, blamed on its pass, shrunk, and reproduced from its fixture.

use tlascope::case::{Builder, Criteria, Fault, ShaderEdits, TreeChoice, edge_counts};
use tlascope::hunt::shrink;
use tlascope::hunt::sweep::{Cell, Outcome, Subject, Sweep};
use tlascope::oracle::{Kind, Pass};
use tlascope::run::{Progress, Runner, Status};

use crate::{case, check, edit, reopened, runner, staged};

fn planted(fault: Fault) -> Builder {
    staged(ShaderEdits { fault: Some(fault), ..ShaderEdits::NONE })
}

/// The failing cells of a sweep over a few of its columns.
fn sweep(runner: &mut Runner, builder: &Builder, counts: Vec<u32>) -> Vec<Cell> {
    let (sweep, mut cells) =
        (Sweep { counts, ..Sweep::new(builder.clone(), Criteria::default()) }, Vec::new());
    sweep.run(runner, &Progress::default(), &mut |cell| cells.push(cell)).unwrap();
    assert_eq!(cells.len(), sweep.counts.len() * sweep.subjects.len());
    cells.into_iter().filter(|cell| cell.outcome != Outcome::Passed(Vec::new())).collect()
}

/// Returns the size of the fixture.
fn find_shrink_and_reproduce(fault: Fault, pass: Pass) -> usize {
    let (mut runner, builder) = (runner(), planted(fault));
    let failures = sweep(&mut runner, &builder, vec![3, 65, 2049]);
    assert!(!failures.is_empty(), "{fault} went unnoticed");
    for Cell { subject, count, outcome } in &failures {
        assert_eq!(
            outcome.failure().unwrap().pass,
            Some(pass),
            "{subject} at {count}: {outcome:?}"
        );
    }

    let largest =
        failures.iter().rev().find(|cell| matches!(cell.subject, Subject::Scene(_))).unwrap();
    let failing = case(&format!("gen:{},n={}", largest.subject, largest.count), &builder);
    let smallest = shrink(&mut runner, &failing, &Progress::default()).unwrap();

    let replayed = reopened(&mut runner, &smallest, TreeChoice::Replay);
    let report = check(&mut runner, &replayed);
    let first = report.findings.first_error().expect("the fixture reproduces");
    assert_eq!((first.kind, first.pass), (Kind::PassMismatch, Some(pass)));
    replayed.instances.len()
}

#[test]
fn midpoint_split() {
    assert!(find_shrink_and_reproduce(Fault::MidpointSplit, Pass::Emit) <= 8);
}

#[test]
fn zero_seeded_bounds() {
    assert_eq!(find_shrink_and_reproduce(Fault::ZeroSeededBounds, Pass::Extract), 1);
}

#[test]
fn stale_refit_state() {
    assert!(find_shrink_and_reproduce(Fault::StaleRefitState, Pass::Refit) <= 8);
}

#[test]
fn unstable_rank() {
    // Within one team of 16 threads, the four rounds' reversals can cancel out.
    assert!(find_shrink_and_reproduce(Fault::UnstableRank, Pass::Scatter) <= 17);
}

#[test]
fn tile_edge() {
    assert_eq!(find_shrink_and_reproduce(Fault::TileEdge, Pass::Histogram), 2048);
}

#[test]
fn assumed_wave32_fails_at_any_other_width() {
    let mut runner = runner();
    let [narrowest, widest] = runner.adapter().unwrap().subgroup_widths();
    if (narrowest, widest) == (32, 32) {
        assert_eq!(sweep(&mut runner, &planted(Fault::AssumedWave32), vec![2049]), []);
    } else if !(narrowest..=widest).contains(&32) {
        find_shrink_and_reproduce(Fault::AssumedWave32, Pass::Scan);
    }

    // A driver with a range of widths chooses for itself, but every device can run one lane wide.
    let single_lanes = edit("subgroup.wgsl", "invocation.subgroups", "0u");
    let faulty = ShaderEdits { fault: Some(Fault::AssumedWave32), ..single_lanes.clone() };
    let [sound, faulty] = [single_lanes, faulty].map(staged).map(|builder| {
        let report = check(&mut runner, &case("gen:uniform,n=2049", &builder));
        report.findings.first_error().map(|first| first.pass)
    });
    assert_eq!((sound, faulty), (None, Some(Some(Pass::Scan))));
}

#[test]
fn counter_refit_is_right_when_nothing_races() {
    let report = check(&mut runner(), &case("gen:uniform,n=4", &planted(Fault::CounterRefit)));
    assert!(report.passed(), "{:?}", report.findings);
}

/// A CPU keeps its stores in order, so this writes out an order that relaxed atomics allow: the
/// first thread at a node flips the counter, and the box that it stored before is seen only later.
#[test]
fn counter_refit_is_caught_when_a_box_is_seen_after_its_counter() {
    let mut text = include_str!("../../assets/faults/counter-refit.wgsl").to_owned();
    for (old, new) in [
        ("var joined: BoxWords;", "store(held, joined); held = node;"),
        ("atomicStore(&nodes[node_word(node, field)], joined[field]);", ""),
        ("var node = NO_NODE;", "var node = NO_NODE; var held = NO_NODE; var joined: BoxWords;"),
        ("return;", "break;"),
        ("^ ARRIVED;\n    }", "^ ARRIVED; } workgroupBarrier(); store(held, joined);"),
    ] {
        assert_eq!(text.matches(old).count(), 1, "{old}");
        text = text.replace(old, new);
    }
    text += "fn store(node: u32, words: BoxWords) {
        for (var field = 0u; field < 6u && node != NO_NODE; field++) {
            atomicStore(&nodes[node_word(node, field)], words[field]);
        }
    }";
    // The control stores each box before it flips the next counter.
    let in_order = text.replace("let link =", "store(held, joined); let link =");
    let [in_order, late] = [in_order, text].map(|text| {
        let files = [("refit.wgsl".to_owned(), text)].into();
        let builder = staged(ShaderEdits { files, ..ShaderEdits::NONE });
        let report = check(&mut runner(), &case("gen:uniform,n=32", &builder));
        report.findings.first_error().map(|first| first.pass)
    });
    assert_eq!((in_order, late), (None, Some(Some(Pass::Refit))));
}

#[test]
fn the_healthy_sweep_raises_no_alarm() {
    let mut runner = runner();
    for builder in [Builder::GPU, Builder::GPU_STAGED] {
        let counts = edge_counts(9).into_iter().chain([2049, 4097]).collect();
        assert_eq!(sweep(&mut runner, &builder, counts), []);
    }
}

#[test]
fn a_cancelled_shrink_gives_the_best_case_so_far() {
    let progress = Progress::default();
    let failing = case("gen:uniform,n=60k", &planted(Fault::TileEdge));
    let best = std::thread::scope(|scope| {
        let search = scope.spawn(|| shrink(&mut runner(), &failing, &progress));
        let has_gained = |status: Status| status.label.starts_with("shrinking") && status.done > 2;
        while !(search.is_finished() || has_gained(progress.status())) {
            std::thread::yield_now();
        }
        progress.cancel();
        search.join().unwrap().unwrap()
    });
    assert!((2049..60_000).contains(&best.case.instances.len()) && !best.passed());
}
