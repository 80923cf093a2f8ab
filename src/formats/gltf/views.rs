//! The bytes of buffer views, fetched when first asked for and only from local files.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use meshoptimizer_rs::{Workspace, codec};

use super::schema::{Document, Integer, Meshopt, element};
use super::uri;
use crate::formats::{file, quoted};

/// The most that meshopt can shrink anything: one control byte for 256 elements of 4 bytes.
const MESHOPT_BEST_RATIO: usize = 1024;

/// Where a document came from, and so where its buffers are.
#[derive(Default)]
pub struct DocumentFile {
    pub path: PathBuf,
    pub binary_chunk: Option<Range<u64>>,
}

pub struct BufferViews<'a> {
    pub document: &'a Document,
    origin: &'a DocumentFile,
    views: HashMap<Integer, Vec<u8>>,
    embedded_buffers: HashMap<Integer, Vec<u8>>,
}

impl<'a> BufferViews<'a> {
    pub fn new(document: &'a Document, origin: &'a DocumentFile) -> Self {
        Self { document, origin, views: HashMap::new(), embedded_buffers: HashMap::new() }
    }

    /// A view's bytes, decompressed, and its stride if it has one.
    pub fn get(&mut self, index: Integer) -> Result<(&[u8], Option<Integer>)> {
        let view = element(&self.document.buffer_views, index, "buffer view")?;
        if !self.views.contains_key(&index) {
            let bytes = match &view.extensions.meshopt {
                None => self.read(view.buffer, view.byte_offset, view.byte_length),
                Some(packed) => self
                    .read(packed.buffer, packed.byte_offset, packed.byte_length)
                    .and_then(|bytes| unpack(packed, &bytes).context("meshopt")),
            };
            self.views.insert(index, bytes.with_context(|| format!("buffer view {index}"))?);
        }
        Ok((&self.views[&index], view.byte_stride))
    }

    fn read(&mut self, buffer: Integer, offset: Integer, length: Integer) -> Result<Vec<u8>> {
        let wanted = offset.0..offset.0 + length.0;
        let Some(uri) = &element(&self.document.buffers, buffer, "buffer")?.uri else {
            let chunk = self.origin.binary_chunk.clone().filter(|_| buffer.0 == 0);
            let chunk =
                chunk.with_context(|| format!("buffer {buffer} has no URI and no chunk"))?;
            return read_range(&self.origin.path, Some(chunk), wanted);
        };
        let Some(data) = uri.strip_prefix("data:") else {
            let path = uri::readable_file(&self.origin.path, uri)?;
            return read_range(&path, None, wanted).with_context(|| format!("{path:?}"));
        };
        let bytes = match self.embedded_buffers.entry(buffer) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(uri::decode_data(data)?),
        };
        check_range(&wanted, bytes.len() as u64)?;
        Ok(bytes[wanted.start as usize..wanted.end as usize].to_vec())
    }
}

/// Reads part of a buffer, which is a whole file or a chunk of one.
fn read_range(path: &Path, chunk: Option<Range<u64>>, wanted: Range<u64>) -> Result<Vec<u8>> {
    let (mut file, length) = file::open(path)?;
    let buffer = chunk.unwrap_or(0..length);
    check_range(&wanted, buffer.end - buffer.start)?;
    let mut bytes = vec![0; (wanted.end - wanted.start) as usize];
    file.seek(SeekFrom::Start(buffer.start + wanted.start))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn check_range(wanted: &Range<u64>, length: u64) -> Result<()> {
    ensure!(wanted.end <= length, "it ends at byte {}, in a buffer of {length}", wanted.end);
    Ok(())
}

fn unpack(packed: &Meshopt, source: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (packed.count.get(), packed.byte_stride.get());
    ensure!(
        count.saturating_mul(stride) / MESHOPT_BEST_RATIO <= source.len(),
        "{} bytes cannot hold {count} elements",
        source.len()
    );
    let workspace = &mut Workspace::default();
    let mut bytes = match packed.mode.as_str() {
        "ATTRIBUTES" => codec::decode_vertex_buffer(count, stride, source, workspace)?,
        "INDICES" => codec::decode_index_sequence(count, stride, source, workspace)?,
        other => bail!("the mode {} does not pack attributes", quoted(other)),
    };
    match packed.filter.as_deref().unwrap_or("NONE") {
        "NONE" => {}
        "OCTAHEDRAL" => codec::decode_filter_oct(&mut bytes, count, stride, workspace)?,
        "QUATERNION" => codec::decode_filter_quat(&mut bytes, count, stride, workspace)?,
        "EXPONENTIAL" => codec::decode_filter_exp(&mut bytes, count, stride, workspace)?,
        other => bail!("the filter {} is not one for transforms", quoted(other)),
    }
    Ok(bytes)
}
