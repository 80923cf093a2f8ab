//! The buffers and the shader file behind each form of input.

/// The form of a build's input: see [`Instances`](crate::gpu::Instances).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    /// An instance table and its live rows.
    Table,
    /// Packed boxes and payloads.
    Boxes,
}

impl SourceKind {
    pub(in crate::gpu) fn buffers(self) -> [&'static str; 2] {
        match self {
            Self::Table => ["rows", "table"],
            Self::Boxes => ["source_boxes", "source_payloads"],
        }
    }

    /// The buffers that hold the boxes and payloads.
    pub(super) fn leaf_buffers(self) -> &'static [&'static str] {
        match self {
            Self::Table => &["table"],
            Self::Boxes => &["source_boxes", "source_payloads"],
        }
    }

    pub(super) fn words_per_instance(self) -> [u64; 2] {
        match self {
            Self::Table => [1, 8],
            Self::Boxes => [6, 1],
        }
    }

    pub(super) fn file(self) -> &'static str {
        match self {
            Self::Table => "source_table.wgsl",
            Self::Boxes => "source_boxes.wgsl",
        }
    }
}
