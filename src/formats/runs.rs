//! Writing long lists as text, on all cores.

use std::io::Write;
use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;

const RUN_ITEMS: usize = 2048;
/// This many runs are in memory at a time.
const BATCH_RUNS: usize = 32;

/// Has `format` turn each run of `count` items into text, and writes those in order.
pub fn write(
    count: usize,
    out: &mut dyn Write,
    format: impl Fn(Range<usize>, &mut Vec<u8>) -> Result<()> + Sync,
) -> Result<()> {
    let starts = Vec::from_iter((0..count).step_by(RUN_ITEMS));
    for batch in starts.chunks(BATCH_RUNS) {
        let texts = batch.par_iter().map(|&start| {
            let mut text = Vec::new();
            format(start..count.min(start + RUN_ITEMS), &mut text).map(|()| text)
        });
        out.write_all(&texts.collect::<Result<Vec<_>>>()?.concat())?;
    }
    Ok(())
}
