//! One thing that the judge has to say.

use std::fmt;

use serde::de::value::StrDeserializer;
use serde::{Deserialize, Serialize};

use crate::tlas::{NodeIndex, Ray, Row, Tlas};

/// Whether a finding fails a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It does.
    Error,
    /// It does not, but may explain a slow or deep tree.
    Note,
}

/// The passes of the staged build, in the order in which they first run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pass {
    /// Gathers the live rows and reduces the scene bounds.
    Extract,
    /// Turns centres into codes.
    Morton,
    /// Counts each tile's digits.
    Histogram,
    /// Sums the counts.
    Scan,
    /// Moves keys and values to their places.
    Scatter,
    /// Writes leaves and links.
    Emit,
    /// Fills the internal boxes.
    Refit,
}

impl Pass {
    /// The pass that shows as `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::deserialize(StrDeserializer::<serde::de::value::Error>::new(name)).ok()
    }
}

/// What a finding is about. Findings are listed in this order, which puts causes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// A row of the source is non-finite or inverted, and was left out.
    InvalidInstance,
    /// The build passed its deadline, lost its device or ended without a tree.
    BuildFailed,
    /// A pass wrote something else than the oracle does for the same input.
    PassMismatch,
    /// Repeated builds of one input gave different bytes.
    Race,
    /// The root word names no node.
    BadRoot,
    /// The nodes end before the tree does.
    CutOff,
    /// A child word names no node.
    ChildOutOfRange,
    /// A child word leads back to an ancestor.
    Cycle,
    /// A node has more than one parent.
    SharedNode,
    /// A node's box is non-finite or inverted.
    InvalidBox,
    /// A leaf's payload belongs to no instance.
    UnknownInstance,
    /// An instance is in more than one leaf.
    DuplicateInstance,
    /// An instance is in no leaf that the root reaches.
    MissingInstance,
    /// A leaf's box is not its instance's.
    WrongLeafBox,
    /// An internal box does not contain its children.
    BoxTooSmall,
    /// An internal box is larger than the union of its children.
    LooseBox,
    /// An LBVH builder's bytes are not the oracle's.
    OracleMismatch,
    /// A ray finds different things in two trees, or in a tree and by brute force.
    RayDisagreement,
    /// The SAH cost is over its budget.
    SahBudget,
    /// The tree is deeper than its budget.
    DepthBudget,
    /// A traversal can need more stack than the consumer was said to have.
    StackBudget,
    /// A few instances stretch the Morton grid far beyond the rest.
    Outlier,
    /// Instances share Morton codes, so their order in the tree is arbitrary.
    EqualCodes,
    /// A traversal can need more stack than consumers usually have.
    StackNeed,
    /// Another builder grouped the instances differently from the oracle.
    DifferentTopology,
    /// A dump has nodes that its root does not reach.
    SpareNodes,
}

impl Kind {
    /// Whether findings of this kind fail a check.
    pub fn severity(self) -> Severity {
        if self < Self::Outlier { Severity::Error } else { Severity::Note }
    }

    /// Whether it says that the tree is wrong, as opposed to its source, its cost or its shape.
    pub fn is_defect(self) -> bool {
        (Self::BuildFailed..=Self::RayDisagreement).contains(&self)
    }
}

macro_rules! display_as_serialised {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.serialize(formatter)
            }
        }
    )*};
}

display_as_serialised!(Severity, Pass, Kind);

/// One error or note.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// Follows from the kind.
    pub severity: Severity,
    /// What it is about.
    pub kind: Kind,
    /// The GPU pass that is to blame.
    pub pass: Option<Pass>,
    /// The node at fault.
    pub node: Option<NodeIndex>,
    /// Where that node starts in the bytes.
    pub byte_offset: Option<u64>,
    /// The instance concerned.
    pub row: Option<Row>,
    /// What is wrong, in full.
    pub message: String,
    /// Set where this only follows from another finding.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub consequence: bool,
    /// A ray that goes wrong because of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ray: Option<Ray>,
}

impl Finding {
    /// A finding about nothing in particular; the other methods say where it is.
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self {
            severity: kind.severity(),
            kind,
            pass: None,
            node: None,
            byte_offset: None,
            row: None,
            message: message.into(),
            consequence: false,
            ray: None,
        }
    }

    /// Names the node, and with it the byte offset.
    #[must_use]
    pub fn at_node(self, node: impl Into<Option<NodeIndex>>) -> Self {
        let node = node.into();
        Self { node, byte_offset: node.map(Tlas::byte_offset), ..self }
    }

    /// Names the instance.
    #[must_use]
    pub fn at_row(self, row: impl Into<Option<Row>>) -> Self {
        Self { row: row.into(), ..self }
    }

    /// Names the pass.
    #[must_use]
    pub fn in_pass(self, pass: impl Into<Option<Pass>>) -> Self {
        Self { pass: pass.into(), ..self }
    }
}
