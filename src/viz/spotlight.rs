//! Dimming all but one part of a tree.

use super::{Colour, Tree, Uncovered};
use crate::tlas::NodeIndex;

/// The part of a tree that keeps its colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spotlight {
    /// What is not dimmed.
    pub lit: Uncovered,
    /// What the colours of the rest come close to.
    pub shade: Colour,
}

impl Spotlight {
    /// How close they come.
    pub(super) const DIMMING: f32 = 0.93;

    /// How a node of this colour looks.
    #[inline]
    pub fn on(&self, tree: Tree<'_>, node: NodeIndex, colour: Colour) -> Colour {
        if self.lit.holds(tree, node) {
            return colour;
        }
        let [own, shade] = [colour, self.shade].map(|it| glam::Vec4::from(it.0.map(f32::from)));
        Colour(own.lerp(shade, Self::DIMMING).round().to_array().map(|it| it as u8)).faded(0.5)
    }
}
