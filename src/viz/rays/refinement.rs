//! The order in which a picture's pixels are traced: a coarse grid first, then grids twice as fine.

use std::ops::Range;

use glam::UVec2;

/// How many grids there are. The coarsest has one sample for 32 × 32 pixels.
pub const LEVELS: usize = 6;

/// Rows of one grid, to be traced in one draw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Band {
    /// Samples lie 2^level pixels apart.
    pub level: usize,
    pub rows: Range<u32>,
    /// Whether the next coarser grid is traced, and with it a quarter of this one.
    pub refining: bool,
}

/// The progress of one picture through the grids.
#[derive(Clone, Debug, Default)]
pub struct Refinement {
    finest_whole_level: Option<usize>,
    rows_of_next_level: u32,
}

impl Refinement {
    /// The finest grid that can be shown.
    pub fn level(&self) -> Option<usize> {
        self.finest_whole_level
    }

    /// Takes about `rays` more samples, unless all are traced. The first band is always a whole grid.
    pub fn advance(&mut self, size: UVec2, rays: u32) -> Option<Band> {
        let Some(coarser) = self.finest_whole_level else {
            let fits = |&level: &usize| grid(size, level).element_product() <= rays;
            let level = (0..LEVELS).find(fits).unwrap_or(LEVELS - 1);
            self.finest_whole_level = Some(level);
            return Some(Band { level, rows: 0..grid(size, level).y, refining: false });
        };
        let level = coarser.checked_sub(1)?;
        let (grid, start) = (grid(size, level), self.rows_of_next_level);
        let end = grid.y.min(start + (rays / grid.x).max(1));
        self.rows_of_next_level = end;
        if end == grid.y {
            *self = Self { finest_whole_level: Some(level), rows_of_next_level: 0 };
        }
        Some(Band { level, rows: start..end, refining: true })
    }
}

/// The columns and rows of samples at one level.
pub fn grid(size: UVec2, level: usize) -> UVec2 {
    size.map(|pixels| pixels.div_ceil(1 << level))
}
