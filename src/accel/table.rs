//! The host's copy of the instance table, and what has changed in it.

use std::sync::OnceLock;

use super::legacy::{LegacyBuild, build_from};
use super::mirror::Mirror;
use super::row_set::RowSet;
use crate::scene::{InstanceSet, MAX_INSTANCES};
use crate::tlas::{Aabb, Node, Ray, Row};

/// An edit that did not put its box in the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    /// An instance was added to a row that has one. Nothing was changed.
    #[error("row {0} already holds an instance")]
    Occupied(Row),
    /// An empty row was updated or removed. Nothing was changed.
    #[error("row {0} holds no instance")]
    Vacant(Row),
    /// The row is past the most that a table can hold. Nothing was changed.
    #[error("row {0} is past the limit of {MAX_INSTANCES} rows")]
    PastLimit(Row),
    /// The row holds the instance, but no tree does until an update gives it a valid box.
    #[error("row {0} has a non-finite or inverted box, and is left out of the tree")]
    InvalidBox(Row),
}

/// What the device has not been given yet.
#[derive(Debug)]
pub(super) struct Changes {
    /// Rows whose entry in the table is new.
    pub entries: RowSet,
    /// The lowest row that joined or left the live rows.
    pub first_member: Option<Row>,
    /// Whether the last tree is out of date.
    pub tree: bool,
    /// The number of the plan that these changes count from.
    pub since_plan: Option<u64>,
}

impl Changes {
    pub fn everything(rows: usize) -> Self {
        Self {
            entries: RowSet::first(rows),
            first_member: Some(Row(0)),
            tree: true,
            since_plan: None,
        }
    }

    fn note_member(&mut self, row: Row) {
        self.first_member = Some(self.first_member.map_or(row, |first| first.min(row)));
        self.tree = true;
    }
}

/// Instances by row. The caller picks the rows; the table is as long as the highest ever used.
///
/// The first query or legacy build makes a dynamic tree, which every later edit also updates.
#[derive(Debug)]
pub struct InstanceTable {
    table: Vec<Node>,
    /// The rows that hold an instance.
    taken: RowSet,
    /// Those of them whose box is valid.
    live: RowSet,
    live_count: u32,
    mirror: OnceLock<Mirror>,
    pub(super) changes: Changes,
}

impl Default for InstanceTable {
    fn default() -> Self {
        Self::from(&InstanceSet::default())
    }
}

impl From<&InstanceSet> for InstanceTable {
    /// Every row of the set, with its payload. See [`InstanceTable::invalid_rows`] for those left out.
    fn from(set: &InstanceSet) -> Self {
        let live_rows = set.live_rows();
        Self {
            table: set.table(),
            taken: RowSet::first(set.len()),
            live_count: live_rows.len() as u32,
            live: live_rows.into_iter().collect(),
            mirror: OnceLock::new(),
            changes: Changes::everything(set.len()),
        }
    }
}

impl InstanceTable {
    /// Puts an instance in a vacant row. Its leaf carries the row.
    pub fn add(&mut self, row: Row, bounds: Aabb) -> Result<(), EditError> {
        self.add_with_payload(row, bounds, row.0)
    }

    /// Puts an instance in a vacant row. Its leaf carries `payload`.
    pub fn add_with_payload(
        &mut self,
        row: Row,
        bounds: Aabb,
        payload: u32,
    ) -> Result<(), EditError> {
        if row.0 >= MAX_INSTANCES {
            return Err(EditError::PastLimit(row));
        }
        if self.bounds(row).is_some() {
            return Err(EditError::Occupied(row));
        }
        if row.get() >= self.table.len() {
            self.table.resize(row.get() + 1, Node::leaf(Aabb::EMPTY, 0));
        }
        self.taken.insert(row);
        self.store(row, Node::leaf(bounds, payload))
    }

    /// Gives an instance a new box. The box that it already has costs no upload.
    #[inline]
    pub fn update(&mut self, row: Row, bounds: Aabb) -> Result<(), EditError> {
        let old = self.bounds(row).ok_or(EditError::Vacant(row))?;
        if old.to_bits() == bounds.to_bits() && self.live.contains(row) {
            return Ok(());
        }
        self.store(row, Node { bounds, ..self.table[row.get()] })
    }

    /// Makes a row vacant.
    pub fn remove(&mut self, row: Row) -> Result<(), EditError> {
        self.bounds(row).ok_or(EditError::Vacant(row))?;
        self.taken.remove(row);
        self.leave_out(row);
        Ok(())
    }

    /// The box in a row, valid or not, unless the row is vacant.
    #[inline]
    pub fn bounds(&self, row: Row) -> Option<&Aabb> {
        self.taken.contains(row).then(|| &self.table[row.get()].bounds)
    }

    /// N: how many instances have a valid box, and so a leaf.
    pub fn live_count(&self) -> u32 {
        self.live_count
    }

    /// The rows that hold an instance with a non-finite or inverted box, ascending.
    pub fn invalid_rows(&self) -> impl Iterator<Item = Row> {
        let rows = (0..self.table.len() as u32).map(Row);
        rows.filter(|&row| self.taken.contains(row) && !self.live.contains(row))
    }

    /// The payloads of the live instances that overlap or touch a box, in any order.
    pub fn overlapping(&self, region: Aabb) -> impl Iterator<Item = u32> {
        self.mirror().tree.leaves_where(move |bounds| {
            bounds.min.cmple(region.max).all() && bounds.max.cmpge(region.min).all()
        })
    }

    /// The payloads of the live instances whose boxes a ray enters, in any order.
    pub fn along(&self, ray: Ray) -> impl Iterator<Item = u32> {
        self.mirror().tree.leaves_where(move |bounds| ray.entry(bounds).is_some())
    }

    pub(super) fn entries(&self) -> &[Node] {
        &self.table
    }

    /// Appends the live rows from `first` on, ascending.
    pub(super) fn list_live_rows(&self, first: Row, list: &mut Vec<Row>) {
        self.live.list_from(first, list);
    }

    /// Each live row with its leaf, ascending.
    pub(super) fn leaves(&self) -> impl Iterator<Item = (Row, &Node)> {
        (0..).map(Row).zip(&self.table).filter(|&(row, _)| self.live.contains(row))
    }

    pub(super) fn legacy_build(&self) -> LegacyBuild {
        build_from(|| &self.mirror().tree)
    }

    #[inline]
    fn store(&mut self, row: Row, leaf: Node) -> Result<(), EditError> {
        self.table[row.get()] = leaf;
        if !leaf.bounds.is_valid() {
            self.leave_out(row);
            return Err(EditError::InvalidBox(row));
        }
        if !self.live.contains(row) {
            self.live.insert(row);
            self.live_count += 1;
            self.changes.note_member(row);
        }
        self.changes.entries.insert(row);
        self.changes.tree = true;
        if let Some(mirror) = self.mirror.get_mut() {
            mirror.place(row, &leaf);
        }
        Ok(())
    }

    fn leave_out(&mut self, row: Row) {
        if self.live.contains(row) {
            self.live.remove(row);
            self.live_count -= 1;
            self.changes.note_member(row);
            if let Some(mirror) = self.mirror.get_mut() {
                mirror.remove(row);
            }
        }
    }

    fn mirror(&self) -> &Mirror {
        self.mirror.get_or_init(|| {
            let mut mirror = Mirror::default();
            self.leaves().for_each(|(row, leaf)| mirror.place(row, leaf));
            mirror
        })
    }
}
