//! A tree that is about to be imported, and what its first nodes read as.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use crate::app::side::Side;
use crate::case::{
    BufferFile, Dump, Input, Layout, LayoutChoice, PreviewNode, Source, SourceOptions, first_nodes,
};
use crate::formats::{Format, LAYOUT_EXTENSION, read_text};

const PREVIEWED_NODES: usize = 24;

/// The import dialog's fields, as they are typed.
#[derive(Clone, Debug, PartialEq)]
pub struct TreeImport {
    pub side: Side,
    pub nodes: String,
    /// The editor's text. With none, the layout is found automatically.
    pub text: String,
    /// What the text started from, and that text.
    pub picked: (LayoutChoice, String),
    /// What the user had typed before picking something else.
    pub typed: Option<String>,
    /// The further arrays that are not at their usual place.
    pub arrays: BTreeMap<String, String>,
    pub instances: String,
    pub splits: bool,
    /// Whether the user has put work into it, which closing the dialog must not lose.
    pub is_edited: bool,
}

/// A field that takes a path.
#[derive(Clone, Debug)]
pub enum ImportField {
    Nodes,
    Layout,
    Array(String),
    Instances,
}

impl ImportField {
    /// Where a dropped file goes, by its extension.
    pub fn for_file(path: &Path) -> Self {
        match Format::of(path) {
            None if path.extension().is_some_and(|it| it == LAYOUT_EXTENSION) => Self::Layout,
            None | Some(Format::Raw | Format::Tlas) => Self::Nodes,
            Some(_) => Self::Instances,
        }
    }
}

pub struct ImportPreview {
    /// What `auto` found, and any reason to doubt it.
    pub found: Option<(LayoutChoice, Option<&'static str>)>,
    /// The further arrays that the layout reads, each with its usual place.
    pub arrays: Vec<(String, PathBuf)>,
    pub nodes: Result<Vec<PreviewNode>, String>,
}

impl TreeImport {
    pub fn new(side: Side, nodes: Option<&Path>, reading: &SourceOptions, splits: bool) -> Self {
        let named = |file: &BufferFile| (file.name.clone(), file.path.display().to_string());
        let mut import = Self {
            side,
            nodes: nodes.map(|path| path.display().to_string()).unwrap_or_default(),
            text: String::new(),
            picked: (LayoutChoice::Auto, String::new()),
            typed: None,
            arrays: reading.buffers.iter().map(named).collect(),
            instances: reading.against.as_ref().map(ToString::to_string).unwrap_or_default(),
            splits,
            is_edited: false,
        };
        import.pick(reading.layout.clone().unwrap_or(LayoutChoice::Auto));
        import
    }

    pub fn pick(&mut self, choice: LayoutChoice) {
        if self.text != self.picked.1 && !self.text.trim().is_empty() {
            self.typed = Some(self.text.clone());
        }
        self.text = match &choice {
            LayoutChoice::Auto => String::new(),
            LayoutChoice::Keys(keys) => keys.to_string().replace(',', ",\n"),
            LayoutChoice::Text { text, .. } => text.to_string(),
            // The preview says why a file cannot be read.
            LayoutChoice::File(path) => read_text(path, |text| Ok(text.into())).unwrap_or_default(),
        };
        self.picked = (choice, self.text.clone());
    }

    pub fn fill(&mut self, field: ImportField, path: PathBuf) {
        let text = path.display().to_string();
        self.is_edited = true;
        match field {
            ImportField::Nodes => self.nodes = text,
            ImportField::Layout => self.pick(LayoutChoice::File(path)),
            ImportField::Array(name) => _ = self.arrays.insert(name, text),
            ImportField::Instances => self.instances = text,
        }
    }

    pub fn layout(&self) -> Result<LayoutChoice> {
        let (picked, original) = &self.picked;
        if self.text == *original {
            Ok(picked.clone())
        } else if self.text.trim().is_empty() {
            Ok(LayoutChoice::Auto)
        } else if self.text.contains(['(', '{', ';']) {
            Ok(LayoutChoice::Text { name: "edited".into(), text: self.text.as_str().into() })
        } else {
            self.text.parse().map(LayoutChoice::Keys).map_err(|cause| anyhow!(cause))
        }
    }

    pub fn nodes_file(&self) -> Option<PathBuf> {
        filled(&self.nodes).map(Into::into)
    }

    /// `base`, with what this says about dumps.
    pub fn reading(&self, base: &SourceOptions) -> Result<SourceOptions> {
        let layout = self.layout()?;
        // A field that the layout no longer has keeps its text, in case the layout gets it back.
        let names = layout.load()?.map(|layout| layout.buffer_names());
        let arrays =
            self.arrays.iter().filter(|(name, _)| names.iter().all(|it| it.contains(name)));
        let file = |(name, path): (&String, &String)| {
            Some(BufferFile { name: name.clone(), path: filled(path)?.into() })
        };
        Ok(SourceOptions {
            layout: Some(layout),
            buffers: arrays.filter_map(file).collect(),
            against: filled(&self.instances).map(str::parse::<Source>).transpose()?,
            ..base.clone()
        })
    }

    pub(super) fn preview(&self, base: &SourceOptions) -> ImportPreview {
        let mut preview = ImportPreview { found: None, arrays: Vec::new(), nodes: Ok(Vec::new()) };
        preview.nodes = self.decode(base, &mut preview).map_err(|cause| format!("{cause:#}"));
        preview
    }

    fn decode(
        &self,
        base: &SourceOptions,
        preview: &mut ImportPreview,
    ) -> Result<Vec<PreviewNode>> {
        let reading = self.reading(base)?;
        let Some(nodes) = self.nodes_file() else { return Ok(Vec::new()) };
        let (files, usual) = (reading.dump_files(&nodes), base.without_layout());
        let mut list_arrays = |names: Vec<String>| {
            let place = |name: String| (name.clone(), usual.dump_files(&nodes).path_of(&name));
            preview.arrays = names.into_iter().map(place).collect();
        };
        let layout: Layout = match self.layout()?.load()? {
            Some(layout) => layout,
            None => {
                // Most presets need this one, so it is offered even where none fits.
                list_arrays(vec!["indices".into()]);
                let input = Input::new(Source::File(nodes.clone()), reading.clone());
                let Dump { layout, guess, .. } =
                    input.contents()?.dump().context("that is a scene, and no tree")?;
                preview.found = Some((layout.into(), guess.flatten()));
                layout.clone()
            }
        };
        list_arrays(layout.buffer_names());
        first_nodes(files, &layout, PREVIEWED_NODES).with_context(|| nodes.display().to_string())
    }
}

fn filled(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}
