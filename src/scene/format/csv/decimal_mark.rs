//! Whether the commas in a table's numbers are decimal. Cells are read as if they were, and this
//! refuses the table where they might group thousands instead.

use anyhow::{Result, bail};

use crate::scene::format::quoted;

/// A cell: the offset of its row, and its column from 0.
#[derive(Clone, Copy)]
pub struct Place {
    pub offset: usize,
    pub column: usize,
}

/// The evidence of the numbers so far.
#[derive(Default)]
pub struct DecimalMarks {
    first_point: Option<Place>,
    first_comma: Option<(Place, String)>,
    /// Some comma stands where no thousands separator could.
    has_decimal_comma: bool,
}

impl DecimalMarks {
    #[inline]
    pub fn note(&mut self, number: &str, place: Place) {
        match number.bytes().find(|byte| matches!(byte, b'.' | b',')) {
            Some(b'.') => self.first_point = self.first_point.or(Some(place)),
            Some(_) if !self.has_decimal_comma => {
                self.first_comma.get_or_insert_with(|| (place, number.into()));
                self.has_decimal_comma = !may_group_thousands(number);
            }
            _ => {}
        }
    }

    /// Adds the evidence of later rows.
    pub fn then(self, later: Self) -> Self {
        Self {
            first_point: self.first_point.or(later.first_point),
            first_comma: self.first_comma.or(later.first_comma),
            has_decimal_comma: self.has_decimal_comma || later.has_decimal_comma,
        }
    }

    pub fn check(&self, separator: u8, describe: impl Fn(Place) -> String) -> Result<()> {
        let Some((place, number)) = &self.first_comma else { return Ok(()) };
        let (place, number) = (describe(*place), quoted(number));
        if let Some(point) = self.first_point {
            bail!(
                "{place}: {number} has a comma, but {} has a point; use one decimal mark and no \
                 thousands separators",
                describe(point)
            );
        }
        // Spreadsheets separate with semicolons just where the comma is decimal.
        if !self.has_decimal_comma && separator != b';' {
            bail!(
                "{place}: the comma in {number} could be a decimal mark or a thousands separator; \
                 use decimal points and no thousands separators"
            );
        }
        Ok(())
    }
}

fn may_group_thousands(number: &str) -> bool {
    let digits = number.trim_start_matches(|sign: char| !sign.is_ascii_digit() && sign != ',');
    digits.split_once(',').is_some_and(|(before, after)| {
        (1..=3).contains(&before.len()) && !before.starts_with('0') && after.len() == 3
    })
}
