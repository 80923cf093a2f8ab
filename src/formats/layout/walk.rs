//! Follows a layout's links breadth first and fills the neutral tree.
//!
//! Nodes are read in batches on several threads, but added in one order, so the tree and any error
//! are the same on every machine. Reading records in file order instead would not do: where links are
//! offsets, only a parent knows where a node starts.

use std::collections::{HashMap, HashSet, VecDeque};

use anyhow::{Result, bail, ensure};

use super::bytes::{Buffers, NODES};
use super::declarations::Declarations;
use super::fault::Fault;
use super::instances::Instances;
use super::limits::{Allowance, MAX_NODES, MAX_PREVIEW_PAYLOADS};
use super::reader::Readers;
use super::record::{Child, Record, Slot};
use super::vector::Bounds;
use crate::tlas::{Bvh, BvhDraft, BytePlace, NodeContents, NodeName};

/// Why a node is unreadable when it is only beyond the limit of a preview.
pub const NOT_DECODED: &str = "it was not decoded";

const BATCH: usize = 8192;

/// Decodes the first `limit` nodes, or with no limit all of them and the spare records too.
pub fn decode(
    text: &str,
    declared: &Declarations,
    buffers: &Buffers,
    limit: Option<usize>,
) -> Result<Bvh> {
    let size_of = |name: &str| buffers.get(name).map_or(0, |bytes| bytes.len() as u64);
    let further = declared.buffers.iter().chain(&declared.optional_buffers);
    let bytes = size_of(NODES) + further.map(|name| size_of(name)).sum::<u64>();
    let left = Allowance::for_bytes(bytes);
    let addresses =
        size_of(NODES).saturating_sub(declared.header.into()) / u64::from(declared.unit);
    let records = if declared.stride.is_some() && limit.is_none() { addresses } else { 0 };
    ensure!(records <= MAX_NODES.into(), "{records} nodes are past the limit of {MAX_NODES}");

    let mut readers = Readers::new(text, declared, buffers, left.operations)?;
    let mut walk = Walk {
        left,
        nodes_left: limit.unwrap_or(usize::MAX),
        preview_payloads_left: limit.map_or(u64::MAX, |_| MAX_PREVIEW_PAYLOADS),
        seen: AddressSet { dense: vec![0; addresses.div_ceil(64) as usize], far: HashSet::new() },
        waiting: VecDeque::new(),
        draft: BvhDraft::default(),
        is_rounded: false,
        links: Vec::new(),
        payloads: Vec::new(),
    };
    let root = walk.add_reached(&mut readers)?;
    // Garbage in spare records must not loosen the verdict on the tree.
    let is_conservative = declared.is_conservative || walk.is_rounded;
    let spare = Vec::from_iter((0..records as u32).filter(|&address| walk.seen.insert(address)));
    let left = Allowance { operations: readers.operations_left, ..walk.left };
    walk.left = left.for_spare(spare.len() as u64 * u64::from(declared.unit), bytes);
    readers.operations_left = walk.left.operations;
    walk.add_spare(&mut readers, &spare)?;
    Ok(walk.draft.finish(root, is_conservative))
}

struct AddressSet {
    /// A bit for each address within the dump.
    dense: Vec<u64>,
    far: HashSet<u32>,
}

impl AddressSet {
    /// Whether it is new.
    fn insert(&mut self, address: u32) -> bool {
        let bit = 1 << (address % 64);
        match self.dense.get_mut(address as usize / 64) {
            Some(word) => std::mem::replace(word, *word | bit) & bit == 0,
            None => self.far.insert(address),
        }
    }
}

/// Whether a node's links are queued to be read.
#[derive(Clone, Copy, PartialEq)]
enum Links {
    Follow,
    Leave,
}

struct Walk {
    left: Allowance,
    nodes_left: usize,
    preview_payloads_left: u64,
    seen: AddressSet,
    waiting: VecDeque<Child>,
    draft: BvhDraft,
    is_rounded: bool,
    /// These two are scratch space for one node.
    links: Vec<NodeName>,
    payloads: Vec<u32>,
}

impl Walk {
    /// Returns the root.
    fn add_reached(&mut self, readers: &mut Readers<'_>) -> Result<Option<NodeName>> {
        // A root that is only a slot, or cannot be found, has no address of its own.
        let (nameless, start) = (NodeName::from(0), BytePlace::default());
        let root = match readers.root() {
            Ok(Slot::Empty) => return Ok(None),
            Ok(slot @ Slot::Link(_)) => self.add_slot(nameless, &start, slot, Links::Follow),
            Ok(slot @ Slot::Leaf(_)) => {
                self.seen.insert(nameless.address);
                self.add_slot(nameless, &start, slot, Links::Follow)
            }
            Err(Fault::Damage(clause)) => {
                self.seen.insert(nameless.address);
                self.add_unreadable(nameless, start, None, &clause);
                Some(nameless)
            }
            Err(Fault::Mistake(message)) => bail!(message),
        };
        while !self.waiting.is_empty() {
            let batch = Vec::from_iter(self.waiting.drain(..self.waiting.len().min(BATCH)));
            let addresses = Vec::from_iter(batch.iter().map(|child| child.address));
            for (child, (place, record)) in batch.iter().zip(readers.read(&addresses, true)?) {
                let Child { address, bounds } = *child;
                match record {
                    Ok(record) => self.add_record(address, place, bounds, record, Links::Follow),
                    Err(Fault::Damage(clause)) => {
                        self.add_unreadable(address.into(), place, bounds, &clause);
                    }
                    Err(Fault::Mistake(message)) => bail!("{message} (at node {address})"),
                }
            }
        }
        Ok(root)
    }

    /// Adds the records that the root does not reach, whose addresses ascend. Nothing in them is an error.
    fn add_spare(&mut self, readers: &mut Readers<'_>, spare: &[u32]) -> Result<()> {
        // A record with no box waits, since its parent may come later and hold one for it.
        let (mut boxless, mut held_boxes) = (Vec::new(), HashMap::new());
        for batch in spare.chunks(BATCH) {
            if readers.operations_left == 0 {
                break;
            }
            for (&address, (place, record)) in batch.iter().zip(readers.read(batch, false)?) {
                let record = match record {
                    Ok(record) => record,
                    Err(Fault::Damage(why) | Fault::Mistake(why)) => {
                        self.add_unreadable(address.into(), place, None, &why);
                        continue;
                    }
                };
                if let Record::Inner(inner) = &record {
                    for slot in &inner.slots {
                        if let Slot::Link(Child { address, bounds: Some(bounds) }) = slot
                            && spare.binary_search(address).is_ok()
                        {
                            held_boxes.entry(*address).or_insert(*bounds);
                        }
                    }
                }
                match record.bounds() {
                    Some(_) => self.add_record(address, place, None, record, Links::Leave),
                    None => boxless.push((address, place, record)),
                }
            }
        }
        for (address, place, record) in boxless {
            let held = held_boxes.get(&address).copied();
            self.add_record(address, place, held, record, Links::Leave);
        }
        Ok(())
    }

    /// `held` is the box that the parent has for it, which is the one that a ray meets.
    fn add_record(
        &mut self,
        address: u32,
        place: BytePlace,
        held: Option<Bounds>,
        record: Record,
        links: Links,
    ) {
        let (name, bounds) = (NodeName::from(address), held.or(record.bounds()));
        let slots = match record {
            Record::Leaf(leaf) => return self.add_leaf(name, place, bounds, &leaf.instances),
            Record::Inner(inner) => inner.slots,
        };
        let count = slots.iter().filter(|slot| !matches!(slot, Slot::Empty)).count();
        if !spend(&mut self.left.links, count as u64) {
            let clause = "with its children the tree has more nodes than its bytes can hold";
            return self.add_unreadable(name, place, bounds, clause);
        }
        self.links.clear();
        for (slot, number) in slots.into_iter().zip(0..=u8::MAX) {
            let link = self.add_slot(NodeName { address, slot: Some(number) }, &place, slot, links);
            self.links.extend(link);
        }
        self.is_rounded |= bounds.is_some_and(|bounds| bounds.is_rounded);
        let contents = NodeContents::Children(&self.links);
        self.draft.add(name, place, bounds.map(|bounds| bounds.aabb), contents);
    }

    /// Adds a leaf under the slot's `name`, or queues a link. Returns the name of what is there.
    fn add_slot(
        &mut self,
        name: NodeName,
        place: &BytePlace,
        slot: Slot,
        links: Links,
    ) -> Option<NodeName> {
        match slot {
            Slot::Empty => None,
            Slot::Leaf(leaf) => {
                if self.admit(name, leaf.bounds) {
                    self.add_leaf(name, place.clone(), leaf.bounds, &leaf.instances);
                }
                Some(name)
            }
            Slot::Link(child) => {
                let name = child.address.into();
                if links == Links::Follow
                    && self.seen.insert(child.address)
                    && self.admit(name, child.bounds)
                {
                    self.waiting.push_back(child);
                }
                Some(name)
            }
        }
    }

    /// Whether a preview has room for another node. If not, the node is added as not decoded.
    fn admit(&mut self, name: NodeName, bounds: Option<Bounds>) -> bool {
        let Some(fewer) = self.nodes_left.checked_sub(1) else {
            self.add_unreadable(name, BytePlace::default(), bounds, NOT_DECODED);
            return false;
        };
        self.nodes_left = fewer;
        true
    }

    fn add_leaf(
        &mut self,
        name: NodeName,
        place: BytePlace,
        bounds: Option<Bounds>,
        instances: &Instances,
    ) {
        let count = instances.count();
        if !spend(&mut self.left.payloads, count) {
            let clause =
                format!("with its {count} instances the tree has more than its bytes can hold");
            return self.add_unreadable(name, place, bounds, &clause);
        }
        if !spend(&mut self.preview_payloads_left, count) {
            return self.add_unreadable(name, place, bounds, NOT_DECODED);
        }
        self.payloads.clear();
        if let Err(error) = instances.append_to(&mut self.payloads) {
            let (Fault::Damage(why) | Fault::Mistake(why)) = Fault::of(*error, 1);
            return self.add_unreadable(name, place, bounds, &why);
        }
        self.is_rounded |= bounds.is_some_and(|bounds| bounds.is_rounded);
        let contents = NodeContents::Instances(&self.payloads);
        self.draft.add(name, place, bounds.map(|bounds| bounds.aabb), contents);
    }

    fn add_unreadable(
        &mut self,
        name: NodeName,
        place: BytePlace,
        held: Option<Bounds>,
        why: &str,
    ) {
        self.draft.add(name, place, held.map(|bounds| bounds.aabb), NodeContents::Unreadable(why));
    }
}

/// Whether there was enough left.
fn spend(left: &mut u64, amount: u64) -> bool {
    left.checked_sub(amount).map(|rest| *left = rest).is_some()
}
