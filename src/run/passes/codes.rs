//! Wrong Morton codes, in cells of the grid. The first wrong code is seldom the one that matters.

use super::check::{Mismatch, Suspects};
use crate::tlas::Row;

const AXES: [char; 3] = ['x', 'y', 'z'];
const BITS_AN_AXIS: usize = 10;

/// Counts the wrong ones among each row's actual and expected code, and names the row that is
/// furthest from its cell.
pub fn mismatch(codes: impl ExactSizeIterator<Item = (Row, [u32; 2])>) -> Option<Mismatch> {
    let total = codes.len();
    let wrong = Vec::from_iter(codes.filter(|(_, [actual, expected])| actual != expected));
    let offsets = wrong.iter().flat_map(|&(row, codes)| {
        (0..AXES.len()).map(move |axis| (row, codes, axis, codes.map(|code| cell(code, axis))))
    });
    let (row, codes, axis, [actual, expected]) =
        offsets.min_by_key(|(.., [a, b])| std::cmp::Reverse(a.abs_diff(*b)))?;
    let how = match actual.abs_diff(expected) {
        0 => format!("in no cell but in their top two bits; row {row} has {:#010x}", codes[0]),
        1 => format!(
            "by one cell at most; row {row} has {} cell {actual} for {expected}",
            AXES[axis]
        ),
        cells => format!(
            "by up to {cells} cells; the worst is row {row}, whose {} cell is {actual} for {expected}",
            AXES[axis]
        ),
    };
    let message = format!("{} of {total} codes are off, {how}", wrong.len());
    Some(Mismatch { message, node: None, row: Some(row), suspects: Suspects::Itself })
}

fn cell(code: u32, axis: usize) -> u32 {
    (0..BITS_AN_AXIS).map(|bit| (code >> (AXES.len() * bit + axis) & 1) << bit).sum()
}
