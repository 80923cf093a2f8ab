//! What a fused pipeline must have written by the end of its sort, and by its own end.
//!
//! Its other buffers change shape with the path that N takes, and have no twin in the oracle.

use super::check::Check;
use super::table::{INTEGERS, KEYS};
use crate::oracle::Pass;
use crate::oracle::lbvh::{self, Pairs};
use crate::scene::InstanceSet;

/// What a fused build sorts: the code of each live row, with that row.
pub(super) fn codes_and_rows(instances: &InstanceSet) -> Pairs {
    let leaves = lbvh::extract(instances);
    let values = bytemuck::cast_vec(instances.live_rows());
    Pairs { keys: lbvh::morton(&leaves.boxes, &leaves.bounds), values }
}

impl Check<'_> {
    /// For the last step that writes the keys.
    pub fn ends_sort(&mut self, unsorted: Pairs) {
        let sorted = lbvh::sort(unsorted);
        for (buffer, columns, expected) in
            [("keys", KEYS, sorted.keys), ("values", INTEGERS, sorted.values)]
        {
            self.compare(buffer, columns, self.latest(buffer), &expected, |_| String::new());
        }
    }

    /// Keys that are in order, one for each row, and still wrong, were wrong before the sort.
    pub fn suspects_codes(&mut self, instances: &InstanceSet) {
        let (keys, values) = (self.latest("keys"), self.latest("values"));
        let Some(mismatch) = &mut self.checked.mismatch else { return };
        let (mut rows, mut expected) = (values.to_vec(), codes_and_rows(instances));
        rows.sort_unstable();
        expected.keys.sort_unstable();
        if keys.is_sorted() && rows == expected.values && *keys != *expected.keys {
            mismatch.message +=
                "; the keys are in order, so the codes or the scene bounds are wrong";
            self.checked.culprit = Some(Pass::Morton);
        }
    }

    /// For the last step that writes the nodes.
    pub fn ends_build(&mut self, instances: &InstanceSet) {
        let sorted =
            Pairs { keys: self.latest("keys").to_vec(), values: self.latest("values").to_vec() };
        let is_live =
            |&row: &u32| instances.boxes().get(row as usize).is_some_and(|b| b.is_valid());
        self.requires(sorted.keys.is_sorted() && sorted.values.iter().all(is_live));
        let payloads: Vec<u32> = instances.rows().map(|row| instances.payload(row)).collect();
        self.writes_tree(&lbvh::refit(lbvh::emit(&sorted, instances.boxes(), &payloads)));
    }
}
