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
    [mut a, mut b]: [&[PayloadEntry]; 2],
    mut visit: impl FnMut(&[PayloadEntry], &[PayloadEntry]),
) {
    while let Some(next) = a.first().into_iter().chain(b.first()).min() {
        let run =
            |rest: &[PayloadEntry]| rest.iter().take_while(|it| it.has_payload_of(next)).count();
        let ((of_a, rest_a), (of_b, rest_b)) = (a.split_at(run(a)), b.split_at(run(b)));
        visit(of_a, of_b);
        (a, b) = (rest_a, rest_b);
    }
}
