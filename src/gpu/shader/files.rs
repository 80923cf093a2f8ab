//! The built-in WGSL, and a user's replacements for it.

use std::collections::BTreeMap;

/// A WGSL file that is compiled into the crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShaderFile {
    /// The file's name, which no other has.
    pub name: &'static str,
    /// Its text.
    pub text: &'static str,
}

macro_rules! shader_files {
    ($($folder:literal: [$($name:literal),* $(,)?]),* $(,)?) => {
        &[$($(ShaderFile {
            name: concat!($name, ".wgsl"),
            text: include_str!(concat!("../../../shaders/", $folder, "/", $name, ".wgsl")),
        },)*)*]
    };
}

impl ShaderFile {
    /// Every file of the builders, the sort and the scan.
    pub const BUILT_IN: &[Self] = shader_files! {
        "common": [
            "box", "count_digits", "digit", "karras", "morton_code", "move_tile", "node", "params", "rank", "source_boxes", "source_table", "subgroup", "workgroup_sum", "workgroup_union", "write_node",
        ],
        "staged": [
            "emit", "extract", "histogram", "morton", "refit", "scan", "scan_reset", "scan_state",
            "scatter", "seed",
        ],
        "fused": [
            "clear_counts", "count_rows", "crossing_list", "fused_bounds", "fused_clear", "fused_crossing", "fused_histogram", "fused_morton", "fused_scatter", "fused_small", "fused_tile", "level", "publish_counts", "pyramid", "runs", "seed_tile_boxes",
        ],
    };

    const TOOLS: &[Self] =
        shader_files! { "tools": ["compare", "hunt_state", "keep", "poison", "tally"] };

    /// The built-in file of that name.
    pub fn find(name: &str) -> Option<&'static Self> {
        Self::BUILT_IN.iter().chain(Self::TOOLS).find(|file| file.name == name)
    }
}

/// The WGSL to build with. The default is the built-in files alone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shaders {
    /// Texts that replace the built-in files of the same names.
    pub overrides: BTreeMap<String, String>,
    /// Compiles overrides as built-in files are, without wgpu's counter in every loop. The counter
    /// slows kernels, enough to hide some races. Without it, a loop that never ends is undefined
    /// behaviour on the device.
    pub unbounded_loops: bool,
}

impl Shaders {
    /// The text in force for a file.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.overrides
            .get(name)
            .map(String::as_str)
            .or(ShaderFile::find(name).map(|file| file.text))
    }

    /// Whether the text in force differs from the built-in one.
    pub fn changes(&self, name: &str) -> bool {
        self.text(name) != ShaderFile::find(name).map(|file| file.text)
    }
}
