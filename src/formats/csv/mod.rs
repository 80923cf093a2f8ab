//! CSV and TSV, as people and tools save them.

mod body;
mod decimal_mark;
mod formula;
mod head;

use std::fmt::Write as _;
use std::io::Write;
use std::str::Split;

use anyhow::{Result, bail};

use super::file::lines;
use super::runs;
use super::table::{Columns, ExactFloat};
use crate::scene::InstanceSet;
use crate::tlas::Row;
use body::Body;
use head::Head;

pub fn read(text: &str) -> Result<InstanceSet> {
    let head = Head::find(text)?;
    let text = head.unpadded(text);
    let read = |columns: &Columns| Body { text: &text, head: &head, columns }.read();
    match &head.columns {
        Some(columns) => read(columns),
        None if has_numbered_columns(&text[head.start..], head.separator) => bail!(
            "the first row could be a box or the column numbers that pandas writes; \
             put a header such as min_x,min_y,min_z,max_x,max_y,max_z in its place or above it"
        ),
        None if head.width == 6 => read(&Columns::corners(0, None)),
        None if head.width == 7 => {
            choose(read(&Columns::corners(0, Some(6))), read(&Columns::corners(1, Some(0))))
        }
        None => bail!(
            "there is no header, and the rows have {} cells where a box has 6, or 7 with an id; \
             add a header such as min_x,min_y,min_z,max_x,max_y,max_z",
            head.width
        ),
    }
}

/// Whether the first row is 0, 1, 2 and so on, above a row of nothing but fractions.
fn has_numbered_columns(text: &str, separator: u8) -> bool {
    let mut rows = lines(text).map(|(_, line)| line.split(char::from(separator)));
    let counts_up = |row: Split<char>| (0..).zip(row).all(|(at, cell)| cell.parse() == Ok(at));
    rows.next().is_some_and(counts_up)
        && rows.next().is_some_and(|mut row| row.all(|cell| cell.contains(['.', ',', 'e'])))
}

/// Seven nameless columns have the id first or last. Only a reading that rules out the other counts.
fn choose(id_last: Result<InstanceSet>, id_first: Result<InstanceSet>) -> Result<InstanceSet> {
    let is_sound = |set: &InstanceSet| set.boxes().iter().all(|bounds| bounds.is_valid());
    match (id_last, id_first) {
        (Ok(set), Err(_)) | (Err(_), Ok(set)) if is_sound(&set) => Ok(set),
        (Ok(last), Ok(first)) if is_sound(&last) != is_sound(&first) => {
            Ok(if is_sound(&last) { last } else { first })
        }
        (Err(last), Err(first)) if last.to_string() == first.to_string() => Err(last),
        (Err(last), Err(first)) => {
            bail!(
                "there is no header such as min_x,min_y,min_z,max_x,max_y,max_z,id. \
                 With the id last, {last:#}. With the id first, {first:#}"
            )
        }
        _ => bail!(
            "there is no header, and the id could be the first or the last of the 7 columns; \
             add a header such as min_x,min_y,min_z,max_x,max_y,max_z,id"
        ),
    }
}

/// Writes the plain form, with the id and name columns where the set has them.
pub fn write(set: &InstanceSet, separator: u8, out: &mut dyn Write) -> Result<()> {
    let names = || set.rows().filter_map(|row| set.name(row));
    let has_names = names().next().is_some();
    // A spreadsheet may split at any of these, and what follows one could start a formula.
    let splits = names().any(|name| name.contains([',', ';', '\t']));
    let quotes = if splits { csv::QuoteStyle::NonNumeric } else { csv::QuoteStyle::Necessary };
    let mut builder = csv::WriterBuilder::new();
    builder.delimiter(separator).quote_style(quotes);

    let header = ["min_x", "min_y", "min_z", "max_x", "max_y", "max_z"].into_iter();
    let header = header.chain(set.ids().map(|_| "id")).chain(has_names.then_some("name"));
    writeln!(out, "{}", Vec::from_iter(header).join(&char::from(separator).to_string()))?;
    runs::write(set.len(), out, |rows, text| {
        let (mut writer, mut cell) = (builder.from_writer(text), String::new());
        for row in rows {
            let mut write_cell = |value: &dyn std::fmt::Display| -> Result<()> {
                cell.clear();
                write!(cell, "{value}")?;
                Ok(writer.write_field(&cell)?)
            };
            for bits in set.boxes()[row].to_bits() {
                write_cell(&ExactFloat(f32::from_bits(bits)))?;
            }
            if let Some(ids) = set.ids() {
                write_cell(&ids[row])?;
            }
            if has_names {
                let name = set.name(Row(row as u32)).unwrap_or("").trim();
                write_cell(&format_args!("{}{name}", formula::escape_for(name)))?;
            }
            writer.write_record(None::<&[u8]>)?;
        }
        Ok(writer.flush()?)
    })
}
