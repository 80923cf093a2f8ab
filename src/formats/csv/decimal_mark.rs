//! Whether the commas and points in a table's numbers are decimal. Cells are read as if they were,
//! and this refuses the table where they might group thousands instead.

use anyhow::{Result, bail};

use crate::formats::quoted;

/// A cell: the offset of its row, and its column from 0.
#[derive(Clone, Copy)]
pub struct CellPosition {
    pub offset: usize,
    pub column: usize,
}

/// The evidence of the numbers so far.
#[derive(Default)]
pub struct DecimalMarks {
    point: Mark,
    comma: Mark,
    has_unmarked_number: bool,
}

#[derive(Default)]
struct Mark {
    first: Option<(CellPosition, String)>,
    /// It stands somewhere that no thousands separator could.
    is_decimal: bool,
}

impl DecimalMarks {
    #[inline]
    pub fn note(&mut self, number: &str, place: CellPosition) {
        let mark = match number.bytes().find(|byte| matches!(byte, b'.' | b',')) {
            Some(b'.') => &mut self.point,
            Some(_) => &mut self.comma,
            None => {
                self.has_unmarked_number = true;
                return;
            }
        };
        if !mark.is_decimal {
            mark.first.get_or_insert_with(|| (place, number.into()));
            mark.is_decimal = !may_group_thousands(number);
        }
    }

    /// Adds the evidence of later rows.
    pub fn then(self, later: Self) -> Self {
        let both = |a: Mark, b: Mark| Mark {
            first: a.first.or(b.first),
            is_decimal: a.is_decimal || b.is_decimal,
        };
        Self {
            point: both(self.point, later.point),
            comma: both(self.comma, later.comma),
            has_unmarked_number: self.has_unmarked_number || later.has_unmarked_number,
        }
    }

    pub fn check(&self, separator: u8, describe: impl Fn(CellPosition) -> String) -> Result<()> {
        // Spreadsheets separate with semicolons just where the comma is decimal. A program that
        // prints three decimals does so in every number.
        let has_semicolons = separator == b';';
        let (name, (place, number)) = match (&self.comma.first, &self.point.first) {
            (Some((comma, number)), Some((point, _))) => bail!(
                "{}: {} has a comma, but {} has a point; use one decimal mark and no \
                 thousands separators",
                describe(*comma),
                quoted(number),
                describe(*point)
            ),
            (Some(comma), None) if !self.comma.is_decimal && !has_semicolons => ("comma", comma),
            (None, Some(point))
                if !self.point.is_decimal && has_semicolons && self.has_unmarked_number =>
            {
                ("point", point)
            }
            _ => return Ok(()),
        };
        bail!(
            "{}: the {name} in {} could be a decimal mark or a thousands separator; save the table \
             with commas between cells, decimal points and no thousands separators",
            describe(*place),
            quoted(number)
        )
    }
}

fn may_group_thousands(number: &str) -> bool {
    let digits = number.trim_start_matches(['-', '+', '\u{2212}']);
    digits.split_once([',', '.']).is_some_and(|(before, after)| {
        let is_group = after.len() == 3 && after.bytes().all(|byte| byte.is_ascii_digit());
        (1..=3).contains(&before.len()) && !before.starts_with('0') && is_group
    })
}
