//! What a run found.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::{Builder, Case, Origin};
use crate::oracle::{self, Diff, Finding, Findings, Kind, Metrics, Strictness, Survey, lbvh};
use crate::run::GateRun;
use crate::run::passes::Trace;
use crate::tlas::{NodeIndex, Tlas};

/// A tree that need not be an LBVH is compared with one up to this size. The note is not worth
/// doubling the time and memory of a larger check.
const TOPOLOGY_NOTE_LIMIT: usize = 200_000;

/// A judged tree.
#[derive(Clone, Debug)]
pub struct Report {
    /// What was run.
    pub case: Case,
    /// The tree: of repeated builds the first wrong one, and an empty one if the build failed.
    pub tree: Arc<Survey>,
    /// What it costs.
    pub metrics: Metrics,
    /// What is wrong with it, and what is worth knowing.
    pub findings: Findings,
    /// The verdict on each GPU pass, where they were captured.
    pub trace: Option<Arc<Trace>>,
    /// How repeated builds fared, where they were asked for.
    pub repeats: Option<Repeats>,
    /// How rays fared, where they were asked for.
    pub gate: Option<GateRun>,
    /// The adapter that built the tree, if one did.
    pub adapter: Option<String>,
}

/// The score of repeated builds of one input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Repeats {
    /// How many were made.
    pub builds: u32,
    /// How many were wrong.
    pub failures: u32,
    /// The first wrong one, counted from 1.
    pub first_failure: Option<u32>,
}

impl fmt::Display for Repeats {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { builds, failures, first_failure } = *self;
        let percent = 100.0 * f64::from(failures) / f64::from(builds);
        write!(out, "{failures} of {builds} builds were wrong")?;
        first_failure
            .iter()
            .try_for_each(|first| write!(out, " ({percent:.2}%), first build {first}"))
    }
}

impl Report {
    /// Judges a tree on the CPU alone: its source, structure, bytes and cost.
    pub fn of(case: &Case, tree: Arc<Survey>) -> Self {
        let instances = &case.instances;
        let ((mut findings, metrics), (notes, comparison)) = rayon::join(
            || (oracle::judge(&tree, instances, case.strictness()), Metrics::of(&tree)),
            || (oracle::notes(instances), compare_with_oracle(case, &tree)),
        );
        let is_broken = findings.first_error().is_some();
        let comparison = comparison.filter(|finding| finding.kind.is_defect() || !is_broken);
        findings.extend(comparison.map(|finding| Finding { consequence: is_broken, ..finding }));
        findings.extend(case.criteria.budgets().check(&metrics).chain(notes));

        // A dump's own leaves may stand in for its source, and those are reported as leaves.
        if case.recipe().is_some() || !findings.counts().contains_key(&Kind::InvalidBox) {
            oracle::invalid_instances(instances, &mut findings);
        }
        if let Some(layout) = case.foreign_layout() {
            findings.extend(spare_nodes(&tree).filter(|_| !is_broken));
            for finding in findings.listed_mut().iter_mut().filter(|finding| finding.node.is_some())
            {
                finding.byte_offset = finding.node.map(|node| layout.byte_offset(node));
            }
        }
        Self { tree, metrics, findings, ..Self::empty(case) }
    }

    /// The report of a build that gave no tree.
    pub(crate) fn of_failure(case: &Case, failure: Finding) -> Self {
        let mut report = Self::empty(case);
        report.findings.push(failure);
        report
    }

    fn empty(case: &Case) -> Self {
        Self {
            case: case.clone(),
            tree: Arc::default(),
            metrics: Metrics::default(),
            findings: Findings::default(),
            trace: None,
            repeats: None,
            gate: None,
            adapter: None,
        }
    }

    /// Whether there is no error.
    pub fn passed(&self) -> bool {
        self.findings.first_error().is_none()
    }

    /// Whether the structure or a box is wrong, and not only different from the oracle's.
    pub fn is_broken(&self) -> bool {
        self.findings.counts().range(Kind::BadRoot..=Kind::LooseBox).next().is_some()
    }
}

fn compare_with_oracle(case: &Case, tree: &Survey) -> Option<Finding> {
    let expected = || lbvh::build(&case.instances);
    match &case.origin {
        Origin::Build(recipe) if recipe.builder == Builder::Oracle => None,
        Origin::Build(recipe) if recipe.builder.is_lbvh() => mismatch(tree.tlas(), &expected()),
        _ if case.instances.len() > TOPOLOGY_NOTE_LIMIT => None,
        _ => different_topology(tree, &Survey::of(expected())),
    }
}

fn mismatch(actual: &Tlas, expected: &Tlas) -> Option<Finding> {
    let nodes = (0..).map(NodeIndex).zip(actual.nodes.iter().zip(&expected.nodes));
    let mut differing =
        nodes.filter(|(_, (a, b))| bytemuck::bytes_of(*a) != bytemuck::bytes_of(*b));
    let first = differing.next().map(|(node, _)| node);
    let total = expected.nodes.len();
    let message = match first {
        Some(first) => {
            let count = 1 + differing.count();
            format!("{count} of {total} nodes differ from the oracle's, first node {first}")
        }
        None if (actual.root, actual.nodes.len()) == (expected.root, total) => return None,
        None => "the root word or the number of nodes differs from the oracle's".into(),
    };
    Some(Finding::new(Kind::OracleMismatch, message).at_node(first))
}

fn spare_nodes(tree: &Survey) -> Option<Finding> {
    let stored = tree.tlas().nodes.len();
    let spare = stored - tree.order().len();
    let message = format!(
        "the root does not reach {spare} of {stored} nodes: spare capacity, unless --against shows lost instances"
    );
    (spare > 0).then(|| Finding::new(Kind::SpareNodes, message))
}

fn different_topology(tree: &Survey, oracle: &Survey) -> Option<Finding> {
    let unmatched = Diff::by_leaf_set(tree, oracle, Strictness::Exact).counts.unmatched_a;
    (unmatched > 0).then(|| {
        let internals = tree.order().len() - tree.leaves().len();
        let cost = Metrics::of(oracle).sah.map(|sah| format!(", whose SAH cost is {sah:.2}"));
        let message = format!(
            "{unmatched} of {internals} internal nodes group the instances differently from the oracle's LBVH{}",
            cost.unwrap_or_default()
        );
        Finding::new(Kind::DifferentTopology, message)
    })
}
