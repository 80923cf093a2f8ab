//! A kernel as one text, and the way back from that text to its files.

use std::fmt::Write;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::{Kernel, Shaders};
use crate::gpu::ShaderError;

/// A kernel's whole WGSL.
#[derive(Clone, Debug)]
pub struct KernelSource {
    text: String,
    /// Each file's name, and the byte at which it starts.
    files: Vec<(&'static str, usize)>,
    /// Where errors without a place go: the top of an edited file, or of the one with `main`.
    suspect: usize,
}

impl KernelSource {
    /// Joins the kernel's constants and files.
    pub fn new(kernel: &Kernel, shaders: &Shaders) -> Self {
        let mut text = String::new();
        for (name, value) in kernel.constants() {
            let _ = writeln!(text, "const {name} = {value}u;");
        }
        let mut files = Vec::new();
        for name in kernel.files() {
            let _ = writeln!(text, "\n// ---- {name}");
            files.push((*name, text.len()));
            text += shaders.text(name).unwrap_or_default();
        }
        let suspect = files.iter().rfind(|(name, _)| shaders.changes(name)).or(files.last());
        Self { text, suspect: suspect.map_or(0, |(_, start)| *start), files }
    }

    /// The text as wgpu takes it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text as browsers take it: Tint needs a line that naga rejects.
    pub fn for_browsers(&self) -> String {
        let directive = if self.files.iter().any(|(name, _)| *name == "subgroup.wgsl") {
            "enable subgroups;\n\n"
        } else {
            ""
        };
        format!("{directive}{}", self.text)
    }

    /// Parses and validates it, with no device.
    pub fn validate(&self) -> Result<(naga::Module, ModuleInfo), ShaderError> {
        let module = naga::front::wgsl::parse_str(&self.text).map_err(|error| {
            let span = error.labels().map(|(span, _)| span).find(naga::Span::is_defined);
            self.error_at(span, error.message().to_owned())
        })?;
        let capabilities =
            Capabilities::default() | Capabilities::SUBGROUP | Capabilities::SUBGROUP_BARRIER;
        let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module).map_err(
            |error| {
                let first: &dyn std::error::Error = error.as_inner();
                let causes: Vec<_> = std::iter::successors(Some(first), |cause| cause.source())
                    .map(ToString::to_string)
                    .collect();
                self.error_at(error.spans().last().map(|(span, _)| *span), causes.join(": "))
            },
        )?;
        Ok((module, info))
    }

    pub(super) fn error_at(&self, span: Option<naga::Span>, message: String) -> ShaderError {
        let at = span.and_then(|span| span.to_range()).map_or(self.suspect, |range| range.start);
        let Some((file, start)) = self.files.iter().rfind(|(_, start)| *start <= at) else {
            return self.error_at(None, format!("{message} (the plan declares that constant)"));
        };
        let offset = (at - start) as u32;
        let place = naga::Span::new(offset, offset).location(&self.text[*start..]);
        ShaderError {
            file: (*file).to_owned(),
            line: place.line_number,
            column: place.line_position,
            message,
        }
    }
}
