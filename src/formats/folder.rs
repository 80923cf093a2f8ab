//! Searching a folder.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::case::RunError;

/// The files at any depth, in a fixed order. Hidden ones, such as an editor's, are left out.
pub fn visible_files(folder: &Path) -> Result<Vec<PathBuf>, RunError> {
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !is_hidden(entry.path());
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let unreadable = |error: walkdir::Error| match error.path().zip(error.io_error()) {
            Some((path, cause)) => RunError::Refused(format!("{}: {cause}", path.display())),
            None => RunError::Refused(error.to_string()),
        };
        let path = entry.map_err(unreadable)?.into_path();
        if !path.is_dir() {
            files.push(path);
        }
    }
    Ok(files)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
