//! A judged tree, with everything about it that a pane would otherwise work out in every frame.

use std::sync::Arc;

use anyhow::{Context, ensure};

use super::SideRequest;
use crate::app::format;
use crate::case::{Builder, Report};
use crate::oracle::Survey;
use crate::oracle::lbvh::{self, Pairs};
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, NodeIndex, Row, Tlas};
use crate::viz::{ConservativeBounds, DrawableTree};

/// How many of the costliest nodes are kept, of each kind.
const COSTLIEST: usize = 50;

#[derive(Clone)]
pub struct Inspected {
    /// What was asked for.
    pub request: SideRequest,
    /// How often the side had been asked to build again.
    pub revision: u32,
    report: Report,
    /// The report's tree.
    pub survey: Arc<Survey>,
    /// The Morton code of each of the survey's leaves.
    pub keys: Vec<u32>,
    /// The part of those keys that equal the one before.
    pub tied_share: f64,
    /// Where each of the survey's leaves comes in Morton order.
    pub morton_ranks: Vec<u32>,
    /// Whether leaves follow the internal nodes, in the order of the walk, as in an LBVH.
    pub has_lbvh_layout: bool,
    /// The nodes with an error, ascending.
    pub flagged: Vec<NodeIndex>,
    /// The internal nodes of the largest area, largest first.
    pub costliest_internals: Vec<NodeIndex>,
    /// The leaves of the largest area, largest first.
    pub costliest_leaves: Vec<NodeIndex>,
    conservative_bounds: ConservativeBounds,
}

impl std::ops::Deref for Inspected {
    type Target = Report;

    fn deref(&self) -> &Report {
        &self.report
    }
}

impl Inspected {
    pub fn new(request: SideRequest, report: Report) -> Self {
        let (case, survey, findings) = (&report.case, report.tree.clone(), &report.findings);
        let by_morton_code = || {
            let scene = case.instances.bounds();
            let code = |&leaf| {
                Some(&survey.node(leaf).bounds)
                    .filter(|bounds| scene.contains(bounds) && bounds.is_valid())
                    .map_or(0, |bounds| lbvh::morton_code(bounds, &scene))
            };
            let keys: Vec<u32> = survey.leaves().iter().map(code).collect();
            let ranks = ranks(&keys);
            (keys, ranks)
        };
        let by_area = || {
            let is_internal = |node: &NodeIndex| survey.node(*node).payload().is_none();
            let internals = costliest(&survey, survey.order().iter().copied().filter(is_internal));
            (
                internals,
                costliest(&survey, survey.leaves().iter().copied()),
                ConservativeBounds::of(&survey),
            )
        };
        let ((keys, morton_ranks), (costliest_internals, costliest_leaves, conservative_bounds)) =
            rayon::join(by_morton_code, by_area);
        // Sorted here if the judge has not done so, and never on the UI thread.
        survey.leaves_by_payload();
        let tied_share =
            keys.array_windows().filter(|[a, b]| a == b).count() as f64 / keys.len() as f64;
        let first_leaf = survey.leaves().len().saturating_sub(1);
        let has_lbvh_layout =
            survey.leaves().iter().zip(first_leaf..).all(|(leaf, at)| leaf.get() == at);
        let mut flagged = findings.flagged_nodes().to_vec();
        flagged.retain(|&node| survey.is_reached(node));
        flagged.sort_unstable();
        flagged.dedup();
        Self {
            request,
            revision: 0,
            report,
            survey,
            keys,
            tied_share,
            morton_ranks,
            has_lbvh_layout,
            flagged,
            costliest_internals,
            costliest_leaves,
            conservative_bounds,
        }
    }

    pub(super) fn at_revision(self, revision: u32) -> Self {
        Self { revision, ..self }
    }

    pub(super) fn with_stack(&self, entries: u32) -> Self {
        Self { report: self.report.clone().with_stack(entries), ..self.clone() }
    }

    pub fn instances(&self) -> &InstanceSet {
        &self.case.instances
    }

    pub fn drawable(&self) -> DrawableTree<'_> {
        DrawableTree { survey: &self.survey, conservative_bounds: &self.conservative_bounds }
    }

    /// Whether its nodes were split by Morton code, or should have been.
    pub fn is_lbvh(&self) -> bool {
        let is_ours = |_: &&Builder| self.case.foreign_layout().is_none();
        self.case.author().filter(is_ours).map_or(self.has_lbvh_layout, Builder::is_lbvh)
    }

    /// Where a node starts in the buffer, or in the file that it came from.
    pub fn byte_offset(&self, node: NodeIndex) -> u64 {
        self.case
            .foreign_layout()
            .map_or(Tlas::byte_offset(node), |layout| layout.byte_offset(node))
    }

    /// Who built it, if that happened here and gave a tree.
    pub fn built_here(&self) -> Option<&Builder> {
        self.case.builder().filter(|_| !self.build_failed())
    }

    /// The instance in a leaf, unless its payload belongs to none.
    pub fn row(&self, node: NodeIndex) -> Option<Row> {
        self.instances().row_of(self.survey.node(node).payload()?)
    }

    /// The first leaf that holds a row.
    pub fn leaf_of(&self, row: Row) -> Option<NodeIndex> {
        let payload =
            (row.get() < self.instances().len()).then(|| self.instances().payload(row))?;
        let holders = self.survey.leaves_by_payload();
        let first = holders.get(holders.partition_point(|holder| holder.payload() < payload))?;
        (first.payload() == payload).then(|| first.leaf())
    }

    /// The node that the user means by `12`, `node 12`, `row 7` or `r7`.
    pub fn find(&self, text: &str) -> anyhow::Result<NodeIndex> {
        let text = text.trim().to_lowercase();
        let digits = text.trim_start_matches(char::is_alphabetic).trim().replace([',', '_'], "");
        let number =
            digits.parse().with_context(|| format!("“{text}” is neither a node nor a row"))?;
        if text.starts_with('r') {
            return self
                .leaf_of(Row(number))
                .with_context(|| format!("no leaf holds row {number}"));
        }
        ensure!(self.survey.is_reached(NodeIndex(number)), "the root reaches no node {number}");
        Ok(NodeIndex(number))
    }

    pub fn is_flagged(&self, node: NodeIndex) -> bool {
        self.flagged.binary_search(&node).is_ok()
    }

    /// A node's part of the tree's SAH cost, from 0 to 1.
    pub fn sah_share(&self, node: NodeIndex) -> Option<f64> {
        Some(self.metrics.sah_of(&self.survey, node)? / self.metrics.sah?)
    }

    /// The other child of a node's parent.
    pub fn sibling(&self, node: NodeIndex) -> Option<NodeIndex> {
        self.survey.children(self.survey.parent(node)?).find(|&child| child != node)
    }

    /// The area of what a node's box shares with its sibling's, over the area of its own.
    pub fn sibling_overlap(&self, node: NodeIndex) -> Option<f64> {
        let [own, other] = [node, self.sibling(node)?].map(|node| self.survey.node(node).bounds);
        let shared = Aabb::new(own.min.max(other.min), own.max.min(other.max));
        let overlap = if shared.is_valid() { shared.area() / own.area() } else { 0.0 };
        overlap.is_finite().then_some(overlap)
    }

    /// What is under a node, in a few words.
    pub fn contents(&self, node: NodeIndex) -> String {
        match self.survey.node(node).payload() {
            Some(payload) => self.instance_name(payload),
            None => format::counted(self.survey.leaf_range(node).len(), "leaf", "leaves"),
        }
    }

    pub fn instance_name(&self, payload: u32) -> String {
        match self.instances().row_of(payload).map(|row| (row, self.instances().name(row))) {
            Some((row, Some(name))) => format!("row {row} · {name}"),
            Some((row, None)) => format!("row {row}"),
            None => format!("unknown payload {payload}"),
        }
    }
}

fn ranks(keys: &[u32]) -> Vec<u32> {
    let mut ranks: Vec<u32> = (0..keys.len() as u32).collect();
    if !keys.is_sorted() {
        for (rank, position) in (0..).zip(lbvh::sort(Pairs::indexed(keys.to_vec())).values) {
            ranks[position as usize] = rank;
        }
    }
    ranks
}

fn costliest(survey: &Survey, nodes: impl Iterator<Item = NodeIndex>) -> Vec<NodeIndex> {
    let mut largest: Vec<(f64, NodeIndex)> = Vec::new();
    for node in nodes {
        let area = survey.node(node).bounds.area();
        if area > largest.get(COSTLIEST - 1).map_or(0.0, |(least, _)| *least) {
            largest.insert(largest.partition_point(|(other, _)| *other >= area), (area, node));
            largest.truncate(COSTLIEST);
        }
    }
    largest.into_iter().map(|(_, node)| node).collect()
}
