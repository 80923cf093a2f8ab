//! Searching a folder.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::{DirEntry, WalkDir};

/// The files at any depth, also behind links, in a fixed order. Hidden ones, such as an editor's,
/// are left out.
pub fn visible_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !is_hidden(entry.path());
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(is_visible) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => files.push(entry.into_path()),
            Err(error) => match (error.path().unwrap_or(folder), error.io_error()) {
                // A link back to a folder that is being searched holds nothing new.
                (_, None) => {}
                // A dangling link is listed, so that whoever wants to read it says what is wrong.
                (path, Some(cause)) if error.depth() > 0 && cause.kind() == ErrorKind::NotFound => {
                    files.extend((!is_hidden(path)).then(|| path.to_owned()));
                }
                (path, Some(cause)) => bail!("{}: {cause}", path.display()),
            },
        }
    }
    Ok(files)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
