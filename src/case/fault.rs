//! The fault specimens: known ways to break the staged build, which teach the tool and test it.
//!
//! A specimen is a file under `assets/faults`. Its header names the shader that it overrides and,
//! unless it takes the place of the whole file, each piece of it names the line that it replaces.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A specimen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    /// Runs of equal codes are split in the middle, which gives nodes two parents.
    MidpointSplit,
    /// The scene bounds start out cleared, and no minimum is ever lower.
    ZeroSeededBounds,
    /// The refit trusts marks in scratch memory that nothing clears.
    StaleRefitState,
    /// Neighbouring keys with one digit are ranked in reverse order.
    UnstableRank,
    /// The scan takes lane 31 for the last. It is right where subgroups are 32 wide.
    AssumedWave32,
    /// The histogram misses the last key of a full tile.
    TileEdge,
    /// The textbook refit with an arrival counter: a real race, seen on large scenes with --repeat.
    CounterRefit,
}

impl Fault {
    /// Every specimen.
    pub const ALL: [Self; 7] = [
        Self::MidpointSplit,
        Self::ZeroSeededBounds,
        Self::StaleRefitState,
        Self::UnstableRank,
        Self::AssumedWave32,
        Self::TileEdge,
        Self::CounterRefit,
    ];

    /// What goes wrong, in a sentence.
    pub fn description(self) -> String {
        let value = clap::ValueEnum::to_possible_value(&self);
        value.and_then(|value| value.get_help().map(|help| format!("{help}."))).unwrap_or_default()
    }

    /// The shader that it overrides.
    pub fn file(self) -> &'static str {
        self.specimen()
            .lines()
            .find_map(|line| line.strip_prefix("// Overrides: "))
            .unwrap_or_default()
    }

    /// That shader with the fault in it, or `None` if it lacks the line to replace.
    pub(super) fn plant(self, shader: &str) -> Option<String> {
        let (specimen, mark) = (self.specimen(), "// Replaces: ");
        if !specimen.contains(mark) {
            return (Some(shader) == super::shader_folder::built_in(self.file()))
                .then(|| specimen.to_owned());
        }
        specimen.split(mark).skip(1).try_fold(shader.to_owned(), |shader, piece| {
            let (line, code) = piece.split_once('\n')?;
            shader.contains(line).then(|| shader.replacen(line, code.trim(), 1))
        })
    }

    fn specimen(self) -> &'static str {
        match self {
            Self::MidpointSplit => include_str!("../../assets/faults/midpoint-split.wgsl"),
            Self::ZeroSeededBounds => include_str!("../../assets/faults/zero-seeded-bounds.wgsl"),
            Self::StaleRefitState => include_str!("../../assets/faults/stale-refit-state.wgsl"),
            Self::UnstableRank => include_str!("../../assets/faults/unstable-rank.wgsl"),
            Self::AssumedWave32 => include_str!("../../assets/faults/assumed-wave32.wgsl"),
            Self::TileEdge => include_str!("../../assets/faults/tile-edge.wgsl"),
            Self::CounterRefit => include_str!("../../assets/faults/counter-refit.wgsl"),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}
