//! Which step a mismatch is laid to.
//!
//! A fused step's output may show the fault of an unchecked step before it. The built-in kernels are
//! right, so of the steps that could have done it, those with an edited file are taken first.

use super::check::{Mismatch, StepOutcome, Suspects};
use crate::case::passes::table::NODES;
use crate::case::passes::{CheckedStep, PassChecks, StepVerdict, Unwritten};
use crate::case::{GpuBuilder, NodePart, Report};
use crate::gpu::Step;
use crate::oracle::{Finding, Kind, Pass, Survey};
use crate::tlas::{Node, NodeIndex, Tlas};

/// The verdicts so far.
#[derive(Default)]
pub struct Verdicts {
    pub checks: PassChecks,
    /// How the last step's preparation for the next one differs from the built-in shaders'. The two
    /// may agree on another scheme, so it counts only if the next one fails.
    odd_preparation: Option<Mismatch>,
}

impl Verdicts {
    pub fn push(&mut self, step: &Step, is_edited: bool, outcome: StepOutcome) {
        let StepOutcome { tables, verdict, mismatch, preparation } = outcome;
        let (steps, own) = (&mut self.checks.steps, step.label());
        let pass = Pass::named(step.pass);
        steps.push(CheckedStep { pass, label: own, is_edited, verdict, finding: None, tables });
        let odd_preparation = std::mem::replace(&mut self.odd_preparation, preparation);
        let Some(mut mismatch) = mismatch else { return };

        let last = steps.len() - 1;
        let (culprit, others) = culprit(steps, mismatch.suspects);
        if !others.is_empty() {
            let others = Vec::from_iter(others.iter().map(Pass::to_string)).join(" or ");
            mismatch.message += &format!("; the fault may also lie in {others}");
        }
        if culprit != last {
            let mut evidence = steps[last].tables.clone();
            evidence.retain(|table| !table.mismatches().is_empty());
            steps[culprit].tables.splice(..0, evidence);
            steps[last].verdict = StepVerdict::BadInput;
        }
        let consequence = odd_preparation.is_some();
        if let Some(cause) = odd_preparation {
            convict(&mut steps[last - 1], cause, false);
        }
        convict(&mut steps[culprit], mismatch, consequence);
    }
}

/// A step keeps its first finding.
fn convict(step: &mut CheckedStep, mismatch: Mismatch, consequence: bool) {
    let Mismatch { message, node, row, .. } = mismatch;
    let finding = Finding::new(Kind::PassMismatch, format!("{}: {message}", step.label));
    let finding = finding.in_pass(step.pass).at_node(node).at_row(row);
    step.finding.get_or_insert(Finding { consequence, ..finding });
    step.verdict = StepVerdict::Wrong;
}

/// The step to blame for what the last one shows, and the other passes that it could be.
fn culprit(steps: &[CheckedStep], suspects: Suspects) -> (usize, Vec<Pass>) {
    let last = steps.len() - 1;
    let is_checked = |step: &CheckedStep| step.verdict != StepVerdict::Unchecked;
    let first_unchecked = steps[..last].iter().rposition(is_checked).map_or(0, |index| index + 1);
    let is_likely = |&index: &usize| match suspects {
        Suspects::Codes => {
            matches!(steps[index].pass, Some(Pass::Bounds | Pass::Morton | Pass::Small))
        }
        _ => index >= first_unchecked,
    };
    let is_edited = |&index: &usize| steps[index].is_edited;
    let likely = || (0..=last).filter(is_likely);
    let pools: [Vec<usize>; 3] = match suspects {
        Suspects::Itself => return (last, Vec::new()),
        _ => [
            likely().filter(is_edited).collect(),
            (0..=last).filter(is_edited).collect(),
            likely().collect(),
        ],
    };
    let pool = pools.into_iter().find(|pool| !pool.is_empty()).unwrap_or_default();
    let is_writer = |&&index: &&usize| steps[index].pass.map(Suspects::Writer) == Some(suspects);
    let culprit = pool.iter().rfind(is_writer).or(pool.last()).copied().unwrap_or(last);
    let mut others = Vec::from_iter(pool.iter().filter_map(|&index| steps[index].pass));
    others.retain(|&pass| Some(pass) != steps[culprit].pass);
    others.sort_unstable();
    others.dedup();
    (culprit, others)
}

/// Adds the verdicts on the passes to a GPU build's report, and names the first wrong one in every
/// defect.
pub fn blame_tree(report: &mut Report, builder: &GpuBuilder, checks: PassChecks) {
    let tlas = report.built().into_tlas();
    let inferred = || {
        report.findings.first_defect()?;
        infer(&tlas, (builder.reference)(&report.case.instances), builder, &checks)
    };
    let pass = checks.first_wrong().and_then(|step| step.pass).or_else(inferred);
    for finding in report.findings.listed_mut().iter_mut().filter(|it| it.kind.breaks_tree()) {
        let word = unwritten_word(&tlas, finding);
        finding.message.extend(word);
    }
    report.findings.extend(checks.findings());
    if let Some(pass) = pass {
        report.findings.blame(pass);
    }
    report.passes = Some(checks.into());
}

/// The pass to suspect when the captured run was right and this tree is not, as after a race: the
/// last one that writes the earliest thing that is wrong.
fn infer(actual: &Tlas, expected: Tlas, builder: &GpuBuilder, checks: &PassChecks) -> Option<Pass> {
    let expected = Survey::of(expected);
    let smallest_where = |differs: fn(&Node, &Node) -> bool| {
        let is_wrong = |&node: &NodeIndex| {
            actual.node(node).is_some_and(|stored| differs(stored, expected.node(node)))
        };
        expected
            .reached()
            .filter(is_wrong)
            .map(|node| expected.leaf_range(node))
            .min_by_key(|it| it.len())
    };
    let is_misplaced =
        |a: &Node, b: &Node| a.payload().zip(b.payload()).is_some_and(|(a, b)| a != b);
    let writer = |part, leaves: Option<_>| Some((builder.node_writer)(part, leaves?));
    let sorts = |step: &&CheckedStep| matches!(step.pass, Some(Pass::Scatter | Pass::Small));
    let last = if smallest_where(is_misplaced).is_some() {
        checks.steps.iter().rfind(sorts)?.pass
    } else {
        let links = smallest_where(|a, b| (a.child_1, a.child_2) != (b.child_1, b.child_2));
        let root = Some(0..1).filter(|_| actual.root != expected.root());
        writer(NodePart::Links, links.or(root)).or_else(|| {
            writer(
                NodePart::Bounds,
                smallest_where(|a, b| a.bounds.to_bits() != b.bounds.to_bits()),
            )
        })
    };
    let end = checks.steps.iter().rposition(|step| step.pass == last);
    let steps = &checks.steps[..end.map_or(checks.steps.len(), |index| index + 1)];
    steps.iter().rfind(|step| step.is_edited).or(steps.last())?.pass
}

/// A clause on the first word of a finding's node, or the root word, that still holds garbage.
fn unwritten_word(tlas: &Tlas, finding: &Finding) -> Option<String> {
    let length = 1 + tlas.nodes.len() * NODES.len();
    if finding.kind == Kind::BadRoot {
        return Some(format!("; the root word {}", Unwritten::of(tlas.root_word(), 0, 0)?));
    }
    let node = finding.node?;
    let words: &[u32] = bytemuck::cast_slice(std::slice::from_ref(tlas.node(node)?));
    NODES.iter().zip(words).zip(1 + node.get() * NODES.len()..).find_map(|((column, &word), at)| {
        Some(format!("; the {} of node {node} {}", column.name, Unwritten::of(word, at, length)?))
    })
}
