//! What a fused pipeline must have written by the end of its sort, and by its own end.
//!
//! Its other buffers change shape with the path that N takes, and have no twin in the oracle.

use super::check::{Mismatch, StepCheck, Suspects};
use super::codes;
use crate::case::passes::table::{INTEGERS, KEYS};
use crate::case::{GpuBuilder, NodePart};
use crate::oracle::Survey;
use crate::oracle::lbvh::{self, Pairs};
use crate::scene::InstanceSet;
use crate::tlas::{Node, Row};

/// What a fused build sorts: the code of each live row, with that row.
pub fn codes_and_rows(instances: &InstanceSet) -> Pairs {
    let leaves = lbvh::extract(instances);
    let values = bytemuck::cast_vec(instances.live_rows());
    Pairs { keys: lbvh::morton(&leaves.boxes, &leaves.bounds), values }
}

impl StepCheck<'_> {
    /// For the last step that writes the keys.
    pub fn ends_sort(&mut self, unsorted: Pairs, instances: &InstanceSet) {
        let sorted = lbvh::sort(unsorted);
        for (buffer, columns, expected) in
            [("keys", KEYS, &sorted.keys), ("values", INTEGERS, &sorted.values)]
        {
            self.compare(buffer, columns, self.latest(buffer), expected, |_| String::new());
        }
        let of_codes = self.has_wrong_keys().then(|| self.wrong_codes(instances)).flatten();
        if let Some(mismatch) = &mut self.outcome.mismatch {
            mismatch.suspects = Suspects::Unchecked;
            if let Some(of_codes) = of_codes {
                *mismatch = Mismatch { suspects: Suspects::Codes, ..of_codes };
            }
        }
    }

    /// Keys that are in order, one for each row, and still wrong, were wrong before the sort.
    fn wrong_codes(&self, instances: &InstanceSet) -> Option<Mismatch> {
        let (keys, values) = (self.latest("keys"), self.latest("values"));
        let mut by_row = Vec::from_iter(values.iter().zip(keys.iter()));
        by_row.sort_unstable();
        let expected = codes_and_rows(instances);
        (keys.is_sorted() && by_row.iter().map(|(row, _)| *row).eq(&expected.values))
            .then_some(())?;
        let pairs = by_row.iter().zip(expected.keys);
        codes::mismatch(pairs.map(|(&(&row, &actual), expected)| (Row(row), [actual, expected])))
    }

    /// For the last step that writes the nodes.
    pub fn ends_build(&mut self, builder: &GpuBuilder, instances: &InstanceSet) {
        let sorted =
            Pairs { keys: self.latest("keys").to_vec(), values: self.latest("values").to_vec() };
        let is_live =
            |&row: &u32| instances.boxes().get(row as usize).is_some_and(|b| b.is_valid());
        self.requires(sorted.keys.is_sorted() && sorted.values.iter().all(is_live));
        let payloads: Vec<u32> = instances.rows().map(|row| instances.payload(row)).collect();
        let expected = lbvh::refit(lbvh::emit(&sorted, instances.boxes(), &payloads));
        self.writes_tree(&expected);

        let words = self.output("nodes");
        let Some(mismatch) = &mut self.outcome.mismatch else { return };
        let (actual, expected): (&[Node], _) =
            (bytemuck::cast_slice(&words[1..]), Survey::of(expected));
        let (part, leaves) = mismatch.node.map_or((NodePart::Links, 0..1), |node| {
            let is_linked =
                actual[node.get()].children().iter().flatten().eq(expected.bvh().links(node));
            (if is_linked { NodePart::Bounds } else { NodePart::Links }, expected.leaf_range(node))
        });
        mismatch.suspects = Suspects::Writer((builder.node_writer)(part, leaves));
    }
}
