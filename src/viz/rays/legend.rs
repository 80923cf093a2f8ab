//! The scale of a heatmap.

use super::totals::Totals;
use super::{RayFrame, RayMode};
use crate::viz::{Colour, ColourMap};

/// The values that the ends of a colour map stand for. Those beyond get the nearer end's colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Legend {
    pub low: i64,
    pub high: i64,
    pub map: ColourMap,
}

impl Legend {
    /// In every mode, the colour of a ray with neither a hit nor a miss. It is in no colour map.
    pub const UNFINISHED: Colour = Colour::hex(0x00ff66);

    /// A few grazing rays cost many times the rest, so the scale follows the mean, not the worst.
    pub(super) fn fitting(frame: &RayFrame, totals: &[Totals]) -> Option<Self> {
        let most = |figure: fn(&Totals) -> f64| totals.iter().map(figure).fold(1.0, f64::max);
        let (mean, worst) =
            (most(Totals::mean_of_entered), most(|t| t.cost().worst_visited.into()));
        let (map, fitted) = match frame.mode {
            RayMode::Picture => return None,
            RayMode::NodesVisited => (ColourMap::PLASMA, round_up(worst.min(3.0 * mean))),
            RayMode::StackDepth => {
                (ColourMap::VIRIDIS, most(|t| t.cost().worst_stack.into()) as i64)
            }
            RayMode::Difference => (ColourMap::DIVERGING, round_up(mean)),
        };
        let high = frame.full_scale.map_or(fitted, i64::from).max(1);
        Some(Self { low: if frame.mode == RayMode::Difference { -high } else { 0 }, high, map })
    }
}

/// Coarse steps keep the colours still while the camera moves.
fn round_up(value: f64) -> i64 {
    let decade = 10_f64.powi(value.log10() as i32);
    let steps = [1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0].map(|step| step * decade);
    steps.into_iter().find(|&step| step >= value).unwrap_or(10.0 * decade).ceil() as i64
}
