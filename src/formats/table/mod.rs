//! What CSV and JSON share: named fields of text, one set of them for each instance.

mod columns;
mod links;
mod number;
mod spelling;

use std::sync::Arc;

use anyhow::Result;

use crate::scene::InstanceSet;
use crate::tlas::Aabb;
pub use columns::{Columns, Instance};
use links::RowKind;
pub use number::{ExactFloat, is_number, parse_f32};

/// A run of rows. Runs are read in parallel and then joined.
#[derive(Default)]
pub struct Rows {
    boxes: Vec<Aabb>,
    ids: Vec<u32>,
    /// Ends at the last row that has a name.
    names: Vec<Arc<str>>,
    kind: RowKind,
}

impl Rows {
    pub fn push(&mut self, instance: Instance) {
        if !instance.name.is_empty() {
            self.names.resize(self.boxes.len(), Arc::default());
            self.names.push(instance.name.into());
        }
        self.boxes.push(instance.bounds);
        self.ids.extend(instance.id);
        if instance.kind > self.kind {
            self.kind = instance.kind;
        }
    }

    pub fn join(runs: impl IntoIterator<Item = Self>) -> Result<InstanceSet> {
        let mut all = Self::default();
        for run in runs {
            if !run.names.is_empty() {
                all.names.resize(all.boxes.len(), Arc::default());
                all.names.extend(run.names);
            }
            all.boxes.extend(run.boxes);
            all.ids.extend(run.ids);
            all.kind = all.kind.max(run.kind);
        }
        let Self { boxes, ids, mut names, kind } = all;
        kind.refuse_nodes()?;
        let mut set = InstanceSet::new(boxes);
        if !names.is_empty() {
            names.resize(set.len(), Arc::default());
            set = set.with_names(names);
        }
        if ids.is_empty() {
            return Ok(set);
        }
        anyhow::ensure!(
            ids.len() == set.len(),
            "only {} of the {} instances have an id; give one to all or to none",
            ids.len(),
            set.len()
        );
        Ok(set.with_ids(ids)?)
    }
}
