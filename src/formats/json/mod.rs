//! JSON: a list of instances, bare or under a key.
//!
//! Each instance is flattened to named fields, so `{"bounds": {"min": [0, 1, 2]}}` has a field
//! `bounds.min.0`, and is then read like a row of a table. Numbers stay text until then, so that
//! they are rounded once.

mod syntax;

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::{self, Write as _};
use std::io::Write;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::prelude::*;
use serde_json::value::RawValue;

use super::file::{line_at, offset_in};
use super::table::{Columns, ExactFloat, Rows};
use super::{check_instance_count, quoted, runs};
use crate::scene::InstanceSet;
use crate::tlas::Row;
use syntax::{Text, for_each_member, quote_non_finite};

const LIST_KEYS: [&str; 4] = ["instances", "boxes", "aabbs", "objects"];
/// Within one instance.
const MAX_NESTING: usize = 32;
/// An instance with more fields is something else, such as a mesh.
const MAX_FIELDS: usize = 10_000;
/// Of a field's joined keys, which are repeated for everything under them.
const MAX_NAME_BYTES: usize = 1024;
const RUN_ROWS: usize = 8192;

pub fn read(text: &str) -> Result<InstanceSet> {
    let mended;
    let (text, list) = match find_list(text) {
        Ok(list) => (text, list),
        Err(_) => {
            mended = quote_non_finite(text);
            (&*mended, find_list(&mended)?)
        }
    };
    let runs: Vec<_> = (list.par_chunks(RUN_ROWS).enumerate())
        .map(|(index, run)| read_run(text, index * RUN_ROWS, run))
        .collect();
    Rows::join(runs.into_iter().collect::<Result<Vec<_>>>()?)
}

fn find_list(text: &str) -> Result<Vec<&RawValue>> {
    let is_list = |text: &str| text.trim_start().starts_with('[');
    let list = if is_list(text) {
        text
    } else {
        let mut lists = Vec::new();
        for_each_member(text, |key, value| {
            if is_list(value.get()) {
                lists.push((key.to_string(), value.get()));
            }
            Ok(())
        })?;
        let named = |wanted| lists.iter().find(|(key, _)| key.eq_ignore_ascii_case(wanted));
        match (LIST_KEYS.into_iter().find_map(named), &lists[..]) {
            (Some((_, list)), _) => *list,
            // An empty list under another name is no sign of an empty scene.
            (None, [(_, list)]) if !list[1..].trim_start().starts_with(']') => *list,
            _ => bail!("there is no list called \"instances\""),
        }
    };
    let mut instances = Vec::new();
    for_each_member(list, |_, instance| {
        instances.push(instance);
        check_instance_count(instances.len() as u64)
    })?;
    Ok(instances)
}

fn read_run(text: &str, first_row: usize, run: &[&RawValue]) -> Result<Rows> {
    let mut reader = RunReader::default();
    for (row, instance) in (first_row..).zip(run) {
        let line = || line_at(text, offset_in(text, instance.get()));
        reader.read(instance).with_context(|| format!("instance {row} on line {}", line()))?;
    }
    Ok(reader.rows)
}

#[derive(Default)]
struct RunReader<'a> {
    rows: Rows,
    /// The fields' names, each ended by a NUL.
    names: String,
    values: Vec<Cow<'a, str>>,
    /// What each set of names means. Most files have only one or two.
    known: HashMap<String, Columns>,
}

impl<'a> RunReader<'a> {
    fn read(&mut self, instance: &'a RawValue) -> Result<()> {
        self.names.clear();
        self.values.clear();
        self.flatten(instance, &mut String::new(), 0)?;
        let names = || self.names.split_terminator('\0');
        if !self.known.contains_key(&self.names) {
            let columns = match self.values.len() {
                _ if !instance.get().starts_with('[') => {
                    Columns::from_names(&names().collect::<Vec<_>>())?
                }
                6 => Columns::corners(0, None),
                count => bail!("it has {count} values, where a box without names has 6"),
            };
            self.known.insert(self.names.clone(), columns);
        }
        let columns = &self.known[&self.names];
        if let Some(column) = columns.numeric().find(|at| self.values[*at].contains(',')) {
            bail!("{} has a comma; write a JSON number", quoted(&self.values[column]));
        }
        let read = columns.read(|column| &self.values[column]).map_err(|bad| {
            anyhow!("{}: {}", quoted(names().nth(bad.column).unwrap_or("")), bad.problem)
        });
        self.rows.push(read?);
        Ok(())
    }

    fn flatten(&mut self, value: &'a RawValue, path: &mut String, depth: usize) -> Result<()> {
        let text = value.get();
        if text.starts_with(['[', '{']) {
            ensure!(depth < MAX_NESTING, "it is nested past the limit of {MAX_NESTING} levels");
            let parent = path.len();
            return for_each_member(text, |key, member| {
                path.truncate(parent);
                write!(path, "{}{key}", if parent == 0 { "" } else { "." })?;
                self.flatten(member, path, depth + 1)
            });
        }
        ensure!(self.values.len() < MAX_FIELDS, "it is past the limit of {MAX_FIELDS} fields");
        ensure!(path.len() <= MAX_NAME_BYTES, "a key is past the limit of {MAX_NAME_BYTES} bytes");
        self.names.extend(path.split('\0').chain(["\0"]));
        self.values.push(match text {
            "null" => "".into(),
            _ if text.starts_with('"') => serde_json::from_str::<Text>(text)?.0,
            _ => text.into(),
        });
        Ok(())
    }
}

/// Writes one instance a line. JSON has no numbers for NaN and infinity, so they are strings.
pub fn write(set: &InstanceSet, out: &mut dyn Write) -> Result<()> {
    let number = |value: f32| {
        let quote = if value.is_finite() { "" } else { "\"" };
        fmt::from_fn(move |out| write!(out, "{quote}{}{quote}", ExactFloat(value)))
    };
    write!(out, "{{\"instances\": [")?;
    runs::write(set.len(), out, |rows, out| {
        for row in rows.map(|row| Row(row as u32)) {
            let bounds = set.boxes()[row.get()];
            let [[a, b, c], [x, y, z]] = [bounds.min, bounds.max].map(|v| v.to_array().map(number));
            let comma = if row.0 == 0 { "" } else { "," };
            write!(out, "{comma}\n  {{\"min\": [{a}, {b}, {c}], \"max\": [{x}, {y}, {z}]")?;
            if let Some(ids) = set.ids() {
                write!(out, ", \"id\": {}", ids[row.get()])?;
            }
            if let Some(name) = set.name(row) {
                write!(out, ", \"name\": {}", serde_json::to_string(name)?)?;
            }
            write!(out, "}}")?;
        }
        Ok(())
    })?;
    Ok(writeln!(out, "\n]}}")?)
}
