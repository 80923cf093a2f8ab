//! The binary container. Only its JSON is read here: the binary chunk is seldom needed.

use std::fs::File;
use std::io::{Read, Seek};
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::formats::file;

const MAGIC: &[u8; 4] = b"glTF";
const HEADER_BYTES: u64 = 12;
const CHUNK_HEADER_BYTES: u64 = 8;

/// The JSON of a `.gltf` or `.glb` file, and where its binary chunk lies if it has one.
pub fn split(path: &Path) -> Result<(Vec<u8>, Option<Range<u64>>)> {
    let (mut file, length) = file::open(path)?;
    ensure!(length > 0, "the file is empty");
    let mut json = Vec::new();
    file.by_ref().take(HEADER_BYTES).read_to_end(&mut json)?;
    let Some(header) = json.strip_prefix(MAGIC) else {
        file.read_to_end(&mut json)?;
        return Ok((json, None));
    };
    let Ok([version, declared]) = bytemuck::try_pod_read_unaligned::<[u32; 2]>(header) else {
        bail!("the file is cut off within its header");
    };
    ensure!(version == 2, "this is GLB version {version}; only version 2 is read");
    let end = u64::from(declared);
    ensure!(end <= length, "the file is cut off: its header says {end} bytes, and it has {length}");

    let Some((chunk, [b'J', b'S', b'O', b'N'])) = next_chunk(&mut file, end)? else {
        bail!("the first chunk is not JSON");
    };
    json.resize((chunk.end - chunk.start) as usize, 0);
    file.read_exact(&mut json)?;
    // The padding should be spaces, but some exporters use zeros.
    while json.pop_if(|byte| *byte == 0).is_some() {}

    let binary = next_chunk(&mut file, end)?.filter(|(_, kind)| kind == b"BIN\0");
    Ok((json, binary.map(|(chunk, _)| chunk)))
}

/// Reads a chunk's header, and gives the place of its data and its type.
fn next_chunk(file: &mut File, end: u64) -> Result<Option<(Range<u64>, [u8; 4])>> {
    let start = file.stream_position()? + CHUNK_HEADER_BYTES;
    if start > end {
        return Ok(None);
    }
    let mut words = [[0; 4]; 2];
    file.read_exact(words.as_flattened_mut())?;
    let length = u64::from(u32::from_le_bytes(words[0]));
    ensure!(start + length <= end, "a chunk of {length} bytes runs past the end of the file");
    Ok(Some((start..start + length, words[1])))
}
