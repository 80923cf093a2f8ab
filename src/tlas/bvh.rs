//! The one form in which any tree is inspected, whoever built it and however it was stored.

use std::fmt;
use std::sync::Arc;

use super::{Aabb, NULL, NodeIndex, Tlas};

/// A tree of any shape, possibly damaged. A node has a box, and any number of children or of
/// instances.
///
/// Our own format is read in place, since a copy would double the memory of the largest trees.
#[derive(Clone, Debug)]
pub struct Bvh(Storage);

#[derive(Clone, Debug)]
enum Storage {
    Binary { tlas: Arc<Tlas>, header: u32, stride: u32 },
    Decoded(Arc<Decoded>),
}

/// What the user's file calls a node. It shows as `12`, or as `12.3` for a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeName {
    /// The index or address by which the file's links refer to it.
    pub address: u32,
    /// For a leaf that is only a slot in the node at that address, which slot.
    pub slot: Option<u8>,
}

/// Where a node's bytes start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BytePlace {
    /// The further array that holds them. `None` is the dump itself.
    pub buffer: Option<Arc<str>>,
    /// From the start of that array or file.
    pub offset: u32,
}

/// What a decoder finds in a node.
#[derive(Clone, Copy, Debug)]
pub enum NodeContents<'a> {
    /// The payloads of a leaf's instances.
    Instances(&'a [u32]),
    /// The children, in stored order.
    Children(&'a [NodeName]),
    /// Why it could not be read, as a clause such as "it lies past the end of the file".
    Unreadable(&'a str),
}

#[derive(Debug, Default)]
struct Decoded {
    root: Option<NodeIndex>,
    /// Ascending by name.
    nodes: Vec<DecodedNode>,
    payloads: Vec<u32>,
    links: Vec<NodeIndex>,
    problems: Vec<String>,
    is_conservative: bool,
}

#[derive(Debug)]
struct DecodedNode {
    name: NodeName,
    place: BytePlace,
    bounds: Aabb,
    has_stored_box: bool,
    list: List,
    first: u32,
    count: u32,
}

/// Which of the tree's lists a node has a run of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum List {
    Payloads,
    Links,
    Problems,
}

impl Bvh {
    /// A binary tree that was read from nodes of `stride` bytes after a header.
    pub fn stored_at(tlas: Arc<Tlas>, header: u32, stride: u32) -> Self {
        Self(Storage::Binary { tlas, header, stride })
    }

    /// The tree as our own nodes, index for index, unless a layout file decoded it.
    pub fn as_tlas(&self) -> Option<&Arc<Tlas>> {
        match &self.0 {
            Storage::Binary { tlas, .. } => Some(tlas),
            Storage::Decoded(_) => None,
        }
    }

    /// Whether its layout says that its boxes are rounded outwards: quantised, half or padded.
    pub fn is_conservative(&self) -> bool {
        matches!(&self.0, Storage::Decoded(tree) if tree.is_conservative)
    }

    /// The root that the file names. It may not [exist](Bvh::exists).
    pub fn root(&self) -> Option<NodeIndex> {
        match &self.0 {
            Storage::Binary { tlas, .. } => tlas.root,
            Storage::Decoded(tree) => tree.root,
        }
    }

    /// One more than the greatest index of a node, reached or not. Indices ascend as names do.
    #[inline]
    pub fn node_count(&self) -> usize {
        match &self.0 {
            Storage::Binary { tlas, .. } => tlas.nodes.len(),
            Storage::Decoded(tree) => tree.nodes.len(),
        }
    }

    /// Whether a link leads to a node that could be read.
    #[inline]
    pub fn exists(&self, node: NodeIndex) -> bool {
        node.get() < self.node_count() && self.problem(node).is_none()
    }

    /// Why a layout could not read a node.
    #[inline]
    pub fn problem(&self, node: NodeIndex) -> Option<&str> {
        let Storage::Decoded(tree) = &self.0 else { return None };
        let node = tree.nodes.get(node.get()).filter(|node| node.list == List::Problems)?;
        Some(&tree.problems[node.first as usize])
    }

    /// The box of a node that exists. One with no stored box has the union of its children's.
    #[inline]
    pub fn bounds(&self, node: NodeIndex) -> &Aabb {
        match &self.0 {
            Storage::Binary { tlas, .. } => &tlas.nodes[node.get()].bounds,
            Storage::Decoded(tree) => &tree.nodes[node.get()].bounds,
        }
    }

    /// Whether the file holds a box for the node, in it or in its parent.
    pub fn has_stored_box(&self, node: NodeIndex) -> bool {
        !matches!(&self.0, Storage::Decoded(tree) if !tree.nodes[node.get()].has_stored_box)
    }

    /// Whether a node that exists has no children. It may have no instance either.
    #[inline]
    pub fn is_leaf(&self, node: NodeIndex) -> bool {
        self.links(node).is_empty()
    }

    /// The children that a node names. In a damaged tree they may not exist, or lead back up.
    #[inline]
    pub fn links(&self, node: NodeIndex) -> &[NodeIndex] {
        match &self.0 {
            Storage::Binary { tlas, .. } => match last_words(tlas, node) {
                [NULL, _] => &[],
                words => bytemuck::cast_slice(words),
            },
            Storage::Decoded(tree) => tree.nodes[node.get()].run(List::Links, &tree.links),
        }
    }

    /// The payloads of a leaf's instances. An internal node has none.
    #[inline]
    pub fn payloads(&self, node: NodeIndex) -> &[u32] {
        match &self.0 {
            Storage::Binary { tlas, .. } => match last_words(tlas, node) {
                [NULL, payload] => std::slice::from_ref(payload),
                _ => &[],
            },
            Storage::Decoded(tree) => tree.nodes[node.get()].run(List::Payloads, &tree.payloads),
        }
    }

    /// What the file calls a node, or the target of a link that leads nowhere.
    #[inline]
    pub fn name(&self, node: NodeIndex) -> NodeName {
        match &self.0 {
            Storage::Binary { .. } => node.0.into(),
            Storage::Decoded(tree) => tree.nodes[node.get()].name,
        }
    }

    /// The node of that name, if it exists.
    pub fn find(&self, name: NodeName) -> Option<NodeIndex> {
        let node = match &self.0 {
            Storage::Binary { .. } => name.slot.is_none().then_some(NodeIndex(name.address)),
            Storage::Decoded(tree) => tree.find(name),
        };
        node.filter(|&node| self.exists(node))
    }

    /// The further array that holds a node, if the dump itself does not, and the offset in it.
    pub fn byte_place(&self, node: NodeIndex) -> (Option<&str>, u64) {
        match &self.0 {
            &Storage::Binary { header, stride, .. } => {
                (None, u64::from(header) + u64::from(stride) * u64::from(node.0))
            }
            Storage::Decoded(tree) => {
                let BytePlace { buffer, offset } = &tree.nodes[node.get()].place;
                (buffer.as_deref(), u64::from(*offset))
            }
        }
    }
}

#[inline]
fn last_words(tlas: &Tlas, node: NodeIndex) -> &[u32; 2] {
    let [.., words]: &[[u32; 2]; 4] = bytemuck::cast_ref(&tlas.nodes[node.get()]);
    words
}

impl Default for Bvh {
    fn default() -> Self {
        Tlas::default().into()
    }
}

impl From<Arc<Tlas>> for Bvh {
    fn from(tlas: Arc<Tlas>) -> Self {
        Self::stored_at(tlas, Tlas::HEADER_BYTES as u32, super::Node::BYTES as u32)
    }
}

impl From<Tlas> for Bvh {
    fn from(tlas: Tlas) -> Self {
        Arc::new(tlas).into()
    }
}

impl From<u32> for NodeName {
    fn from(address: u32) -> Self {
        Self { address, slot: None }
    }
}

impl fmt::Display for NodeName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.address)?;
        self.slot.iter().try_for_each(|slot| write!(formatter, ".{slot}"))
    }
}

impl Decoded {
    fn find(&self, name: NodeName) -> Option<NodeIndex> {
        let index = self.nodes.binary_search_by_key(&name, |node| node.name).ok()?;
        Some(NodeIndex(index as u32))
    }
}

impl DecodedNode {
    #[inline]
    fn run<'a, T>(&self, list: List, items: &'a [T]) -> &'a [T] {
        if self.list == list { &items[self.first as usize..][..self.count as usize] } else { &[] }
    }
}

/// Collects the nodes that a decoder finds, in any order.
#[derive(Debug, Default)]
pub struct BvhDraft {
    tree: Decoded,
    links: Vec<NodeName>,
}

impl BvhDraft {
    /// Adds a node whose name is new. With no `bounds`, it takes the union of its children's.
    pub fn add(
        &mut self,
        name: NodeName,
        place: BytePlace,
        bounds: Option<Aabb>,
        contents: NodeContents<'_>,
    ) {
        fn append<T: Clone>(list: &mut Vec<T>, items: &[T]) -> (u32, u32) {
            list.extend_from_slice(items);
            ((list.len() - items.len()) as u32, items.len() as u32)
        }
        let (list, (first, count)) = match contents {
            NodeContents::Instances(items) => {
                (List::Payloads, append(&mut self.tree.payloads, items))
            }
            NodeContents::Children(items) => (List::Links, append(&mut self.links, items)),
            NodeContents::Unreadable(why) => {
                (List::Problems, append(&mut self.tree.problems, &[why.into()]))
            }
        };
        let (has_stored_box, bounds) = (bounds.is_some(), bounds.unwrap_or(Aabb::EMPTY));
        self.tree.nodes.push(DecodedNode {
            name,
            place,
            bounds,
            has_stored_box,
            list,
            first,
            count,
        });
    }

    /// The tree. A root or a child that was never added is unreadable.
    pub fn finish(mut self, root: Option<NodeName>, is_conservative: bool) -> Bvh {
        self.tree.nodes.sort_by_key(|node| node.name);
        let mut absent = Vec::from_iter(
            self.links.iter().chain(&root).copied().filter(|&name| self.tree.find(name).is_none()),
        );
        absent.sort_unstable();
        absent.dedup();
        for name in absent {
            self.add(
                name,
                BytePlace::default(),
                None,
                NodeContents::Unreadable("there is no such node"),
            );
        }
        let mut tree = self.tree;
        tree.nodes.sort_by_key(|node| node.name);
        tree.links = self.links.iter().filter_map(|&name| tree.find(name)).collect();
        (tree.root, tree.is_conservative) =
            (root.and_then(|name| tree.find(name)), is_conservative);
        tree.fill_missing_boxes();
        Bvh(Storage::Decoded(Arc::new(tree)))
    }
}

impl Decoded {
    /// Children first, and each node once, so that a cycle ends.
    fn fill_missing_boxes(&mut self) {
        let mut is_entered = Vec::from_iter(self.nodes.iter().map(|node| node.has_stored_box));
        let mut pending = Vec::from_iter(
            (0..self.nodes.len()).filter(|&node| !is_entered[node]).map(|node| (node, false)),
        );
        while let Some((node, are_children_done)) = pending.pop() {
            let children = self.nodes[node].run(List::Links, &self.links).iter().map(|it| it.get());
            if are_children_done {
                let boxes = children.map(|child| self.nodes[child].bounds).filter(Aabb::is_valid);
                self.nodes[node].bounds = boxes.fold(Aabb::EMPTY, |all, one| all.union(&one));
            } else if !std::mem::replace(&mut is_entered[node], true) {
                pending.push((node, true));
                pending.extend(children.map(|child| (child, false)));
            }
        }
    }
}
