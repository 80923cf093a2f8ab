//! Walking JSON one level at a time, with every value left as its text.

use std::borrow::Cow;
use std::fmt;

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::formats::quoted;
use crate::formats::table::is_number;

/// A string, borrowed unless it has escapes.
#[derive(Deserialize)]
pub struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

/// Calls `each` with the key or index and the value of everything in an object or a list.
pub fn for_each_member<'a>(
    text: &'a str,
    each: impl FnMut(&dyn fmt::Display, &'a RawValue) -> Result<()>,
) -> Result<()> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let mut refusal = None;
    let parsed = parser.deserialize_any(Members { each, refusal: &mut refusal });
    let parsed = parsed.and_then(|()| parser.end());
    refusal.map_or_else(|| parsed.map_err(|error| with_excerpt(text, &error)), Err)
}

fn with_excerpt(text: &str, error: &serde_json::Error) -> anyhow::Error {
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or("");
    let rest = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
    anyhow!("this is not valid JSON: {error}, before {}", quoted(rest.trim()))
}

/// Python and `printf` write NaN and infinity bare, which JSON forbids. This makes them strings.
pub fn quote_non_finite(text: &str) -> String {
    let mut mended = String::with_capacity(text.len());
    let (mut in_string, mut after_backslash) = (false, false);
    for piece in text.split_inclusive(['"', '\\', ',', ':', '[', ']', '}']) {
        let word = piece.trim_end_matches([',', ']', '}']).trim();
        if !in_string && word.contains(['n', 'N']) && is_number(word) {
            mended += &piece.replace(word, &format!("\"{word}\""));
        } else {
            mended += piece;
        }
        let is_escaped = after_backslash && piece.len() == 1;
        in_string ^= !is_escaped && piece.ends_with('"');
        after_backslash = !is_escaped && piece.ends_with('\\');
    }
    mended
}

struct Members<'r, F> {
    each: F,
    /// Why `each` stopped the walk.
    refusal: &'r mut Option<anyhow::Error>,
}

impl<'a, F: FnMut(&dyn fmt::Display, &'a RawValue) -> Result<()>> Visitor<'a> for Members<'_, F> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut list: A) -> Result<(), A::Error> {
        let mut index = 0_usize;
        while self.refusal.is_none()
            && let Some(value) = list.next_element()?
        {
            *self.refusal = (self.each)(&index, value).err();
            index += 1;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut object: A) -> Result<(), A::Error> {
        while self.refusal.is_none()
            && let Some((Text(key), value)) = object.next_entry()?
        {
            *self.refusal = (self.each)(&key, value).err();
        }
        Ok(())
    }
}
