//! What a SOURCE means, and the options that say how a file is read.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::builder::{
    OsStringValueParser, PossibleValue, TypedValueParser, ValueParser, ValueParserFactory,
};

use super::{BufferFile, DumpFiles, LayoutChoice, RunError, Sample};
use crate::formats::obj::ObjBoxes;
use crate::formats::raw::RawLayout;
use crate::formats::{Format, gltf, is_fixture_name};
use crate::scene::GeneratorSpec;

/// Where instances or a tree come from. It is parsed from, and shown as, what the user types.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// `gen:NAME,n=100k,seed=7`.
    Generator(GeneratorSpec),
    /// `sample:NAME`, a scene within the program.
    Sample(Sample),
    /// A scene, a table, a dump or a fixture, by its extension.
    File(PathBuf),
}

impl Source {
    /// Whether it is read as a tree that was built elsewhere.
    pub fn is_dump(&self, reading: &SourceOptions) -> bool {
        let Self::File(path) = self else { return false };
        match Format::of(path) {
            Some(Format::Tlas) => true,
            Some(Format::Raw) | None => reading.layout.is_some() && !is_fixture_name(path),
            Some(_) => false,
        }
    }

    /// Whether its name says that it is a tree in our own format.
    pub fn is_tlas(&self) -> bool {
        matches!(self, Self::File(path) if Format::of(path) == Some(Format::Tlas))
    }

    /// The further files that are read with it: a glTF's buffers, or a dump's arrays and layout.
    pub fn referenced_files(&self, reading: &SourceOptions) -> Vec<PathBuf> {
        match self {
            Self::File(path) if self.is_dump(reading) => {
                reading.dump_files(path).further(&reading.layout.clone().unwrap_or_default())
            }
            Self::File(path) if Format::of(path) == Some(Format::Gltf) => {
                gltf::referenced_files(path).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    /// A file's name need not be UTF-8.
    fn parse(text: &OsStr) -> Result<Self, RunError> {
        let lossy = text.to_string_lossy();
        let source = if lossy.starts_with(GeneratorSpec::PREFIX) {
            lossy.parse().map(Self::Generator).map_err(Into::into)
        } else if let Some(name) = lossy.strip_prefix(Sample::PREFIX) {
            Sample::named(name).map(Self::Sample)
        } else {
            Ok(Self::File(text.into()))
        };
        Ok(source.map_err(|cause| cause.context(lossy.into_owned()))?)
    }
}

impl Default for Source {
    fn default() -> Self {
        Self::Generator(GeneratorSpec::default())
    }
}

impl FromStr for Source {
    type Err = RunError;

    fn from_str(text: &str) -> Result<Self, RunError> {
        Self::parse(text.as_ref())
    }
}

impl ValueParserFactory for Source {
    type Parser = ValueParser;

    fn value_parser() -> ValueParser {
        OsStringValueParser::new().try_map(|text| Self::parse(&text)).into()
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Generator(spec) => spec.fmt(formatter),
            Self::Sample(sample) => write!(formatter, "{}{}", Sample::PREFIX, sample.name()),
            Self::File(path) => path.display().fmt(formatter),
        }
    }
}

/// How to read a source. Each option concerns one kind of file.
#[derive(Clone, Debug, PartialEq, Eq, clap::Args)]
#[command(next_help_heading = "Reading files")]
pub struct SourceOptions {
    /// glTF: the scene to read, by index or name, in place of the default one
    #[arg(long)]
    pub scene: Option<String>,
    /// OBJ: what becomes one box
    #[arg(long, value_enum, default_value_t, value_name = "UNIT")]
    pub obj_boxes: ObjBoxes,
    /// Raw boxes: bytes from one box to the next
    #[arg(long, value_name = "BYTES", default_value_t = RawLayout::default().stride)]
    pub stride: u32,
    /// Raw boxes: bytes before the first box's min corner
    #[arg(long, value_name = "BYTES", default_value_t = RawLayout::default().offset)]
    pub offset: u32,
    /// Raw boxes: bytes from a box's min corner to its max corner; 16 for padded vectors
    #[arg(long, value_name = "BYTES", default_value_t = RawLayout::default().max_offset)]
    pub max_offset: u32,
    /// Dumps: how the nodes are stored: auto, a preset, a layout file, or key=value pairs
    ///
    /// `tlascope layouts` lists the presets. Pairs such as header=0,root=0,right=adjacent describe
    /// a binary tree with one instance a leaf. Keys that are left out are as in our own format:
    /// header=4,stride=32,root=word:0,min=0,max=12,left=24,right=28,payload=28,leaf=24:-1.
    /// With a layout, a .bin file or one of unknown extension is a dump.
    #[arg(long, value_name = "LAYOUT")]
    pub layout: Option<LayoutChoice>,
    /// Dumps: a further array that the layout reads [default: NAME.bin beside the dump]
    #[arg(long = "buffer", value_name = "NAME=FILE", requires = "layout")]
    pub buffers: Vec<BufferFile>,
    /// Dumps: the instances that the tree should hold, in place of those of its own leaves
    #[arg(long, value_name = "SOURCE")]
    pub against: Option<Source>,
}

impl SourceOptions {
    pub fn dump_files<'a>(&'a self, nodes: &'a Path) -> DumpFiles<'a> {
        DumpFiles { nodes, named: &self.buffers }
    }

    pub fn without_layout(&self) -> Self {
        Self { layout: None, buffers: Vec::new(), ..self.clone() }
    }

    /// The options for one source of several. A layout is meant for the others, if it is a `.tlas`
    /// file and `others_take_it`.
    pub fn for_source(&self, source: &Source, others_take_it: bool) -> Self {
        if source.is_tlas() && others_take_it { self.without_layout() } else { self.clone() }
    }

    /// Whether a source is a dump only by the layout.
    pub fn is_needed_by(&self, source: &Source) -> bool {
        source.is_dump(self) && !source.is_tlas()
    }

    pub fn raw_layout(&self) -> RawLayout {
        RawLayout { stride: self.stride, offset: self.offset, max_offset: self.max_offset }
    }
}

impl Default for SourceOptions {
    fn default() -> Self {
        let RawLayout { stride, offset, max_offset } = RawLayout::default();
        let obj_boxes = ObjBoxes::default();
        let (layout, buffers) = (None, Vec::new());
        Self { scene: None, obj_boxes, stride, offset, max_offset, layout, buffers, against: None }
    }
}

impl clap::ValueEnum for ObjBoxes {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Triangle, Self::Object, Self::Group]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Triangle => ("triangle", "Each triangle, after faces are split into fans"),
            Self::Object => ("object", "Each `o` statement"),
            Self::Group => ("group", "Each name of a `g` statement"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}
