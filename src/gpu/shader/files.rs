//! The built-in WGSL, and a user's replacements for it.

use std::collections::BTreeMap;

/// A WGSL file that is compiled into the crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShaderFile {
    /// The file's name, which no other has.
    pub name: &'static str,
    /// The file's WGSL.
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
    overrides: BTreeMap<String, String>,
    has_loop_budget: bool,
}

impl Shaders {
    /// Texts that replace the built-in files of the same names. Each loop of a kernel with such a
    /// file gets a [budget](crate::gpu::LOOP_BUDGET), so that an endless one cannot hang the device.
    pub fn edited(overrides: BTreeMap<String, String>) -> Self {
        Self { has_loop_budget: !overrides.is_empty(), overrides }
    }

    /// Compiles edited files as the built-in ones are. Counting rounds slows a kernel, which can
    /// hide a race.
    ///
    /// # Safety
    ///
    /// Every loop must end, on every input. One that does not is undefined behaviour on the device.
    #[must_use]
    pub unsafe fn without_loop_budget(self) -> Self {
        Self { has_loop_budget: false, ..self }
    }

    /// Whether there are replaced files, and their loops have a budget.
    pub fn has_loop_budget(&self) -> bool {
        self.has_loop_budget
    }

    /// A file's replacement, or else its built-in text.
    #[doc(hidden)]
    pub fn text(&self, name: &str) -> Option<&str> {
        self.overrides
            .get(name)
            .map(String::as_str)
            .or(ShaderFile::find(name).map(|file| file.text))
    }

    /// Whether a file is replaced by a text that differs from the built-in one.
    #[doc(hidden)]
    pub fn changes(&self, name: &str) -> bool {
        self.text(name) != ShaderFile::find(name).map(|file| file.text)
    }
}
