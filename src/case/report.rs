//! What a run found.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::passes::PassChecks;
use super::{Builder, Built, Case, Dump, GateRun, Origin, RunError, SavedRun};
use crate::oracle::{
    self, Binarised, Diff, Finding, Findings, Kind, Metrics, Strictness, Survey, lbvh,
};
use crate::tlas::{NodeIndex, Tlas};

/// A tree that need not be an LBVH is compared with one up to this size. The note is not worth
/// doubling the time and memory of a larger check.
const TOPOLOGY_NOTE_LIMIT: usize = 200_000;

/// A judged tree.
#[derive(Clone, Debug)]
pub struct Report {
    pub case: Case,
    /// The tree: of repeated builds the first wrong one, and an empty one if the build failed.
    pub tree: Arc<Survey>,
    /// How it was read, if it was built elsewhere.
    pub dump: Option<Dump>,
    pub metrics: Metrics,
    /// What is wrong with it, and what is worth knowing.
    pub findings: Findings,
    /// The verdict on each GPU pass, where they were captured.
    pub passes: Option<Arc<PassChecks>>,
    /// How repeated builds fared, where they were asked for.
    pub repeats: Option<Repeats>,
    /// How rays fared, where they were asked for.
    pub gate: Option<GateRun>,
    /// The adapter that built the tree, if one did.
    pub adapter: Option<String>,
    /// What the build left unchecked about edited shaders.
    pub unchecked_edits: Vec<String>,
}

/// The score of repeated builds of one input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Repeats {
    pub builds: u32,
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
        let (instances, strictness) = (&case.instances, case.strictness());
        let costs = case.criteria.costs.unwrap_or_default();
        let ((mut findings, metrics), (notes, comparison)) = rayon::join(
            || (oracle::judge(&tree, instances, strictness), Metrics::with_costs(&tree, costs)),
            || (oracle::notes(instances), compare_with_oracle(case, &tree)),
        );
        // With the true instances and none missing, whatever else the buffer holds is spare.
        let may_be_lost =
            case.instances_are_leaves() || findings.counts().contains_key(&Kind::MissingInstance);
        if case.is_foreign() && may_be_lost {
            findings.extend(oracle::lost_root(&tree));
        }
        if case.is_foreign() {
            oracle::explain(
                &tree,
                instances,
                strictness,
                case.instances_are_leaves(),
                &mut findings,
            );
        }
        let is_broken = findings.first_error().is_some();
        let comparison = comparison.filter(|finding| finding.kind.is_defect() || !is_broken);
        findings.extend(comparison.map(|finding| Finding { consequence: is_broken, ..finding }));
        // Stand-ins share their leaf's box, which says nothing about the scene.
        let notes = notes.into_iter().filter(|_| !case.has_stand_ins);
        findings.extend(case.criteria.budgets().check(&metrics, tree.bvh()).chain(notes));
        findings.extend(case.damage.clone());

        // A dump's own leaves may stand in for its source, and those are reported as leaves.
        if case.builder().is_some() || !findings.counts().contains_key(&Kind::InvalidBox) {
            oracle::invalid_instances(instances, &mut findings);
        }
        if case.is_foreign() && !is_broken {
            findings.extend(spare_nodes(&tree));
        }
        Self { tree, metrics, findings, ..Self::empty(case) }
    }

    /// The same, for a tree as a builder or a file gave it.
    pub fn of_built(case: &Case, built: Built) -> Self {
        let Built::Elsewhere(dump) = built else { return Self::of(case, built.survey()) };
        let mut report = Self::of(case, Arc::clone(&dump.tree));
        // A tree that holds exactly the true instances was read rightly, whatever else would fit.
        let is_proved = !report.is_broken() && !case.instances_are_leaves();
        if let Some(misreading) = dump.misreading.as_ref().filter(|_| !is_proved) {
            // What was measured and found under a wrong layout says nothing about the tree.
            if misreading.is_evident() {
                (report.findings, report.metrics.sah) = (Findings::default(), None);
            }
            if misreading.is_evident() || report.is_broken() {
                report.findings.push(misreading.finding());
            }
        }
        Self { dump: Some(dump), ..report }
    }

    /// The tree as it was given.
    pub fn built(&self) -> Built {
        let ours = || Built::Ours(Binarised::of(&self.tree, None).tlas);
        self.dump.clone().map_or_else(ours, Built::Elsewhere)
    }

    /// The report of a build that gave no tree. An error that is not the builder's fault stays one.
    pub fn of_failed_build(case: &Case, error: RunError) -> Result<Self, RunError> {
        let mut report = Self::empty(case);
        // A fixture records it, and so fails in the same way.
        report.case.criteria.deadline = error.overran().map(|deadline| deadline.as_secs_f64());
        report.findings.push(error.into_finding()?);
        Ok(report)
    }

    /// A fixture's tree is judged again, since the file may have been edited. What only the run
    /// could find, such as a wrong pass, is taken from the record.
    pub fn of_saved(case: &Case, run: &SavedRun) -> Self {
        let mut report = if run.build_failed() {
            Self::empty(case)
        } else {
            let built = run.tree.clone().unwrap_or_else(|| lbvh::build(&case.instances).into());
            Self::of_built(case, built)
        };
        let judged = report.findings.counts().clone();
        let is_new = |it: &&Finding| !judged.contains_key(&it.kind) && !it.kind.is_budget();
        // Views index by the node and the row.
        report.findings.extend(run.findings.iter().filter(is_new).map(|finding| Finding {
            severity: finding.kind.severity(),
            node: finding.node.filter(|_| finding.node_in(report.tree.bvh()).is_some()),
            index: finding.node_in(report.tree.bvh()).filter(|&it| Some(it) != finding.node),
            row: finding.row.filter(|row| row.get() < case.instances.len()),
            ..finding.clone()
        }));
        if let Some(pass) = run.findings.iter().find_map(|finding| finding.pass) {
            report.findings.blame(pass);
        }
        Self { adapter: run.adapter.clone(), ..report }
    }

    fn empty(case: &Case) -> Self {
        Self {
            case: case.clone(),
            tree: Arc::default(),
            dump: None,
            metrics: Metrics::default(),
            findings: Findings::default(),
            passes: None,
            repeats: None,
            gate: None,
            adapter: None,
            unchecked_edits: Vec::new(),
        }
    }

    /// The same run, held to a stack of this size. Nothing is built, so a caught race stays.
    #[must_use]
    pub fn with_stack(mut self, entries: u32) -> Self {
        self.case.criteria.stack = Some(entries);
        self.findings.remove(Kind::is_budget);
        self.findings.extend(self.case.criteria.budgets().check(&self.metrics, self.tree.bvh()));
        self
    }

    /// The tree as rays on the CPU meet it.
    pub fn ray_tree(&self) -> oracle::traversal::RayTree<'_> {
        oracle::traversal::RayTree::new(&self.tree, self.case.true_instances())
    }

    /// Whether there is no error.
    pub fn passed(&self) -> bool {
        self.findings.first_error().is_none()
    }

    /// Whether the structure or a box is wrong, and not only different from the oracle's.
    pub fn is_broken(&self) -> bool {
        self.findings.counts().keys().any(|kind| kind.breaks_tree())
    }

    pub fn build_failed(&self) -> bool {
        self.findings.counts().contains_key(&Kind::BuildFailed)
    }

    /// Whether the build passed its deadline.
    pub fn overran(&self) -> bool {
        self.build_failed() && self.case.criteria.deadline.is_some()
    }

    /// What the verdict does not cover. Both front ends put it beside the verdict, after
    /// "not checked:".
    pub fn not_checked(&self) -> Vec<String> {
        let completeness = if self.case.instances.is_empty() && self.passed() {
            "anything against instances, as the tree is empty and no --against names them"
        } else {
            "completeness and the leaves' boxes, as no --against names the instances"
        };
        let has = |kind| self.findings.counts().contains_key(&kind);
        let are_leaves = self.case.instances_are_leaves();
        let is_doubted = self.dump.as_ref().is_some_and(|dump| dump.misreading.is_some());
        let has_no_sah = self.metrics.sah.is_none() && self.passed();
        let gaps = [
            (are_leaves, completeness),
            (
                are_leaves && self.tree.bvh().is_conservative(),
                "whether its rounded boxes contain what is below them",
            ),
            (has(Kind::LeavesAreTheScene), "why every leaf has the whole scene's box"),
            (has(Kind::RoundingTolerated), "the last digits, which the table does not have"),
            (
                are_leaves && is_doubted && self.passed(),
                "that the layout is the right one, as most of the file does not read as nodes",
            ),
            (
                self.case.has_stand_ins && self.case.builder().is_some(),
                "the cost over the true instances, as each has only its leaf's box without --against",
            ),
            (
                matches!(self.case.origin, Origin::Saved(_)),
                "a fresh build, as this is the run that the fixture saved",
            ),
            (
                self.case.criteria.max_sah.is_some() && has_no_sah,
                "the budget --max-sah, as a root with no area has no SAH",
            ),
        ];
        let gaps = gaps.into_iter().filter(|(holds, _)| *holds).map(|(_, gap)| gap.to_owned());
        let of_gate = self.gate.iter().flat_map(GateRun::not_checked);
        let doubt = self.dump.as_ref().and_then(|dump| dump.guess?);
        let of_layout = doubt.map(|why| format!("that the layout is the right one, as {why}"));
        let gaps = gaps.chain(of_layout).chain(self.case.strictness().not_checked(&self.tree));
        gaps.chain(self.unchecked_edits.clone()).chain(of_gate).collect()
    }
}

fn compare_with_oracle(case: &Case, tree: &Survey) -> Option<Finding> {
    match case.author() {
        Some(Builder::Gpu(gpu, _)) => {
            mismatch(tree.bvh().as_tlas()?, &(gpu.reference)(&case.instances))
        }
        Some(builder) if builder.is_lbvh() => None,
        _ if case.instances.len() > TOPOLOGY_NOTE_LIMIT => None,
        // A wide node or a large leaf has no counterpart in an LBVH.
        _ if tree.bvh().as_tlas().is_none() => None,
        _ => different_topology(tree, &Survey::of(lbvh::build(&case.instances)), case),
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
    let stored = tree.bvh().as_tlas()?.nodes.len();
    let spare = stored - tree.order().len();
    let message = format!(
        "the root does not reach {spare} of {stored} nodes: spare capacity, unless --against shows lost instances"
    );
    (spare > 0).then(|| Finding::new(Kind::SpareNodes, message))
}

fn different_topology(tree: &Survey, oracle: &Survey, case: &Case) -> Option<Finding> {
    let unmatched = Diff::by_leaf_set(tree, oracle, Strictness::Exact).counts.unmatched_a;
    (unmatched > 0).then(|| {
        let internals = tree.order().len() - tree.leaves().len();
        let metrics = Metrics::with_costs(oracle, case.criteria.costs.unwrap_or_default());
        let cost = metrics.sah.map(|sah| format!(", whose SAH cost is {sah:.2}"));
        let message = format!(
            "{unmatched} of {internals} internal nodes group the instances differently from the oracle's LBVH{}",
            cost.unwrap_or_default()
        );
        Finding::new(Kind::DifferentTopology, message)
    })
}
