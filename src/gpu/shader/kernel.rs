//! What a compute shader is made of.

/// Shader files and the constants that they are compiled with. The last file holds `main`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    files: Vec<&'static str>,
    constants: Vec<(&'static str, u32)>,
}

impl Kernel {
    /// These files, with no constants yet.
    #[doc(hidden)]
    pub fn new(files: &[&'static str]) -> Self {
        Self { files: files.to_vec(), constants: Vec::new() }
    }

    /// Declares a `u32` constant ahead of the files.
    #[must_use]
    #[doc(hidden)]
    pub fn with(mut self, name: &'static str, value: u32) -> Self {
        self.constants.push((name, value));
        self
    }

    /// Appends files.
    #[must_use]
    #[doc(hidden)]
    pub fn and(mut self, files: &[&'static str]) -> Self {
        self.files.extend(files);
        self
    }

    /// The name of the file that holds `main`, without its extension.
    pub fn name(&self) -> &'static str {
        self.files.last().map_or("", |file| file.trim_end_matches(".wgsl"))
    }

    /// The files' names, in order.
    pub fn files(&self) -> &[&'static str] {
        &self.files
    }

    /// The constants' names and values.
    pub fn constants(&self) -> &[(&'static str, u32)] {
        &self.constants
    }
}
