//! The layout files that are built into the program.

/// A layout file from `assets/layouts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preset {
    /// What `--layout` calls it, and the stem of its file's name.
    pub name: &'static str,
    /// Its source.
    pub text: &'static str,
}

impl Preset {
    /// Whose tree it reads, in one sentence.
    pub fn summary(&self) -> &'static str {
        self.text.lines().find_map(|line| line.strip_prefix("//")).unwrap_or_default().trim()
    }
}

macro_rules! presets {
    ($($name:literal,)*) => {
        &[$(Preset {
            name: $name,
            text: include_str!(concat!("../../../assets/layouts/", $name, ".rhai")),
        }),*]
    };
}

/// Every preset, in order of name.
pub const PRESETS: &[Preset] = presets![
    "bullet",
    "cubql",
    "glsl-pathtracer",
    "jolt-mesh",
    "madmann-bvh",
    "nexusbvh",
    "obvhs",
    "obvhs-cwbvh",
    "pbrt-v4",
    "three-mesh-bvh",
    "tinybvh",
    "tinybvh-bvh4-gpu",
    "tinybvh-cwbvh",
    "tinybvh-double",
    "tinybvh-gpu",
    "vklbvh",
    "warp",
    "wicked",
];
