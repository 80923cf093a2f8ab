//! A kernel as one text, and the way back from that text to its files.

use std::fmt::Write;
use std::ops::Range;

use super::{Kernel, Shaders};
use crate::gpu::ShaderError;

/// A kernel's whole WGSL.
#[derive(Clone, Debug)]
pub struct KernelSource {
    text: String,
    files: Vec<File>,
}

#[derive(Clone, Debug)]
struct File {
    name: &'static str,
    /// Its part of the kernel's text.
    bytes: Range<usize>,
    is_edited: bool,
}

/// A position in a shader file. Lines and columns count from 1.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub file: &'static str,
    pub line: u32,
    pub column: u32,
}

impl KernelSource {
    /// Joins the kernel's constants and files.
    pub fn new(kernel: &Kernel, shaders: &Shaders) -> Self {
        let mut text = String::new();
        for (name, value) in kernel.constants() {
            let _ = writeln!(text, "const {name} = {value}u;");
        }
        let mut files = Vec::new();
        for &name in kernel.files() {
            let _ = writeln!(text, "\n// ---- {name}");
            let start = text.len();
            text += shaders.text(name).unwrap_or_default();
            files.push(File { name, bytes: start..text.len(), is_edited: shaders.changes(name) });
        }
        Self { text, files }
    }

    /// The text as naga takes it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text as browsers take it: Tint needs a line that naga rejects.
    pub fn for_browsers(&self) -> String {
        let directive = if self.files.iter().any(|file| file.name == "subgroup.wgsl") {
            "enable subgroups;\n\n"
        } else {
            ""
        };
        format!("{directive}{}", self.text)
    }

    pub(super) fn is_edited(&self) -> bool {
        self.files.iter().any(|file| file.is_edited)
    }

    /// The start and the text of each file that differs from the built-in one.
    pub(super) fn edited_files(&self) -> impl Iterator<Item = (usize, &str)> {
        let edited = self.files.iter().filter(|file| file.is_edited);
        edited.map(|file| (file.bytes.start, &self.text[file.bytes.clone()]))
    }

    /// Where a byte of the text came from. For no byte, or one of the constants, that is the top of
    /// the last edited file, or else of the file with `main`.
    pub(super) fn place(&self, at: Option<usize>) -> Place {
        let Some((file, at)) = at.and_then(|at| Some((self.file_at(at)?, at))) else {
            let file = self.files.iter().rfind(|file| file.is_edited).or(self.files.last());
            return Place { file: file.map_or("", |file| file.name), line: 1, column: 1 };
        };
        let offset = (self.text.floor_char_boundary(at) - file.bytes.start) as u32;
        let location = naga::Span::new(offset, offset).location(&self.text[file.bytes.start..]);
        Place { file: file.name, line: location.line_number, column: location.line_position }
    }

    pub(super) fn error_at(&self, at: Option<usize>, mut message: String) -> ShaderError {
        if at.is_some_and(|at| self.file_at(at).is_none()) {
            message += " (the plan declares that constant)";
        }
        let Place { file, line, column } = self.place(at);
        ShaderError { file: file.to_owned(), line, column, message }
    }

    fn file_at(&self, at: usize) -> Option<&File> {
        self.files.iter().rfind(|file| file.bytes.start <= at)
    }
}
