//! The options that say how a file is read.

use super::{NodeLayout, ObjBoxes, RawLayout, Source};

/// How to read a source. Each option concerns one kind of file, and the others ignore it.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
#[command(next_help_heading = "Reading files")]
pub struct SourceOptions {
    /// glTF: the scene to read, by index or name, in place of the default one
    #[arg(long)]
    pub scene: Option<String>,
    /// OBJ: what becomes one box
    #[arg(long, value_enum, default_value_t, value_name = "UNIT")]
    pub obj_boxes: ObjBoxes,
    /// Where raw boxes lie.
    #[command(flatten)]
    pub raw: RawLayout,
    /// Dumps: how the nodes are stored, as in header=0,root=0,right=adjacent,leaf=28:nonzero
    ///
    /// The keys are header, stride, root, min, max, left, right, payload and leaf. Those left out
    /// are as in header=4,stride=32,root=word:0,min=0,max=12,left=24,right=28,payload=28,leaf=24:-1.
    /// With a layout, a .bin file or one of unknown extension is a dump.
    #[arg(long, value_name = "DESCRIPTION")]
    pub layout: Option<NodeLayout>,
    /// Dumps: the instances that the tree should hold, in place of those of its own leaves
    #[arg(long, value_name = "SOURCE")]
    pub against: Option<Source>,
}
