//! Seeded scenes: some look like what engines hold, the others break builders.
//!
//! A row's box is a pure function of the seed, the row and N, with random draws that depend on the
//! first two alone. So rows are made in parallel, and a scene grows without reshuffling. The
//! arithmetic is limited to what IEEE 754 rounds exactly, so every platform gives the same bits.

mod city;
mod rng;
mod shapes;
mod spec;

use rayon::prelude::*;

use super::InstanceSet;
use crate::tlas::Aabb;
use city::City;
pub(crate) use rng::SceneRng;
use shapes::Shapes;
pub use spec::{GeneratorSpec, SpecError, parse_count};

/// A kind of scene. [`Generator::description`] says what each one holds.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the descriptions are written once, where the window reads them")]
pub enum Generator {
    #[default]
    City,
    Uniform,
    Clusters,
    Grid,
    Duplicates,
    Identical,
    Degenerate,
    Plane,
    Line,
    Outlier,
    Exponential,
    Extreme,
}

impl Generator {
    /// Every generator, in menu order.
    pub const ALL: [Self; 12] = [
        Self::City,
        Self::Uniform,
        Self::Clusters,
        Self::Grid,
        Self::Duplicates,
        Self::Identical,
        Self::Degenerate,
        Self::Plane,
        Self::Line,
        Self::Outlier,
        Self::Exponential,
        Self::Extreme,
    ];

    /// The word after `gen:`.
    pub const fn name(self) -> &'static str {
        self.label().0
    }

    /// One line for a menu or a tooltip.
    pub const fn description(self) -> &'static str {
        self.label().1
    }

    const fn label(self) -> (&'static str, &'static str) {
        match self {
            Self::City => ("city", "Streets, blocks, towers and props on a ground slab"),
            Self::Uniform => ("uniform", "Boxes of similar size, spread evenly through a cube"),
            Self::Clusters => ("clusters", "Dense clumps of many sizes, with empty space between"),
            Self::Grid => ("grid", "Equal cubes on a regular lattice"),
            Self::Duplicates => ("duplicates", "Few distinct centres: long runs of equal codes"),
            Self::Identical => ("identical", "One box repeated: every code is equal"),
            Self::Degenerate => ("degenerate", "Points, segments and flat boxes"),
            Self::Plane => ("plane", "Flat boxes in one plane: one axis has no extent"),
            Self::Line => ("line", "Segments on one line: two axes have no extent"),
            Self::Outlier => ("outlier", "One far box that crushes the rest into a few cells"),
            Self::Exponential => ("exponential", "Centres at powers of two: the deepest tree"),
            Self::Extreme => ("extreme", "Magnitudes from 1e-40 to 3e38, and zeros of both signs"),
        }
    }

    /// The scene of `count` valid instances for a seed.
    pub fn generate(self, count: u32, seed: u64) -> InstanceSet {
        let shapes = Shapes::new(count, seed);
        let shape = match self {
            Self::City => {
                let city = City::new(count, seed);
                return collect_rows(count, |row| city.instance(row));
            }
            Self::Uniform => Shapes::uniform,
            Self::Clusters => Shapes::clusters,
            Self::Grid => Shapes::grid,
            Self::Duplicates => Shapes::duplicates,
            Self::Identical => Shapes::identical,
            Self::Degenerate => Shapes::degenerate,
            Self::Plane => Shapes::plane,
            Self::Line => Shapes::line,
            Self::Outlier => Shapes::outlier,
            Self::Exponential => Shapes::exponential,
            Self::Extreme => Shapes::extreme,
        };
        collect_rows(count, |row| shape(&shapes, row))
    }
}

impl std::fmt::Display for Generator {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(self.name())
    }
}

fn collect_rows(count: u32, instance: impl Fn(u32) -> Aabb + Send + Sync) -> InstanceSet {
    InstanceSet::new((0..count).into_par_iter().with_min_len(4096).map(instance).collect())
}
