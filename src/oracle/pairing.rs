//! Pairs up two lists by payload. Sorting both is faster than hashing, and takes any ids.

use rayon::prelude::*;

use super::Survey;
use crate::tlas::NodeIndex;

/// A payload above the index of whatever carries it, so that holders sort by payload.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Holder(u64);

impl Holder {
    pub fn new(payload: u32, index: u32) -> Self {
        Self(u64::from(payload) << 32 | u64::from(index))
    }

    pub fn payload(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn index(self) -> u32 {
        self.0 as u32
    }

    pub fn leaf(self) -> NodeIndex {
        NodeIndex(self.index())
    }
}

/// The reached leaves, as holders of their payloads.
pub(super) fn leaf_holders(tree: &Survey) -> Vec<Holder> {
    tree.leaves().iter().map(|&leaf| Holder::new(tree.node(leaf).child_2, leaf.0)).collect()
}

/// Calls `visit` for each payload, ascending, with its holders in either list.
pub(super) fn for_each_payload(
    mut lists: [Vec<Holder>; 2],
    mut visit: impl FnMut(&[Holder], &[Holder]),
) {
    lists.par_iter_mut().for_each(|list| list.sort_unstable());
    let mut rests = lists.each_ref().map(Vec::as_slice);
    while let Some(next) = rests.iter().filter_map(|rest| rest.first()).min().copied() {
        let [a, b] = rests.each_mut().map(|rest| {
            let run = rest.iter().take_while(|holder| holder.payload() == next.payload()).count();
            rest.split_off(..run).unwrap_or_default()
        });
        visit(a, b);
    }
}
