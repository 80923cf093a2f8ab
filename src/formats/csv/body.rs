//! The rows of a table, read in parallel runs.

use std::ops::Range;

use anyhow::{Result, anyhow, bail};
use csv::StringRecord;
use rayon::prelude::*;

use super::decimal_mark::{CellPosition, DecimalMarks};
use super::formula;
use super::head::{Head, cells, reader};
use crate::formats::file::{line_at, lines};
use crate::formats::table::{Columns, Instance, Rows, is_number};
use crate::formats::{check_instance_count, quoted};
use crate::scene::{InstanceSet, MAX_INSTANCES};

const RUN_BYTES: usize = 1 << 20;
/// Six digits, five separators and a line end.
const SHORTEST_ROW: usize = 12;

pub struct Body<'a> {
    pub text: &'a str,
    pub head: &'a Head,
    pub columns: &'a Columns,
}

impl Body<'_> {
    pub fn read(&self) -> Result<InstanceSet> {
        let rows = &self.text[self.head.start..];
        if rows.len() / SHORTEST_ROW >= MAX_INSTANCES as usize {
            check_instance_count(lines(rows).count() as u64)?;
        }
        // Collected twice, so that the error is always the first in the file.
        let runs: Vec<_> = self.runs().into_par_iter().map(|run| self.read_run(run)).collect();
        let (rows, marks): (Vec<_>, Vec<_>) = runs.into_iter().collect::<Result<_>>()?;
        let marks = marks.into_iter().fold(DecimalMarks::default(), DecimalMarks::then);
        marks.check(self.head.separator, |place| self.describe(place))?;
        Rows::join(rows)
    }

    /// Pieces of the text that end at line ends. Within quotes a line end is none, so a table with
    /// quotes stays whole.
    fn runs(&self) -> Vec<Range<usize>> {
        let (mut start, bytes) = (self.head.start, self.text.as_bytes());
        let length = if bytes[start..].contains(&b'"') { bytes.len() } else { RUN_BYTES };
        let mut runs = Vec::new();
        while start < bytes.len() {
            let line_end = (start + length..bytes.len()).find(|at| b"\r\n".contains(&bytes[*at]));
            let end = line_end.unwrap_or(bytes.len());
            runs.push(start..end);
            start = end;
        }
        runs
    }

    fn read_run(&self, run: Range<usize>) -> Result<(Rows, DecimalMarks)> {
        let text = &self.text[run.clone()];
        let has_quotes = text.contains('"');
        let (mut rows, mut marks) = (Rows::default(), DecimalMarks::default());
        let (mut reader, mut record) = (reader(text, self.head.separator), StringRecord::new());
        while reader.read_record(&mut record)? {
            let offset = run.start + record.position().map_or(0, |at| at.byte() as usize);
            let mut row = Vec::with_capacity(record.len());
            row.extend(cells(&record, self.head.separator));
            if has_quotes {
                self.check_quotes(offset, &row)?;
            }
            if row.iter().all(|cell| cell.is_empty()) || self.is_comment(&row) {
                continue;
            }
            self.check_width(offset, &row)?;
            let instance = self.columns.read(|column| row[column]).map_err(|bad| {
                anyhow!(
                    "{}: {}",
                    self.describe(CellPosition { offset, column: bad.column }),
                    bad.problem
                )
            })?;
            rows.push(Instance { name: formula::unescaped(instance.name), ..instance });
            // An id is whole in any table, so only a mark in it says anything.
            let is_evidence =
                |&at: &usize| self.columns.is_coordinate_at(at) || row[at].contains([',', '.']);
            for column in self.columns.numeric().filter(is_evidence) {
                marks.note(row[column], CellPosition { offset, column });
            }
        }
        Ok((rows, marks))
    }

    /// A row of the table can start with a comment's mark too, in a name, an id or a failed formula.
    fn is_comment(&self, row: &[&str]) -> bool {
        let Some(text) = row[0].strip_prefix('#').or(row[0].strip_prefix("//")) else {
            return false;
        };
        let is_commented_out = self.columns.is_coordinate_at(0) && is_number(text);
        let is_row = row.len() >= self.head.width
            && (is_spreadsheet_error(row[0]) || row.iter().filter(|c| is_number(c)).count() >= 3);
        is_commented_out || !is_row
    }

    /// One cell too few or too many moves the others into the wrong columns.
    fn check_width(&self, offset: usize, row: &[&str]) -> Result<()> {
        let (width, found) = (self.head.width, row.len());
        if found >= width && row[width..].iter().all(|cell| cell.is_empty()) {
            return Ok(());
        }
        let model = if self.head.names.is_empty() { "the first row" } else { "the header" };
        let hint = match self.head.separator {
            b',' if found > width => "; a comma within a number or a name needs quotes round it",
            _ => "",
        };
        let (line, start) = (self.line(offset), quoted(row[0]));
        let cells = if found == 1 { format!("only {start}") } else { format!("{found} cells") };
        bail!("line {line} has {cells}, but {model} has {width} cells{hint}")
    }

    /// A quote that is never closed would take the rows below it for part of a name.
    fn check_quotes(&self, offset: usize, row: &[&str]) -> Result<()> {
        let separator = char::from(self.head.separator);
        let is_row = |line: &str| line.split(separator).filter(|cell| is_number(cell)).count() >= 6;
        let holds_a_row = |cell: &&str| lines(cell).skip(1).any(|(_, line)| is_row(line));
        if let Some(column) = row.iter().position(holds_a_row) {
            bail!("{}: a quote is not closed", self.describe(CellPosition { offset, column }));
        }
        Ok(())
    }

    fn describe(&self, CellPosition { offset, column }: CellPosition) -> String {
        let name = self.head.names.get(column).map(|name| format!(" ({})", name.escape_debug()));
        format!("line {}, column {}{}", self.line(offset), column + 1, name.unwrap_or_default())
    }

    /// A record's offset comes before any blank lines above it.
    fn line(&self, offset: usize) -> usize {
        let blank = self.text.bytes().skip(offset).take_while(|byte| b"\r\n".contains(byte));
        line_at(self.text, offset + blank.count())
    }
}

/// `#N/A`, `#REF!` and the like in any language, or the `####` of a column that was too narrow.
fn is_spreadsheet_error(cell: &str) -> bool {
    let is_part = |letter: char| letter.is_uppercase() || "#/0!?¡¿".contains(letter);
    cell.strip_prefix('#').is_some_and(|rest| !rest.is_empty() && rest.chars().all(is_part))
}
