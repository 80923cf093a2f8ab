//! A captured buffer, which a step's tables and the check of the next step share.

use std::ops::{Deref, Range};
use std::sync::Arc;

use super::Unwritten;

/// A buffer's words, or a part of them. A clone copies none.
#[derive(Clone, Debug, Default)]
pub struct Words {
    buffer: Arc<Vec<u32>>,
    range: Range<usize>,
}

impl Words {
    /// Whether a word of these is the garbage that was put in the buffers before the build.
    pub(super) fn unwritten(&self, index: usize) -> Option<Unwritten> {
        Unwritten::of(self[index], self.range.start + index, self.buffer.len())
    }

    pub fn part(&self, range: Range<usize>) -> Self {
        let start = self.range.start + range.start;
        Self { buffer: Arc::clone(&self.buffer), range: start..start + self[range].len() }
    }
}

impl From<Vec<u32>> for Words {
    fn from(words: Vec<u32>) -> Self {
        Self { range: 0..words.len(), buffer: Arc::new(words) }
    }
}

impl Deref for Words {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.buffer[self.range.clone()]
    }
}
