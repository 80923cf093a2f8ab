//! The classes of findings, their order and their removal.

use tlascope::oracle::{Finding, Findings, Kind, Pass, Severity};
use tlascope::tlas::NodeIndex;

fn findings(kinds: &[Kind]) -> Findings {
    let mut findings = Findings::default();
    let at_own_node = |(node, &kind)| Finding::new(kind, "").at_node(NodeIndex(node));
    findings.extend((0..).zip(kinds).map(at_own_node));
    findings
}

#[test]
fn a_kind_has_a_name_a_severity_and_a_class() {
    use Severity::{Error, Note};
    for (kind, name, severity, classes) in [
        (Kind::DamagedSource, "damaged-source", Error, [false, false, false]),
        (Kind::OracleMismatch, "oracle-mismatch", Error, [true, false, false]),
        (Kind::LostRoot, "lost-root", Error, [true, true, false]),
        (Kind::StackBudget, "stack-budget", Error, [false, false, true]),
        (Kind::StackNeed, "stack-need", Note, [false, false, true]),
        (Kind::SpareNodes, "spare-nodes", Note, [false, false, false]),
    ] {
        assert_eq!((&*kind.to_string(), kind.severity()), (name, severity));
        assert_eq!([kind.is_defect(), kind.breaks_tree(), kind.is_budget()], classes, "{kind}");
    }
    assert_eq!(Pass::named("crossing"), Some(Pass::Crossing));
}

#[test]
fn the_source_comes_first_then_causes_consequences_budgets_and_notes() {
    use Kind::{Cycle, DamagedSource, LostRoot, MissingInstance, Outlier, SahBudget};
    let mut all = findings(&[Outlier, SahBudget, MissingInstance, LostRoot, DamagedSource]);
    all.push(Finding { consequence: true, ..Finding::new(Cycle, "") });
    let kinds = Vec::from_iter(all.listed().iter().map(|finding| finding.kind));
    assert_eq!(kinds, [DamagedSource, LostRoot, MissingInstance, Cycle, SahBudget, Outlier]);
}

#[test]
fn removing_a_kind_leaves_nothing_of_it() {
    let mut all = findings(&[&[Kind::LooseBox][..], &[Kind::Cycle; 30]].concat());
    all.remove(|kind| kind == Kind::Cycle);
    assert_eq!(all, findings(&[Kind::LooseBox]));
}
