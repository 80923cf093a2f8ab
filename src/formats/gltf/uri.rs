//! What the URI of a buffer or an image stands for.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use crate::formats::quoted;

/// The file that a URI in `document` names, by a relative path, an absolute one or `file:`.
pub fn local_file(document: &Path, uri: &str) -> Option<PathBuf> {
    let path = match scheme(uri) {
        None => uri,
        // A Windows drive.
        Some(scheme) if scheme.len() == 1 => uri,
        Some(scheme) if scheme.eq_ignore_ascii_case("file") => {
            let rest = &uri["file:".len()..];
            let path = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(rest);
            path.strip_prefix('/').filter(|path| self::scheme(path).is_some()).unwrap_or(path)
        }
        Some(_) => return None,
    };
    Some(document.with_file_name(decoded(path)))
}

/// The file of a buffer, if it may be read: only a relative path is followed.
pub fn readable_file(document: &Path, uri: &str) -> Result<PathBuf> {
    let is_relative = || {
        let path = decoded(uri);
        scheme(uri).is_none() && Path::new(&path).is_relative() && !path.starts_with(['/', '\\'])
    };
    local_file(document, uri).filter(|_| is_relative()).with_context(|| {
        let uri = quoted(uri);
        format!(
            "the buffer is at {uri}; only local files, by a path relative to the scene, are read"
        )
    })
}

/// The bytes of a data URI, given what follows `data:`.
pub fn decode_data(data: &str) -> Result<Vec<u8>> {
    let (_, text) = data.split_once(";base64,").context("the data URI is not base64")?;
    let text: Vec<u8> = percent_decode_str(text).filter(|letter| *letter != b'=').collect();
    BASE64_STANDARD_NO_PAD.decode(text).context("the data URI is damaged")
}

fn scheme(uri: &str) -> Option<&str> {
    Some(uri.split_once(':')?.0).filter(|scheme| !scheme.contains('/'))
}

fn decoded(path: &str) -> String {
    percent_decode_str(path).decode_utf8_lossy().into()
}
