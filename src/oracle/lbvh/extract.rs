//! Extract: the live rows become leaves, and their union the scene bounds.

use crate::scene::InstanceSet;
use crate::tlas::Aabb;

const SIGN: u32 = 1 << 31;

/// What extract writes.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaves {
    /// The box of each live row, in row order.
    pub boxes: Vec<Aabb>,
    /// The payload of each live row.
    pub payloads: Vec<u32>,
    /// The union of the boxes.
    pub bounds: Aabb,
}

/// Gathers the live rows.
pub fn extract(instances: &InstanceSet) -> Leaves {
    let rows = instances.live_rows();
    let boxes: Vec<Aabb> = rows.iter().map(|row| instances.boxes()[row.get()]).collect();
    let payloads = rows.iter().map(|&row| instances.payload(row)).collect();
    Leaves { bounds: Aabb::around(&boxes), boxes, payloads }
}

/// The scene bounds as the GPU holds them: six keys that sort as the floats do.
pub fn bounds_cell(bounds: &Aabb) -> [u32; 6] {
    bounds.to_bits().map(|bits| if bits & SIGN == 0 { bits ^ SIGN } else { !bits })
}

/// The inverse of [`bounds_cell`].
pub fn scene_bounds(cell: [u32; 6]) -> Aabb {
    bytemuck::cast(cell.map(|key| if key & SIGN == 0 { !key } else { key ^ SIGN }))
}
