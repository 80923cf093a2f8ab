//! The input of every build.

use std::sync::Arc;

use rayon::prelude::*;

use crate::tlas::{Aabb, Node, Row};

/// Instances in source order. Invalid boxes stay in, so that every row keeps its number.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InstanceSet {
    boxes: Vec<Aabb>,
    ids: Option<Ids>,
    /// Shared, because the copies of one mesh all carry its name. Empty where a row has none.
    names: Option<Vec<Arc<str>>>,
}

/// Two rows have one id, so their leaves could not be told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("rows {} and {} both have the id {id}; ids must differ", rows[0], rows[1])]
pub struct DuplicateId {
    /// The lowest id that is repeated.
    pub id: u32,
    /// The first two rows that have it.
    pub rows: [Row; 2],
}

impl InstanceSet {
    /// Instances whose payloads are their rows.
    pub fn new(boxes: Vec<Aabb>) -> Self {
        Self { boxes, ids: None, names: None }
    }

    /// Makes these ids the payloads.
    ///
    /// # Panics
    /// Unless there is one id for each row.
    pub fn with_ids(self, ids: Vec<u32>) -> Result<Self, DuplicateId> {
        assert_eq!(ids.len(), self.len(), "one id for each row");
        let ids = Ids::new(ids);
        match ids.sorted.array_windows().find(|[a, b]| a.0 == b.0) {
            Some([(id, first), (_, second)]) => {
                Err(DuplicateId { id: *id, rows: [*first, *second] })
            }
            None => Ok(Self { ids: Some(ids), ..self }),
        }
    }

    /// Names the rows. An empty name is no name.
    ///
    /// # Panics
    /// Unless there is one name for each row.
    #[must_use]
    pub fn with_names(self, names: Vec<Arc<str>>) -> Self {
        assert_eq!(names.len(), self.len(), "one name for each row");
        Self { names: names.iter().any(|name| !name.is_empty()).then_some(names), ..self }
    }

    /// The same rows with no names.
    #[must_use]
    pub fn without_names(self) -> Self {
        Self { names: None, ..self }
    }

    /// The number of rows, valid or not.
    pub fn len(&self) -> usize {
        self.boxes.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.boxes.is_empty()
    }

    /// Every row, ascending.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row> + use<> {
        (0..self.len() as u32).map(Row)
    }

    /// Every row's box, valid or not.
    pub fn boxes(&self) -> &[Aabb] {
        &self.boxes
    }

    /// The boxes, to change in place. Rows keep their payloads and names.
    pub fn boxes_mut(&mut self) -> &mut [Aabb] {
        &mut self.boxes
    }

    /// Every row's id, if the source has ids.
    pub fn ids(&self) -> Option<&[u32]> {
        self.ids.as_ref().map(|ids| &*ids.by_row)
    }

    /// What the row's leaf carries: its id if the source has ids, otherwise the row.
    pub fn payload(&self, row: Row) -> u32 {
        self.ids.as_ref().map_or(row.0, |ids| ids.by_row[row.get()])
    }

    /// The row whose leaf carries the payload, if there is one. A binary search at worst.
    pub fn row_of(&self, payload: u32) -> Option<Row> {
        let Some(Ids { sorted, .. }) = &self.ids else {
            return ((payload as usize) < self.len()).then_some(Row(payload));
        };
        Some(sorted[sorted.binary_search_by_key(&payload, |(id, _)| *id).ok()?].1)
    }

    /// What the source calls the row, if anything.
    pub fn name(&self, row: Row) -> Option<&str> {
        Some(&**self.names.as_ref()?.get(row.get())?).filter(|name| !name.is_empty())
    }

    /// The union of the valid boxes, or [`Aabb::EMPTY`] if there are none.
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.boxes.iter().filter(|bounds| bounds.is_valid()))
    }

    /// The rows that a builder gets, ascending: those with a valid box.
    pub fn live_rows(&self) -> Vec<Row> {
        self.rows().filter(|row| self.boxes[row.get()].is_valid()).collect()
    }

    /// The instance table: each row as the leaf that it becomes.
    pub fn table(&self) -> Vec<Node> {
        self.rows().map(|row| Node::leaf(self.boxes[row.get()], self.payload(row))).collect()
    }

    /// The first `count` rows, or all of them if there are fewer.
    #[must_use]
    pub fn first(&self, count: usize) -> Self {
        let kept = ..count.min(self.len());
        Self {
            boxes: self.boxes[kept].to_vec(),
            ids: self.ids().map(|ids| Ids::new(ids[kept].to_vec())),
            names: self.names.as_ref().map(|names| names[kept].to_vec()),
        }
    }

    /// The given rows, numbered again from 0. Each keeps its payload, now as an id.
    ///
    /// # Panics
    /// Unless the rows exist and are strictly ascending.
    #[must_use]
    pub fn subset(&self, rows: &[Row]) -> Self {
        assert!(rows.is_sorted_by(|a, b| a < b), "rows are strictly ascending");
        let pick =
            |names: &Vec<Arc<str>>| rows.iter().map(|row| names[row.get()].clone()).collect();
        Self {
            boxes: rows.iter().map(|row| self.boxes[row.get()]).collect(),
            ids: Some(Ids::new(rows.iter().map(|row| self.payload(*row)).collect())),
            names: self.names.as_ref().map(pick),
        }
    }
}

/// Ids, to be looked up in either direction.
#[derive(Clone, Debug, PartialEq)]
struct Ids {
    by_row: Vec<u32>,
    sorted: Vec<(u32, Row)>,
}

impl Ids {
    fn new(by_row: Vec<u32>) -> Self {
        let mut sorted: Vec<_> = by_row.iter().copied().zip((0..).map(Row)).collect();
        sorted.par_sort_unstable();
        Self { by_row, sorted }
    }
}
