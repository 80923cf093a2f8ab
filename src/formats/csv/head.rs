//! The top of a table: its separator, its header if it has one, and where its rows start.

use std::borrow::Cow;

use anyhow::{Context, Result, bail};
use csv::StringRecord;

use crate::formats::file::{line_at, lines};
use crate::formats::table::{Columns, is_number};

/// Where two split a line equally well the earlier wins, so commas are decimal beside the others.
const SEPARATORS: [u8; 5] = *b"\t;|, ";
/// How many lines of titles and notes may stand above the table.
const MAX_TITLE_LINES: usize = 100;
const MAX_LINE_BYTES: usize = 1 << 16;

pub struct Head {
    pub separator: u8,
    /// `None` without a header.
    pub columns: Option<Columns>,
    pub names: Vec<String>,
    /// The number of cells in a row, but for empty ones at its end.
    pub width: usize,
    /// The offset of the first row.
    pub start: usize,
    /// Whether a space follows each separator.
    is_padded: bool,
}

impl Head {
    pub fn find(text: &str) -> Result<Self> {
        let mut top = Vec::new();
        for (offset, line) in lines(text).take(MAX_TITLE_LINES + 1) {
            if line.len() > MAX_LINE_BYTES {
                bail!("line {} is past the limit of 64 KiB", line_at(text, offset));
            }
            let line = Line::split(offset, line);
            if let Ok(columns) = Columns::from_names(&line.cells) {
                return Ok(line.into_header(columns));
            }
            let holds_a_box = line.numbers >= 6 && is_number(&line.cells[0]);
            top.push(line);
            if holds_a_box {
                break;
            }
        }
        // Whatever looks like a header or a row is read as one: skipping it could hide a mistake.
        match top.into_iter().find(|line| line.is_row() || line.is_header()) {
            Some(line) if line.is_row() => Ok(line.into_first_row()),
            Some(line) => {
                let place = || format!("the header on line {}", line_at(text, line.offset));
                let columns = Columns::from_names(&line.cells).with_context(place)?;
                Ok(line.into_header(columns))
            }
            None => bail!(
                "there is no header such as min_x,min_y,min_z,max_x,max_y,max_z and no row of \
                 numbers in the first {MAX_TITLE_LINES} lines"
            ),
        }
    }

    /// The `csv` crate only sees a quote that follows the separator directly.
    pub fn unpadded<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let (top, rows) = text.split_at(self.start);
        if !self.is_padded || !rows.contains('"') {
            return text.into();
        }
        let separator = char::from(self.separator);
        [top, &rows.replace(&format!("{separator} \""), &format!("{separator}\""))].concat().into()
    }
}

pub fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes())
}

/// A record's cells, trimmed. A run of spaces is a single separator.
pub fn cells(record: &StringRecord, separator: u8) -> impl Iterator<Item = &str> {
    record.iter().map(str::trim).filter(move |cell| separator != b' ' || !cell.is_empty())
}

/// One line, split at the separator that makes the most sense of it.
#[derive(Default)]
struct Line<'a> {
    offset: usize,
    text: &'a str,
    separator: u8,
    cells: Vec<String>,
    numbers: usize,
    coordinates: usize,
}

impl<'a> Line<'a> {
    fn split(offset: usize, text: &'a str) -> Self {
        let candidates = SEPARATORS.map(|separator| {
            // NumPy writes its header as a comment.
            let bare = text.strip_prefix("# ").unwrap_or(text);
            let record =
                reader(bare, separator).into_records().flatten().next().unwrap_or_default();
            let cells: Vec<_> = cells(&record, separator).map(String::from).collect();
            let is_comment = text.starts_with('#');
            let numbers = cells.iter().filter(|cell| !is_comment && is_number(cell)).count();
            let coordinates = cells.iter().filter(|cell| Columns::is_coordinate(cell)).count();
            Self { offset, text, separator, cells, numbers, coordinates }
        });
        let sense = |line: &Self| ((line.numbers + line.coordinates).min(6), line.cells.len() >= 6);
        candidates.into_iter().rev().max_by_key(sense).unwrap_or_default()
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn is_row(&self) -> bool {
        self.numbers >= 6 || (self.numbers >= 2 && 2 * self.numbers > self.filled())
    }

    /// Six words between spaces are more likely a title.
    fn is_header(&self) -> bool {
        self.coordinates >= 2 || (self.filled() >= 6 && self.separator != b' ')
    }

    fn into_first_row(self) -> Head {
        Head {
            separator: self.separator,
            columns: None,
            names: Vec::new(),
            width: self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1),
            start: self.offset,
            is_padded: self.text.contains(&format!("{} ", char::from(self.separator))),
        }
    }

    fn into_header(self, columns: Columns) -> Head {
        let (names, start) = (self.cells.clone(), self.offset + self.text.len());
        Head { columns: Some(columns), names, start, ..self.into_first_row() }
    }
}
