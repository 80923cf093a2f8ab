//! A layout file, checked and ready to decode with.

use std::fmt;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::bytes::{Buffers, NODES};
use super::declarations::Declarations;
use super::walk;
use crate::tlas::Bvh;

/// A preset or a user's layout file. Two are equal if their texts are. A clone is cheap.
#[derive(Clone)]
pub struct LayoutScript {
    name: Arc<str>,
    text: Arc<str>,
    declared: Arc<Declarations>,
}

impl LayoutScript {
    /// Parses the text and runs its top level. An error gives `name` and the line.
    pub fn compile(name: &str, text: &str) -> Result<Self> {
        let declared = Declarations::of(text).map_err(|cause| anyhow!("layout {name}, {cause}"))?;
        Ok(Self { name: name.into(), text: text.into(), declared: Arc::new(declared) })
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its source.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The further arrays that it needs.
    pub fn buffer_names(&self) -> &[String] {
        &self.declared.buffers
    }

    /// The further arrays that it reads if they are there, such as Warp's `root`.
    pub fn optional_buffer_names(&self) -> &[String] {
        &self.declared.optional_buffers
    }

    /// The size of a node, if all have one size and links are indices.
    pub fn stride(&self) -> Option<u32> {
        self.declared.stride
    }

    /// The whole tree, and with a stride the records that its root does not reach. An error is a
    /// mistake in the layout, a missing buffer or too large a dump; damage gives unreadable nodes.
    pub fn decode(&self, buffers: &Buffers) -> Result<Bvh> {
        self.decode_up_to(buffers, None)
    }

    /// The first nodes, breadth first from the root. Links beyond them lead to nodes that are
    /// unreadable for the reason [`NOT_DECODED`](walk::NOT_DECODED).
    pub fn decode_first(&self, buffers: &Buffers, nodes: usize) -> Result<Bvh> {
        self.decode_up_to(buffers, Some(nodes))
    }

    fn decode_up_to(&self, buffers: &Buffers, limit: Option<usize>) -> Result<Bvh> {
        let name = &self.name;
        for needed in self.buffer_names().iter().map(String::as_str).chain([NODES]) {
            ensure!(buffers.contains_key(needed), "layout {name} needs the buffer {needed}");
        }
        walk::decode(&self.text, &self.declared, buffers, limit)
            .map_err(|cause| anyhow!("layout {name}, {cause}"))
    }
}

impl PartialEq for LayoutScript {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for LayoutScript {}

impl fmt::Debug for LayoutScript {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("LayoutScript").field("name", &self.name).finish_non_exhaustive()
    }
}
