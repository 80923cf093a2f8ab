//! Boxes as little-endian floats at a fixed stride, as they lie in an engine's buffer.

use std::io::{BufReader, Read, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use glam::Vec3;

use super::{check_instance_count, file};
use crate::scene::InstanceSet;
use crate::tlas::Aabb;

const CORNER_BYTES: u32 = size_of::<Vec3>() as u32;

/// A few invalid boxes are more likely a test of invalid boxes.
const FEWEST_TO_DOUBT: usize = 4;
/// The stride and the max corner's offset of the usual padded boxes.
const PADDED: [(u32, u32); 3] = [(32, 16), (32, 12), (28, 12)];

/// Where the boxes lie in a raw file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RawLayout {
    /// Bytes from one box to the next.
    pub stride: u32,
    /// Bytes before the first box's min corner.
    pub offset: u32,
    /// Bytes from a box's min corner to its max corner.
    pub max_offset: u32,
}

impl Default for RawLayout {
    fn default() -> Self {
        Self { stride: 2 * CORNER_BYTES, offset: 0, max_offset: CORNER_BYTES }
    }
}

pub fn read(path: &Path, layout: RawLayout) -> Result<InstanceSet> {
    let [stride, offset, max_offset, corner] =
        [layout.stride, layout.offset, layout.max_offset, CORNER_BYTES].map(i64::from);
    let span = max_offset + corner;
    ensure!(max_offset >= corner, "at --max-offset {max_offset} the two corners overlap");
    ensure!(stride >= span, "--stride {stride} is less than the {span} bytes of a box");

    let (file, length) = file::open(path)?;
    let rest = length.cast_signed() - offset;
    ensure!(rest >= 0, "--offset {offset} is past the end of its {length} bytes");
    // The last box needs no padding after it.
    let (count, left_over) = ((rest + stride - span) / stride, rest % stride);
    check_instance_count(count.cast_unsigned())?;
    ensure!(
        left_over == 0 || left_over >= span,
        "{left_over} bytes are left after {count} boxes of stride {stride}: the file is cut off, \
         or needs --stride and --offset, or is a tree and needs --layout"
    );

    let mut reader = BufReader::with_capacity(1 << 16, file);
    let mut read_after = |gap| -> Result<Vec3> {
        let mut corner = Vec3::ZERO;
        reader.seek_relative(gap)?;
        reader.read_exact(bytemuck::bytes_of_mut(&mut corner))?;
        Ok(corner)
    };
    let mut boxes = Vec::with_capacity(count as usize);
    for index in 0..count {
        let min = read_after(if index == 0 { offset } else { stride - span })?;
        boxes.push(Aabb::new(min, read_after(max_offset - corner)?));
    }
    Ok(InstanceSet::new(boxes))
}

/// If most of the boxes that [`read`] gave are invalid, how the file may be meant instead.
pub fn why_misread(path: &Path, set: &InstanceSet) -> Option<String> {
    let valid = |set: &InstanceSet| set.boxes().iter().filter(|bounds| bounds.is_valid()).count();
    let sound = valid(set);
    if set.len() < FEWEST_TO_DOUBT || 2 * sound > set.len() {
        return None;
    }
    let fits = |layout: &RawLayout| read(path, *layout).is_ok_and(|set| valid(&set) == set.len());
    let padded = PADDED.map(|(stride, max_offset)| RawLayout { stride, offset: 0, max_offset });
    let advice = match padded.into_iter().find(fits) {
        Some(RawLayout { stride, max_offset, .. }) => {
            format!("all are valid with --stride {stride} --max-offset {max_offset}")
        }
        None if sound > 0 => return None,
        None => {
            "a box is six 32-bit floats, never doubles, at the place that --stride, --offset and \
            --max-offset give, and a tree needs --layout auto"
                .into()
        }
    };
    Some(format!(
        "{sound} of {} boxes are valid, so this looks like a wrong layout; {advice}",
        set.len()
    ))
}

/// Writes the default layout.
pub fn write(set: &InstanceSet, out: &mut dyn Write) -> Result<()> {
    let keeps_payloads = set.rows().all(|row| set.payload(row) == row.0);
    ensure!(keeps_payloads, "raw boxes cannot hold the instances' ids; write .csv or .json");
    Ok(out.write_all(bytemuck::cast_slice(set.boxes()))?)
}
