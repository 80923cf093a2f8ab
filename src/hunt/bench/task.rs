//! What can be timed.

use std::fmt;

use serde::Serialize;

/// Something that a user waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Task {
    /// A build, whole and pass by pass. Its tree is judged.
    Build,
    /// A 1080p frame of the tree's boxes while the camera orbits.
    Viewport,
    /// A 1080p heatmap of the nodes that rays visit.
    Heatmap,
    /// A frame of the moving scene: edits, rebuild, and a traced 1080p picture.
    Animation,
    /// The whole window, from a step of N to its judged tree; also its start and still frames.
    Window,
    /// Reading or generating the source.
    Load,
    /// Judging the built tree.
    Judge,
    /// Comparing the tree with the oracle's, by leaf set; also by index.
    Diff,
    /// Writing the tree; also the instances, in each format.
    Save,
    /// The builder's whole sweep, which is the same for every source.
    Sweep,
    /// Shrinking the case under a depth budget that it breaks.
    Shrink,
}

impl fmt::Display for Task {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}
