//! One error or note, and the kinds that there are.

use std::fmt;

use serde::de::value::StrDeserializer;
use serde::{Deserialize, Serialize};

use crate::tlas::{Bvh, NodeIndex, NodeName, Ray, Row, Tlas};

/// Whether a finding fails a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The check fails.
    Error,
    /// The check passes, but this may explain a slow or deep tree.
    Note,
}

/// A pass of a GPU build: those of the staged builder, then those that only the fused one has.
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
    /// Reduces the scene bounds.
    Bounds,
    /// Finds the bounds, makes the codes and sorts them in one dispatch, for a small scene.
    Small,
    /// Writes the leaves, and the nodes whose leaves all lie in one tile.
    Tile,
    /// Writes the nodes whose leaves lie in several tiles.
    Crossing,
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
    /// The instances come from a damaged dump, so some may be missing.
    DamagedSource,
    /// The bytes are read under a layout that is evidently not theirs.
    WrongLayout,
    /// The build passed its deadline, lost its device or ended without a tree.
    BuildFailed,
    /// A pass wrote something else than the oracle does for the same input.
    PassMismatch,
    /// Repeated builds of one input gave different bytes.
    Race,
    /// The leaves' boxes are right for other rows than their payloads name.
    WrongPayloads,
    /// The table of instances was printed with too few digits to judge the tree by.
    RoundedInstances,
    /// The tree has spatial splits, and was judged as if it had none.
    SpatialSplits,
    /// The root word names no node.
    BadRoot,
    /// The root misses much of a tree that the nodes hold.
    LostRoot,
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
    /// A box does not contain its children or an instance below it.
    BoxTooSmall,
    /// A box is larger than the instances below it need.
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
    /// Every leaf has the whole scene's box, and nothing says what the instances are.
    LeavesAreTheScene,
    /// The table of instances was printed with few digits, and the tolerance covers that.
    RoundingTolerated,
    /// Boxes that need not be tight are larger than their instances.
    Padding,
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

/// What a kind of finding is a statement about.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    /// The instances that the tree was built from.
    Source,
    /// The build, or the tree compared with a reference.
    Build,
    /// The tree's links, leaves or boxes.
    Tree,
    /// A limit on the tree's cost.
    Budget,
    /// Why a right tree looks as it does.
    Shape,
}

impl Kind {
    fn severity_and_class(self) -> (Severity, Class) {
        use Severity::{Error, Note};
        match self {
            Self::InvalidInstance | Self::DamagedSource => (Error, Class::Source),
            Self::BuildFailed
            | Self::PassMismatch
            | Self::Race
            | Self::OracleMismatch
            | Self::RayDisagreement => (Error, Class::Build),
            Self::WrongLayout
            | Self::WrongPayloads
            | Self::RoundedInstances
            | Self::SpatialSplits
            | Self::BadRoot
            | Self::LostRoot
            | Self::CutOff
            | Self::ChildOutOfRange
            | Self::Cycle
            | Self::SharedNode
            | Self::InvalidBox
            | Self::UnknownInstance
            | Self::DuplicateInstance
            | Self::MissingInstance
            | Self::WrongLeafBox
            | Self::BoxTooSmall
            | Self::LooseBox => (Error, Class::Tree),
            Self::SahBudget | Self::DepthBudget | Self::StackBudget => (Error, Class::Budget),
            Self::StackNeed => (Note, Class::Budget),
            Self::LeavesAreTheScene
            | Self::RoundingTolerated
            | Self::Padding
            | Self::Outlier
            | Self::EqualCodes
            | Self::DifferentTopology
            | Self::SpareNodes => (Note, Class::Shape),
        }
    }

    fn class(self) -> Class {
        self.severity_and_class().1
    }

    /// Whether findings of this kind fail a check.
    pub fn severity(self) -> Severity {
        self.severity_and_class().0
    }

    /// Whether it says that the build is wrong, as opposed to its source, its cost or its shape.
    pub fn is_defect(self) -> bool {
        matches!(self.class(), Class::Build | Class::Tree)
    }

    /// Whether it says that the tree's structure or one of its boxes is wrong.
    pub fn breaks_tree(self) -> bool {
        self.class() == Class::Tree
    }

    /// Whether it says that the tree goes past a limit on its cost, depth or stack need.
    pub fn is_budget(self) -> bool {
        self.class() == Class::Budget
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
    /// Always [`Kind::severity`] of the kind.
    pub severity: Severity,
    /// Which check it comes from.
    pub kind: Kind,
    /// The GPU pass that is to blame.
    pub pass: Option<Pass>,
    /// The node at fault, by the index that its file gives it. [`Finding::node_in`] finds it.
    pub node: Option<NodeIndex>,
    /// For a leaf that is only a slot in that node, which slot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slot: Option<u8>,
    /// The node's index in its tree, where that is not what the file calls it. It is not saved.
    #[doc(hidden)]
    #[serde(skip)]
    pub index: Option<NodeIndex>,
    /// The further array that holds the node, if the dump itself does not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub buffer: Option<String>,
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
    /// A finding with no node, row or pass. The other methods add those.
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self {
            severity: kind.severity(),
            kind,
            pass: None,
            node: None,
            slot: None,
            index: None,
            buffer: None,
            byte_offset: None,
            row: None,
            message: message.into(),
            consequence: false,
            ray: None,
        }
    }

    /// Names a node of a tree, with the name and the byte offset that it has in its file.
    #[must_use]
    pub fn at(self, tree: &Bvh, node: impl Into<Option<NodeIndex>>) -> Self {
        let Some(node) = node.into() else { return self };
        let (NodeName { address, slot }, (buffer, offset)) =
            (tree.name(node), tree.byte_place(node));
        let (index, buffer) = ((node.0 != address).then_some(node), buffer.map(String::from));
        Self {
            node: Some(NodeIndex(address)),
            slot,
            index,
            buffer,
            byte_offset: Some(offset),
            ..self
        }
    }

    /// What the file calls its node.
    pub fn node_name(&self) -> Option<NodeName> {
        self.node.map(|node| NodeName { address: node.0, slot: self.slot })
    }

    /// Its node in the tree that it is about.
    pub fn node_in(&self, tree: &Bvh) -> Option<NodeIndex> {
        tree.find(self.node_name()?)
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
