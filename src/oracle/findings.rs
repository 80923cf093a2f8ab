//! The findings about one tree: ordered, and capped with a count.

use std::collections::BTreeMap;

use super::{Finding, Kind, Pass, Severity};
use crate::tlas::NodeIndex;

/// Findings with errors first, the earliest pass first, and causes before their consequences.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings {
    listed: Vec<Finding>,
    counts: BTreeMap<Kind, usize>,
    flagged: Vec<NodeIndex>,
    /// The kind of the defect at each flagged node.
    flagged_kinds: Vec<Kind>,
}

impl Findings {
    /// How many findings of one kind are listed. The rest are only counted.
    pub const LISTED_PER_KIND: usize = 20;

    /// Adds a finding.
    pub fn push(&mut self, finding: Finding) {
        self.push_with(
            finding.kind,
            finding.node.map(|node| finding.index.unwrap_or(node)),
            || finding,
        );
    }

    /// Counts a finding, and calls `describe` only if it will be listed: there can be millions.
    /// `node` is the index in the tree, which need not be what the file calls it.
    pub fn push_with(
        &mut self,
        kind: Kind,
        node: Option<NodeIndex>,
        describe: impl FnOnce() -> Finding,
    ) {
        if let Some(node) = node.filter(|_| kind.is_defect()) {
            self.flagged.push(node);
            self.flagged_kinds.push(kind);
        }
        let count = self.counts.entry(kind).or_default();
        *count += 1;
        if *count <= Self::LISTED_PER_KIND {
            self.list(describe());
        }
    }

    fn list(&mut self, finding: Finding) {
        let place = self.listed.partition_point(|other| rank(other) <= rank(&finding));
        self.listed.insert(place, finding);
    }

    /// Adds findings of kinds that are not here yet, listed or not.
    pub(super) fn append(&mut self, other: Self) {
        other.listed.into_iter().for_each(|finding| self.list(finding));
        self.counts.extend(other.counts);
        self.flagged.extend(other.flagged);
        self.flagged_kinds.extend(other.flagged_kinds);
    }

    /// Removes every finding of the chosen kinds, listed or not.
    pub fn remove(&mut self, is_gone: impl Fn(Kind) -> bool) {
        self.listed.retain(|finding| !is_gone(finding.kind));
        self.counts.retain(|&kind, _| !is_gone(kind));
        let flagged = self.flagged.iter().zip(&self.flagged_kinds);
        (self.flagged, self.flagged_kinds) = flagged.filter(|&(_, &kind)| !is_gone(kind)).unzip();
    }

    /// Names this pass in every defect that names none yet.
    pub fn blame(&mut self, pass: Pass) {
        for finding in self.listed.iter_mut().filter(|finding| finding.kind.is_defect()) {
            finding.pass.get_or_insert(pass);
        }
    }

    /// The listed findings, in order.
    pub fn listed(&self) -> &[Finding] {
        &self.listed
    }

    /// The listed findings, to add detail to.
    pub fn listed_mut(&mut self) -> &mut [Finding] {
        &mut self.listed
    }

    /// How many there are of each kind, listed or not.
    pub fn counts(&self) -> &BTreeMap<Kind, usize> {
        &self.counts
    }

    /// How many there are of one severity, listed or not.
    pub fn count(&self, severity: Severity) -> usize {
        let of_severity = self.counts.iter().filter(|(kind, _)| kind.severity() == severity);
        of_severity.map(|(_, count)| count).sum()
    }

    /// The node of every defect, listed or not, by its index in the tree.
    pub fn flagged_nodes(&self) -> &[NodeIndex] {
        &self.flagged
    }

    /// The error to look at first. `None` means that the check passed.
    pub fn first_error(&self) -> Option<&Finding> {
        self.listed.first().filter(|finding| finding.severity == Severity::Error)
    }

    /// The first finding that says that the tree is wrong.
    pub fn first_defect(&self) -> Option<&Finding> {
        self.listed.iter().find(|finding| finding.kind.is_defect())
    }
}

impl Extend<Finding> for Findings {
    fn extend<I: IntoIterator<Item = Finding>>(&mut self, findings: I) {
        findings.into_iter().for_each(|finding| self.push(finding));
    }
}

/// Findings of equal rank stay in the order in which they came, as the passes of a build do.
fn rank(finding: &Finding) -> impl Ord + use<> {
    let kind = finding.kind;
    let is_over_budget = kind.is_budget() && kind.severity() == Severity::Error;
    (kind.severity(), is_over_budget, finding.consequence, kind)
}
