//! The scenes that are compiled into the program.

use anyhow::Context;

use crate::formats::{csv, gltf};
use crate::scene::InstanceSet;

/// A small scene with named instances, to try the program on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sample {
    /// `assets/samples/classroom.gltf`.
    Classroom,
    /// `assets/samples/bridge.csv`.
    Bridge,
}

impl Sample {
    /// Every sample, in menu order.
    pub const ALL: [Self; 2] = [Self::Classroom, Self::Bridge];
    pub(super) const PREFIX: &str = "sample:";

    /// The word after `sample:`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Classroom => "classroom",
            Self::Bridge => "bridge",
        }
    }

    /// One line for a menu or a tooltip.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Classroom => "A glTF hierarchy: small furniture inside large walls",
            Self::Bridge => "A table with ids and names: long thin cables over a deck",
        }
    }

    pub(super) fn named(name: &str) -> anyhow::Result<Self> {
        let found = Self::ALL.into_iter().find(|sample| sample.name().eq_ignore_ascii_case(name));
        found.with_context(|| format!("the samples are {}", Self::ALL.map(Self::name).join(", ")))
    }

    pub(super) fn read(self) -> anyhow::Result<InstanceSet> {
        match self {
            Self::Classroom => {
                gltf::read_embedded(include_str!("../../assets/samples/classroom.gltf"))
            }
            Self::Bridge => csv::read(include_str!("../../assets/samples/bridge.csv")),
        }
    }
}
