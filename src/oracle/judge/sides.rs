//! Comparing boxes side by side, and naming the side that is wrong.

use crate::tlas::Aabb;

/// The names of a box's six words, in stored order.
const SIDES: [&str; 6] = ["min x", "min y", "min z", "max x", "max y", "max z"];

pub fn words(bounds: &Aabb) -> [f32; 6] {
    bytemuck::cast(*bounds)
}

pub fn why_invalid(bounds: &Aabb) -> String {
    let words = words(bounds);
    if let Some(side) = words.iter().position(|word| !word.is_finite()) {
        return format!("its {} is {}", SIDES[side], words[side]);
    }
    let low = (0..3).find(|&low| words[low] > words[low + 3]).unwrap_or_default();
    let high = low + 3;
    format!("its {} {:?} is above its {} {:?}", SIDES[low], words[low], SIDES[high], words[high])
}

/// The side on which `stored` is furthest from `needed`; a side that falls short goes first.
pub fn worst_side(stored: &Aabb, needed: &Aabb) -> String {
    let (stored, needed) = (words(stored), words(needed));
    let gap = |side: usize| (f64::from(stored[side]) - f64::from(needed[side])).abs();
    let falls_short = |side: usize| stored[side].total_cmp(&needed[side]).is_gt() == (side < 3);
    let side = (0..6)
        .filter(|&side| stored[side].to_bits() != needed[side].to_bits())
        .max_by_key(|&side| (gap(side) > 0.0, falls_short(side), gap(side).to_bits()))
        .unwrap_or_default();
    let (name, gap) = (SIDES[side], gap(side) as f32);
    format!("{name} is {:?}, expected {:?} (off by {gap:?})", stored[side], needed[side])
}

/// How far `outer` reaches beyond `inner`, on the side where that is furthest.
pub fn overhang(outer: &Aabb, inner: &Aabb) -> f64 {
    let below = inner.min.as_dvec3() - outer.min.as_dvec3();
    below.max(outer.max.as_dvec3() - inner.max.as_dvec3()).max_element()
}
