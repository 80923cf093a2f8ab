//! A judged tree, with everything about it that a pane would otherwise work out in every frame.

use std::sync::Arc;

use anyhow::Context;

use super::SideRequest;
use crate::app::format;
use crate::case::{Builder, Report};
use crate::oracle::lbvh::{self, Pairs};
use crate::oracle::{Finding, Metrics, Survey, union_of_instances};
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, NodeIndex, NodeName, Row};
use crate::viz::{ConservativeBounds, DrawableTree, LeafShapes};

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
    /// The leaves of the largest area times instances, largest first.
    pub costliest_leaves: Vec<NodeIndex>,
    conservative_bounds: ConservativeBounds,
    leaf_shapes: LeafShapes,
    /// By node, the box around the true instances under it. Only a decoded tree has them.
    instance_bounds: Vec<Aabb>,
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
        let is_decoded = survey.bvh().as_tlas().is_none();
        let true_instances = case.true_instances();
        let by_morton_code = || {
            let scene = case.instances.bounds();
            let code = |&leaf| {
                let stored = Some(*survey.bounds(leaf)).filter(Aabb::is_valid);
                // A box that was rounded outwards may leave the scene, and still has a place in it.
                let inside = if is_decoded {
                    stored.and_then(|bounds| bounds.intersection(&scene))
                } else {
                    stored.filter(|bounds| scene.contains(bounds))
                };
                inside.map_or(0, |bounds| lbvh::morton_code(&bounds, &scene))
            };
            let keys: Vec<u32> = survey.leaves().iter().map(code).collect();
            let ranks = ranks(&keys);
            (keys, ranks)
        };
        let leaf_shapes = LeafShapes::of(&survey, true_instances);
        let by_area = || {
            let is_internal = |node: &NodeIndex| !survey.is_leaf(*node);
            let internals = costliest(&survey, survey.order().iter().copied().filter(is_internal));
            (
                internals,
                costliest(&survey, survey.leaves().iter().copied()),
                ConservativeBounds::of(&survey, &leaf_shapes),
            )
        };
        let ((keys, morton_ranks), (costliest_internals, costliest_leaves, conservative_bounds)) =
            rayon::join(by_morton_code, by_area);
        // Sorted here if the judge has not done so, and never on the UI thread.
        survey.leaves_by_payload();
        let tied_share =
            keys.array_windows().filter(|[a, b]| a == b).count() as f64 / keys.len() as f64;
        let first_leaf = survey.leaves().len().saturating_sub(1);
        let is_in_place = |(&leaf, at)| survey.name(leaf) == NodeName::from(at as u32);
        let has_lbvh_layout = has_single_instances(&report.metrics)
            && report.metrics.child_counts.keys().all(|&children| children == 2)
            && !survey.bvh().is_conservative()
            && survey.leaves().iter().zip(first_leaf..).all(is_in_place);
        let instance_bounds =
            true_instances.filter(|_| is_decoded).map_or_else(Vec::new, |instances| {
                survey.unions(|leaf| union_of_instances(&survey, instances, leaf))
            });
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
            leaf_shapes,
            instance_bounds,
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
        DrawableTree {
            survey: &self.survey,
            conservative_bounds: &self.conservative_bounds,
            leaf_shapes: &self.leaf_shapes,
        }
    }

    /// Whether its nodes were split by Morton code, or should have been.
    pub fn is_lbvh(&self) -> bool {
        let is_ours = |_: &&Builder| !self.case.is_foreign();
        self.case.author().filter(is_ours).map_or(self.has_lbvh_layout, Builder::is_lbvh)
    }

    /// Whether every leaf holds one instance, so that leaves and instances count the same.
    pub fn has_single_instances(&self) -> bool {
        has_single_instances(&self.metrics)
    }

    /// Whether instances share a leaf, and nothing but that leaf's box is known of them.
    pub fn lacks_instance_boxes(&self) -> bool {
        self.case.instances_are_leaves() && self.metrics.leaf_sizes.keys().any(|&size| size > 1)
    }

    /// The box around the true instances under a node of a decoded tree, if they are known.
    pub fn instance_bounds(&self, node: NodeIndex) -> Option<&Aabb> {
        self.instance_bounds.get(node.get()).filter(|bounds| bounds.is_valid())
    }

    /// Who built it, if that happened here and gave a tree.
    pub fn built_here(&self) -> Option<&Builder> {
        self.case.builder().filter(|_| !self.build_failed())
    }

    /// The instance in a leaf of one, unless its payload belongs to none.
    pub fn row(&self, node: NodeIndex) -> Option<Row> {
        let &[payload] = self.survey.payloads(node) else { return None };
        self.instances().row_of(payload)
    }

    /// The first leaf that holds a row.
    pub fn leaf_of(&self, row: Row) -> Option<NodeIndex> {
        let payload =
            (row.get() < self.instances().len()).then(|| self.instances().payload(row))?;
        self.survey.leaves_holding(payload).next()
    }

    /// The node of that name, if the root reaches it.
    pub fn named(&self, name: NodeName) -> Option<NodeIndex> {
        self.survey.bvh().find(name).filter(|&node| self.survey.is_reached(node))
    }

    /// Where a finding points: at its node, or else at a leaf that holds its instance.
    pub fn place_of(&self, finding: &Finding) -> Option<NodeIndex> {
        let node = finding.node_name().and_then(|name| self.named(name));
        node.or_else(|| self.leaf_of(finding.row?))
    }

    /// The node that the user means by `12`, `node 12`, `12.3`, `row 7` or `r7`.
    pub fn find(&self, text: &str) -> anyhow::Result<NodeIndex> {
        let text = text.trim().to_lowercase();
        let digits = text.trim_start_matches(char::is_alphabetic).trim().replace([',', '_'], "");
        let unreadable = || format!("“{text}” is neither a node nor a row");
        if text.starts_with('r') {
            let row = Row(digits.parse().with_context(unreadable)?);
            return self.leaf_of(row).with_context(|| format!("no leaf holds row {row}"));
        }
        let (address, slot) = digits.split_once('.').unzip();
        let name = NodeName {
            address: address.unwrap_or(&digits).parse().with_context(unreadable)?,
            slot: slot.map(str::parse).transpose().with_context(unreadable)?,
        };
        self.named(name).with_context(|| format!("the root reaches no node {name}"))
    }

    pub fn is_flagged(&self, node: NodeIndex) -> bool {
        self.flagged.binary_search(&node).is_ok()
    }

    /// A node's part of the tree's SAH cost, from 0 to 1.
    pub fn sah_share(&self, node: NodeIndex) -> Option<f64> {
        Some(self.metrics.sah_of(&self.survey, node)? / self.metrics.sah?)
    }

    /// The most area that a node's box shares with a sibling's, over the area of its own.
    pub fn sibling_overlap(&self, node: NodeIndex) -> Option<f64> {
        let (survey, parent) = (&self.survey, self.survey.parent(node)?);
        let is_sibling =
            |&&other: &&NodeIndex| other != node && survey.parent(other) == Some(parent);
        let own = survey.bounds(node);
        let overlap = |&other: &NodeIndex| {
            own.intersection(survey.bounds(other)).map_or(0.0, |shared| shared.area() / own.area())
        };
        let siblings = survey.bvh().links(parent).iter().filter(is_sibling);
        siblings.map(overlap).filter(|overlap| overlap.is_finite()).reduce(f64::max)
    }

    /// What is under a node, in a few words.
    pub fn contents(&self, node: NodeIndex) -> String {
        match self.survey.payloads(node) {
            &[payload] => self.instance_name(payload),
            _ if self.has_single_instances() => {
                format::counted(self.survey.leaf_range(node).len(), "leaf", "leaves")
            }
            _ => format::counted(self.survey.instance_count(node), "instance", "instances"),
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

fn has_single_instances(metrics: &Metrics) -> bool {
    metrics.leaf_sizes.keys().all(|&size| size == 1)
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
        let tests = if survey.is_leaf(node) { survey.payloads(node).len() } else { 1 };
        let area = survey.bounds(node).area() * tests as f64;
        if area > largest.get(COSTLIEST - 1).map_or(0.0, |(least, _)| *least) {
            largest.insert(largest.partition_point(|(other, _)| *other >= area), (area, node));
            largest.truncate(COSTLIEST);
        }
    }
    largest.into_iter().map(|(_, node)| node).collect()
}
