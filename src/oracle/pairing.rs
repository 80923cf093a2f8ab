//! Pairs up two lists by payload. Sorting both is faster than hashing, and takes any ids.

use crate::tlas::NodeIndex;

/// A payload and the index of its leaf or row, packed so that entries sort by payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PayloadEntry(u64);

impl PayloadEntry {
    pub fn new(payload: u32, index: u32) -> Self {
        Self(u64::from(payload) << 32 | u64::from(index))
    }

    pub fn payload(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn has_payload_of(&self, other: &Self) -> bool {
        self.payload() == other.payload()
    }

    pub fn index(self) -> u32 {
        self.0 as u32
    }

    pub fn leaf(self) -> NodeIndex {
        NodeIndex(self.index())
    }
}

/// Calls `visit` for each payload, ascending, with its entries in either sorted list.
pub(super) fn for_each_payload(
    mut rests: [&[PayloadEntry]; 2],
    mut visit: impl FnMut(&[PayloadEntry], &[PayloadEntry]),
) {
    while let Some(next) = rests.iter().filter_map(|rest| rest.first()).min().copied() {
        let [a, b] = rests.each_mut().map(|rest| {
            let run = rest.iter().take_while(|entry| entry.payload() == next.payload()).count();
            rest.split_off(..run).unwrap_or_default()
        });
        visit(a, b);
    }
}
