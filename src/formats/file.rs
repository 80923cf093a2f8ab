//! Opening a user's file, and finding one's place in its text.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

/// A workbook, or text in a wide encoding, has a zero byte this early.
const SNIFFED_BYTES: usize = 16;
const MAX_FILE_GIB: u64 = 4;
const MAX_FILE_BYTES: u64 = MAX_FILE_GIB << 30;

/// The open file and its length, unless it is past the limit.
pub fn open(path: &Path) -> Result<(File, u64)> {
    let metadata = path.metadata()?;
    // Opening a pipe can block, and a device may never end.
    ensure!(metadata.is_file(), "this is not a regular file");
    let length = metadata.len();
    ensure!(length <= MAX_FILE_BYTES, "{length} bytes are past the limit of {MAX_FILE_GIB} GiB");
    Ok((File::open(path)?, length))
}

/// All the bytes of a file.
pub fn read_bytes(path: &Path) -> Result<Arc<[u8]>> {
    let (mut file, length) = open(path)?;
    // Filled in place, since turning a `Vec` into an `Arc` would copy it.
    let mut bytes: Arc<[u8]> = std::iter::repeat_n(0, usize::try_from(length)?).collect();
    file.read_exact(Arc::make_mut(&mut bytes))?;
    Ok(bytes)
}

/// Hands the text of a file to `parse`.
pub fn read_text<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let mut bytes = Vec::new();
    open(path)?.0.read_to_end(&mut bytes)?;
    let text = decode(&bytes);
    ensure!(!text.trim_start().is_empty(), "the file is empty");
    ensure!(
        !text.bytes().take(SNIFFED_BYTES).any(|byte| byte == 0),
        "this is a binary file, or UTF-16 without a byte-order mark; save it as UTF-8 text"
    );
    parse(&text)
}

/// UTF-8, unless a byte-order mark says UTF-16.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The lines that are not blank, each with its offset. LF, CRLF and CR all end a line.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.split(['\n', '\r']).filter(|line| !line.trim_start().is_empty());
    lines.map(move |line| (offset_in(text, line), line))
}

/// Where a slice of `text` starts in it.
pub fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The line, from 1, that holds a byte. Only errors need it, so readers do not count as they go.
pub fn line_at(text: &str, offset: usize) -> usize {
    let before = &text[..text.floor_char_boundary(offset)];
    1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count()
}
