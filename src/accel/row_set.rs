//! A set of rows, one bit each.

use std::ops::Range;

use crate::tlas::Row;

const WORD_BITS: usize = u64::BITS as usize;
/// Each run becomes a copy command. Up to this many cost too little to matter.
const FEW_RUNS: usize = 16;
/// Uploading this many unchanged rows takes about as long as recording one more command.
const CHEAP_GAP: usize = 512;

#[derive(Clone, Debug, Default)]
pub struct RowSet {
    words: Vec<u64>,
}

impl RowSet {
    /// The first `count` rows.
    pub fn first(count: usize) -> Self {
        let mut words = vec![u64::MAX; count / WORD_BITS];
        words.push((1 << (count % WORD_BITS)) - 1);
        Self { words }
    }

    pub fn insert(&mut self, row: Row) {
        let word = row.get() / WORD_BITS;
        if word >= self.words.len() {
            self.words.resize(word + 1, 0);
        }
        self.words[word] |= 1 << (row.get() % WORD_BITS);
    }

    pub fn remove(&mut self, row: Row) {
        if let Some(word) = self.words.get_mut(row.get() / WORD_BITS) {
            *word &= !(1 << (row.get() % WORD_BITS));
        }
    }

    pub fn contains(&self, row: Row) -> bool {
        self.words
            .get(row.get() / WORD_BITS)
            .is_some_and(|word| word >> (row.get() % WORD_BITS) & 1 == 1)
    }

    /// Appends the rows from `first` on, ascending.
    pub fn list_from(&self, first: Row, list: &mut Vec<Row>) {
        for run in joined(self.runs_within_words(first.get() / WORD_BITS), 0) {
            list.extend((first.0.max(run.start as u32)..run.end as u32).map(Row));
        }
    }

    /// Empties the set into ascending runs that cover it: exact ones if they are few.
    pub fn take_runs(&mut self) -> Vec<Range<usize>> {
        let runs = joined(self.runs_within_words(0), 0);
        self.words.clear();
        if runs.len() <= FEW_RUNS { runs } else { joined(runs, CHEAP_GAP) }
    }

    fn runs_within_words(&self, first_word: usize) -> impl Iterator<Item = Range<usize>> {
        let occupied =
            self.words.iter().enumerate().skip(first_word).filter(|(_, word)| **word != 0);
        occupied.flat_map(|(index, &word)| {
            let mut rest = word;
            std::iter::from_fn(move || {
                let start = (rest != 0).then(|| rest.trailing_zeros())?;
                let end = start + (rest >> start).trailing_ones();
                rest &= u64::MAX.unbounded_shl(end);
                Some(index * WORD_BITS + start as usize..index * WORD_BITS + end as usize)
            })
        })
    }
}

fn joined(runs: impl IntoIterator<Item = Range<usize>>, widest_gap: usize) -> Vec<Range<usize>> {
    let mut joined: Vec<Range<usize>> = Vec::new();
    for run in runs {
        match joined.last_mut() {
            Some(last) if run.start - last.end <= widest_gap => last.end = run.end,
            _ => joined.push(run),
        }
    }
    joined
}

impl FromIterator<Row> for RowSet {
    fn from_iter<I: IntoIterator<Item = Row>>(rows: I) -> Self {
        let mut set = Self::default();
        rows.into_iter().for_each(|row| set.insert(row));
        set
    }
}
