//! The pixels that solids cover. A few large boxes on top of each other cost more than many small ones.

use glam::{Vec3A, Vec3Swizzles};

use super::{Lens, Shape};

/// Filling this many pixels costs about as much as setting a box up.
pub(super) const PIXELS_A_BOX: f32 = 1000.0;
/// Among this few solids, a speck is drawn this many pixels wide, or the picture would look empty.
const FEW_SOLIDS: usize = 500;
const SPECK_PIXELS: f32 = 4.0;

/// Puts the large solids first and front to back, and drops those that lie behind all the pixels
/// that `budget` boxes may fill. Returns how many it dropped.
pub(super) fn limit_overdraw(solids: &mut Vec<Shape>, lens: &Lens, budget: usize) -> usize {
    let (forward, picture) = (lens.forward(), lens.size().element_product() as f32);
    let mut large = Vec::new();
    solids.retain(|solid| {
        let (near, far) = (Vec3A::from(solid.near), Vec3A::from(solid.far));
        let (extent, depth) = ((far - near).abs(), near.dot(forward));
        let silhouette = (extent.yzx() * extent.zxy()).dot(forward.abs());
        let pixels =
            (silhouette / lens.pixel_at(near.midpoint(far).dot(forward)).powi(2)).min(picture);
        if pixels > PIXELS_A_BOX {
            large.push((depth, pixels, *solid));
        }
        pixels <= PIXELS_A_BOX
    });
    large.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    // Twice over, since a hidden pixel fails the depth test before it is shaded.
    let mut left = 2.0 * budget as f32 * PIXELS_A_BOX;
    let fitting = large.iter().take_while(|(_, pixels, _)| {
        let had_room = left > 0.0;
        left -= pixels;
        had_room
    });
    let kept = fitting.count();
    solids.splice(..0, large[..kept].iter().map(|(.., solid)| *solid));
    large.len() - kept
}

pub(super) fn enlarge_specks(solids: &mut [Shape], lens: &Lens) {
    if solids.len() > FEW_SOLIDS {
        return;
    }
    for solid in solids {
        let (centre, diagonal) = (solid.near.midpoint(solid.far), solid.far - solid.near);
        let side = SPECK_PIXELS * lens.pixel_at(centre.dot(lens.forward().into()));
        if diagonal.abs().max_element() < side {
            let half = diagonal.signum() * side * 0.5;
            (solid.near, solid.far) = (centre - half, centre + half);
        }
    }
}
