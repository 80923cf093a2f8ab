//! A captured buffer as a typed table, with the oracle's values beside it.

use super::{Unwritten, Words};
use crate::oracle::lbvh;
use crate::tlas::NULL;

/// How a word reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// A count or a payload.
    Integer,
    /// A sort key, whose digits are pairs of hex figures.
    Key,
    /// A node index, or null.
    Link,
    /// A coordinate.
    Float,
    /// A coordinate as a key that sorts as it does.
    OrderedFloat,
}

impl Scalar {
    /// The word as text. Different words never read alike.
    pub fn format(self, word: u32) -> String {
        match self {
            Self::Link if word == NULL => "null".into(),
            Self::Integer | Self::Link => word.to_string(),
            Self::Key => format!("{word:#010x}"),
            Self::Float if f32::from_bits(word).is_nan() => format!("NaN {word:#010x}"),
            Self::Float => format!("{:?}", f32::from_bits(word)),
            Self::OrderedFloat => Self::Float.format(lbvh::scene_bounds([word; 6]).to_bits()[0]),
        }
    }
}

/// One word of each element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    pub name: &'static str,
    pub scalar: Scalar,
}

const fn column(name: &'static str, scalar: Scalar) -> Column {
    Column { name, scalar }
}

const fn node_columns(coordinate: Scalar) -> [Column; 8] {
    [
        column("min x", coordinate),
        column("min y", coordinate),
        column("min z", coordinate),
        column("max x", coordinate),
        column("max y", coordinate),
        column("max z", coordinate),
        column("child_1", Scalar::Link),
        column("child_2", Scalar::Link),
    ]
}

pub const NODES: &[Column] = &node_columns(Scalar::Float);
pub const BOXES: &[Column] = NODES.split_at(6).0;
pub const BOUNDS_CELL: &[Column] = node_columns(Scalar::OrderedFloat).split_at(6).0;
pub const INTEGERS: &[Column] = &[column("value", Scalar::Integer)];
pub const KEYS: &[Column] = &[column("key", Scalar::Key)];
pub const LINKS: &[Column] = &[column("node", Scalar::Link)];

/// What one step left in one buffer.
#[derive(Clone, Debug)]
pub struct BufferTable {
    /// The buffer's name in the shaders.
    pub name: &'static str,
    /// The words of one element.
    pub columns: &'static [Column],
    actual: Words,
    /// Kept only where it differs, which halves the memory of a healthy capture.
    expected: Option<Vec<u32>>,
    mismatches: Vec<u32>,
}

impl BufferTable {
    /// `expected` is as long as `actual`.
    pub fn new(
        name: &'static str,
        columns: &'static [Column],
        actual: Words,
        expected: &[u32],
    ) -> Self {
        let expected = (*actual != *expected).then(|| expected.to_vec());
        let expected_elements = expected.iter().flat_map(|words| words.chunks(columns.len()));
        let pairs = (0..).zip(actual.chunks(columns.len()).zip(expected_elements));
        let mismatches = pairs.filter(|(_, (a, b))| a != b).map(|(element, _)| element).collect();
        Self { name, columns, actual, expected, mismatches }
    }

    /// The number of elements.
    pub fn rows(&self) -> usize {
        self.actual.len() / self.columns.len()
    }

    /// The words that the GPU wrote for an element, one for each column.
    pub fn actual(&self, element: usize) -> &[u32] {
        self.element(&self.actual, element)
    }

    /// The words that the oracle gives for it.
    pub fn expected(&self, element: usize) -> &[u32] {
        self.element(self.expected.as_deref().unwrap_or(&self.actual), element)
    }

    /// The elements that differ, ascending.
    pub fn mismatches(&self) -> &[u32] {
        &self.mismatches
    }

    /// The first mismatch after an element, going round to the start.
    pub fn next_mismatch(&self, after: u32) -> Option<u32> {
        let next = self.mismatches.partition_point(|&element| element <= after);
        self.mismatches.get(next).or(self.mismatches.first()).copied()
    }

    /// Whether a word that the GPU should have written is still garbage.
    pub fn unwritten(&self, element: usize, column: usize) -> Option<Unwritten> {
        self.actual.unwritten(element * self.columns.len() + column)
    }

    /// The first column in which an element is not as expected.
    pub fn first_difference(&self, element: usize) -> Option<usize> {
        self.actual(element).iter().zip(self.expected(element)).position(|(a, b)| a != b)
    }

    /// "is 5, expected 7", for the first column in which a mismatch differs.
    pub fn describe(&self, element: usize) -> String {
        let Some(column) = self.first_difference(element) else { return "is as expected".into() };
        let Column { name, scalar } = self.columns[column];
        let [actual, expected] = [self.actual(element), self.expected(element)]
            .map(|words| scalar.format(words[column]));
        match (self.unwritten(element, column), self.columns.len()) {
            (Some(unwritten), 1) => format!("{unwritten}, expected {expected}"),
            (Some(unwritten), _) => format!("has a {name} that {unwritten}, expected {expected}"),
            (None, 1) => format!("is {actual}, expected {expected}"),
            (None, _) => format!("has {name} {actual}, expected {expected}"),
        }
    }

    fn element<'a>(&self, words: &'a [u32], element: usize) -> &'a [u32] {
        &words[element * self.columns.len()..][..self.columns.len()]
    }
}
