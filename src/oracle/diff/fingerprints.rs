//! Partners in any two trees, by a fingerprint of the set of payloads below each node.
//!
//! Day's intervals cannot say a set once spatial splits put a payload in several leaves. A sum of
//! 128-bit hashes can: each repeat is taken off again at the lowest node that is above it and the
//! occurrence before it. The chance that two sets of one run share a sum is negligible.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::Wrapping;

use rayon::prelude::*;

use crate::oracle::Survey;
use crate::tlas::NodeIndex;

type Sum = Wrapping<u128>;

/// How much two nodes have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Likeness {
    /// The set, its division, the box and the depth.
    Whole,
    /// The set, and how it is divided among children.
    Division,
    Set,
}

/// Calls `pair` with each two nodes over the same payloads, and whether they divide them alike.
///
/// Several nodes of a tree can have one set, as in a chain of lone children. Each gets at most one
/// partner: the most alike first, and then from the top down.
pub fn find_partners(a: &Survey, b: &Survey, mut pair: impl FnMut([NodeIndex; 2], bool)) {
    let (mut ours, mut theirs) = rayon::join(|| Unpaired::of(a), || Unpaired::of(b));
    for likeness in [Likeness::Whole, Likeness::Division, Likeness::Set] {
        let keys = [ours.take_sorted(likeness), theirs.take_sorted(likeness)];
        let [keys_a, mut keys_b] = keys.map(|keys| keys.into_iter().peekable());
        for (key, place) in keys_a {
            while let Some((_, passed)) = keys_b.next_if(|&(other, _)| other < key) {
                theirs.places.push(passed);
            }
            match keys_b.next_if(|&(other, _)| other == key) {
                Some((_, other)) => {
                    pair([a.order()[place], b.order()[other]], likeness != Likeness::Set)
                }
                None => ours.places.push(place),
            }
        }
        theirs.places.extend(keys_b.map(|(_, place)| place));
    }
}

/// The nodes of one tree that have no partner yet.
struct Unpaired<'a> {
    tree: &'a Survey,
    /// The fingerprint of each stored node's set.
    sets: Vec<Sum>,
    /// Where they come in the survey's order.
    places: Vec<usize>,
}

impl<'a> Unpaired<'a> {
    fn of(tree: &'a Survey) -> Self {
        let mut sets = vec![Sum::default(); tree.bvh().node_count()];
        let (mut path, mut last_places) = (Vec::new(), HashMap::new());
        for (place, &node) in tree.order().iter().enumerate() {
            path.truncate(tree.depth(node).unwrap_or_default() as usize);
            path.push(place);
            for &payload in tree.payloads(node) {
                sets[node.get()] += hash(payload);
                if let Some(last) = last_places.insert(payload, place) {
                    let above_both = path[path.partition_point(|&above| above <= last) - 1];
                    sets[tree.order()[above_both].get()] -= hash(payload);
                }
            }
        }
        for &node in tree.order().iter().rev() {
            if let Some(parent) = tree.parent(node) {
                sets[parent.get()] = sets[parent.get()] + sets[node.get()];
            }
        }
        Self { tree, sets, places: (0..tree.order().len()).collect() }
    }

    /// Takes all places out, each with a key that nodes of this likeness share.
    fn take_sorted(&mut self, likeness: Likeness) -> Vec<(Sum, usize)> {
        let places = std::mem::take(&mut self.places).into_par_iter();
        let mut keys: Vec<_> =
            places.map(|place| (self.key(self.tree.order()[place], likeness), place)).collect();
        keys.par_sort_unstable();
        keys
    }

    fn key(&self, node: NodeIndex, likeness: Likeness) -> Sum {
        let (tree, set) = (self.tree, self.sets[node.get()]);
        let division = || {
            let children: Sum = tree.children(node).map(|child| hash(self.sets[child.get()])).sum();
            (set, children, tree.is_leaf(node))
        };
        match likeness {
            Likeness::Whole => hash((division(), tree.bounds(node).to_bits(), tree.depth(node))),
            Likeness::Division => hash(division()),
            Likeness::Set => set,
        }
    }
}

fn hash(value: impl Hash) -> Sum {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    let low = hasher.finish();
    hasher.write_u8(1);
    Wrapping(u128::from(hasher.finish()) << 64 | u128::from(low))
}
