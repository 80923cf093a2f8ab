//! Keeps a command from writing over what it reads, or what the user has edited.

use std::fs;
use std::path::{Path, PathBuf};

use super::{RunError, Source, SourceOptions, refuse};
use crate::formats::{check_writable, decode, write_atomically};

/// Refuses an output that cannot be written, or that is the source, `--against`, or a file that
/// either refers to.
pub fn check_output(
    output: &Path,
    source: &Source,
    reading: &SourceOptions,
) -> Result<(), RunError> {
    if matches!(source, Source::File(path) if is_same_file(path, output)) {
        refuse!("{} is the source, and would be lost; name another output", output.display());
    }
    ensure_not_referenced(output, source, reading)?;
    Ok(check_writable(output)?)
}

/// The part of [`check_output`] that holds even where replacing the source itself is meant.
pub fn ensure_not_referenced(
    output: &Path,
    source: &Source,
    reading: &SourceOptions,
) -> Result<(), RunError> {
    if !output.exists() {
        return Ok(());
    }
    let is_output = |path: &PathBuf| is_same_file(path, output);
    if matches!(&reading.against, Some(Source::File(path)) if is_output(path)) {
        refuse!(
            "{} is the source of --against, and would be lost; name another output",
            output.display()
        );
    }
    let mut sources = std::iter::once(source).chain(&reading.against);
    match sources.find(|source| source.referenced_files(reading).iter().any(is_output)) {
        Some(source) => {
            refuse!(
                "{} is a part of {source}, and would be lost; name another output",
                output.display()
            )
        }
        None => Ok(()),
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Writes named texts into a folder for editing, and returns the names. If one of them has been
/// edited there, nothing is written.
pub fn export_texts(folder: &Path, files: Vec<(String, String)>) -> Result<Vec<String>, RunError> {
    for (name, text) in &files {
        let path = folder.join(name);
        if path.exists() && read_editable(&path)? != *text {
            refuse!(
                "{} has been edited, so nothing was written; move it away first",
                path.display()
            );
        }
    }
    for (name, text) in &files {
        let path = folder.join(name);
        let parent = path.parent().unwrap_or(folder);
        if let Err(cause) = fs::create_dir_all(parent) {
            refuse!("cannot create {}: {cause}", parent.display());
        }
        write_atomically(&path, |out| out.write_all(text.as_bytes()))?;
    }
    Ok(files.into_iter().map(|(name, _)| name).collect())
}

/// A byte order mark or Windows line ends are no edit.
pub(super) fn read_editable(path: &Path) -> Result<String, RunError> {
    match fs::read(path) {
        Ok(bytes) => Ok(decode(&bytes).replace("\r\n", "\n")),
        Err(cause) => refuse!("{}: {cause}", path.display()),
    }
}
