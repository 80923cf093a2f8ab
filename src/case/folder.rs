//! The sources that a folder stands for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Input, RunError, Source, SourceOptions};
use crate::formats::raw::RawLayout;
use crate::formats::{Format, visible_files};

/// Every visible file in a folder is a source, a part of one, or skipped.
#[derive(Debug, Default)]
pub struct Listing {
    pub sources: Vec<Source>,
    pub skipped: Vec<Skipped>,
}

#[derive(Debug, Serialize)]
pub struct Skipped {
    pub source: String,
    pub reason: String,
}

impl Listing {
    pub fn of(folder: &Path, reading: &SourceOptions) -> Result<Self, RunError> {
        let files = visible_files(folder)?;
        let is_plain = |path: &PathBuf| !matches!(Format::of(path), None | Some(Format::Raw));
        // Finding the parts reads each glTF once more, so it is done only where there may be any.
        let owners = if files.iter().all(is_plain) { &[] } else { files.as_slice() };
        let parts =
            owners.iter().flat_map(|path| Source::File(path.clone()).referenced_files(reading));
        let parts: HashSet<PathBuf> = parts.filter_map(|path| path.canonicalize().ok()).collect();

        let mut listing = Self::default();
        for path in files {
            if !is_plain(&path) && path.canonicalize().is_ok_and(|path| parts.contains(&path)) {
                continue;
            }
            match why_skipped(&path, reading) {
                Some(reason) => {
                    listing.skipped.push(Skipped { source: path.display().to_string(), reason });
                }
                None => listing.sources.push(Source::File(path)),
            }
        }
        Ok(listing)
    }
}

fn why_skipped(path: &Path, reading: &SourceOptions) -> Option<String> {
    let is_described = reading.layout.is_some() || reading.raw_layout() != RawLayout::default();
    match Format::of(path) {
        None => Some("its extension is not a source's".into()),
        Some(Format::Raw) if !is_described => {
            Some("raw bytes may be anything; name the file itself, or give its --layout".into())
        }
        // A text file is a table or, as often, a licence.
        Some(_) if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt")) => {
            let input = Input::new(Source::File(path.into()), reading.clone());
            let error = input.contents().err()?.to_string();
            let cause = error.strip_prefix(&format!("{}: ", input.source)).unwrap_or(&error);
            Some(format!("it does not read as a table: {cause}"))
        }
        Some(_) => None,
    }
}
