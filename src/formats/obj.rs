//! Wavefront OBJ: faces are read as boxes, and boxes are written as lines.
//!
//! The `tobj` crate is not used. It treats `o` and `g` alike, so it cannot give a box for each
//! object or for each group, and its errors name no line.

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use glam::{BVec3, Vec3};

use super::file::{line_at, lines};
use super::table::ExactFloat;
use super::{check_instance_count, quoted, runs};
use crate::scene::InstanceSet;
use crate::tlas::Aabb;

/// What of an OBJ file becomes one instance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ObjBoxes {
    /// Each triangle, after faces are split into fans
    #[default]
    Triangle,
    /// Each `o` statement
    Object,
    /// Each name of a `g` statement
    Group,
}

pub fn read(text: &str, unit: ObjBoxes) -> Result<InstanceSet> {
    // Vertices first, since a face may name one that comes later.
    let mut vertices = Vec::new();
    let mut triangles = 0;
    for_each_statement(text, |keyword, rest| {
        match keyword {
            "v" => vertices.push(parse_vertex(rest)?),
            "f" => triangles += rest.split_ascii_whitespace().count().saturating_sub(2) as u64,
            _ => {}
        }
        Ok(())
    })?;
    ensure!(triangles > 0, "there are no faces; points and lines give no boxes");
    if unit == ObjBoxes::Triangle {
        check_instance_count(triangles)?;
    }

    let mut reader = FaceReader { unit, vertices, ..FaceReader::default() };
    for_each_statement(text, |keyword, rest| reader.read(keyword, rest))?;
    Ok(InstanceSet::new(reader.boxes).with_names(reader.names))
}

/// Calls `each` with the keyword and the rest of every line, after joining continued lines.
fn for_each_statement(text: &str, mut each: impl FnMut(&str, &str) -> Result<()>) -> Result<()> {
    let mut continued = String::new();
    let end = (text.len(), "");
    for (offset, line) in lines(text).chain([end]) {
        let mut line = line.split_once('#').map_or(line, |(before, _)| before).trim_ascii();
        if let Some(start) = line.strip_suffix('\\') {
            continued.extend([start, " "]);
            continue;
        }
        if !continued.is_empty() {
            continued.push_str(line);
            line = &continued;
        }
        let (keyword, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        each(keyword, rest.trim_ascii())
            .with_context(|| format!("line {}", line_at(text, offset)))?;
        continued.clear();
    }
    Ok(())
}

/// A weight or a colour may follow the three coordinates.
fn parse_vertex(text: &str) -> Result<Vec3> {
    let mut words = text.split_ascii_whitespace();
    let mut coordinate = || {
        let word = words.next().context("a vertex needs three coordinates")?;
        word.parse().ok().with_context(|| format!("{} is not a number", quoted(word)))
    };
    Ok(Vec3::new(coordinate()?, coordinate()?, coordinate()?))
}

#[derive(Default)]
struct FaceReader {
    unit: ObjBoxes,
    vertices: Vec<Vec3>,
    /// Negative indices count back from here.
    vertices_passed: usize,
    name: Arc<str>,
    /// The row that faces are being added to, once the object or group has a face.
    open_row: Option<usize>,
    group_rows: HashMap<Arc<str>, usize>,
    boxes: Vec<Aabb>,
    names: Vec<Arc<str>>,
}

impl FaceReader {
    fn read(&mut self, keyword: &str, rest: &str) -> Result<()> {
        match (keyword, self.unit) {
            ("v", _) => self.vertices_passed += 1,
            ("f", _) => self.read_face(rest)?,
            ("o", ObjBoxes::Object) | ("g", ObjBoxes::Group) | ("o" | "g", ObjBoxes::Triangle) => {
                self.name = rest.into();
                self.open_row = self.group_rows.get(rest).copied();
            }
            _ => {}
        }
        Ok(())
    }

    fn read_face(&mut self, text: &str) -> Result<()> {
        let (mut first, mut previous) = (Aabb::EMPTY, Aabb::EMPTY);
        for (index, word) in text.split_ascii_whitespace().enumerate() {
            let vertex = self.vertex(word)?;
            let corner = Aabb::new(vertex, vertex);
            match index {
                0 => first = corner,
                1 => {}
                _ => self.add_triangle(first.union(&previous).union(&corner))?,
            }
            previous = corner;
        }
        Ok(())
    }

    fn vertex(&self, word: &str) -> Result<Vec3> {
        let Ok(number) = word.split('/').next().unwrap_or(word).parse::<isize>() else {
            bail!("{} is not a vertex number", quoted(word));
        };
        let index = match number {
            ..0 => self.vertices_passed.checked_add_signed(number),
            _ => number.cast_unsigned().checked_sub(1),
        };
        let vertex = index.and_then(|index| self.vertices.get(index)).copied();
        vertex.with_context(|| format!("there is no vertex {number}, of {}", self.vertices.len()))
    }

    fn add_triangle(&mut self, bounds: Aabb) -> Result<()> {
        if let Some(row) = self.open_row {
            self.boxes[row] = self.boxes[row].union(&bounds);
            return Ok(());
        }
        let row = self.boxes.len();
        self.open_row = (self.unit != ObjBoxes::Triangle).then_some(row);
        if self.unit == ObjBoxes::Group {
            self.group_rows.insert(self.name.clone(), row);
        }
        self.boxes.push(bounds);
        self.names.push(self.name.clone());
        check_instance_count(self.boxes.len() as u64)
    }
}

/// Writes the twelve edges of each box, as one named object for each set of boxes. Boxes that are
/// not finite are left out, since modelling tools refuse them.
pub fn write_lines(
    objects: impl IntoIterator<Item = (String, Vec<Aabb>)>,
    out: &mut dyn Write,
) -> Result<()> {
    let mut written = 0;
    for (name, mut boxes) in objects {
        writeln!(out, "o {name}")?;
        boxes.retain(|bounds| bounds.min.is_finite() && bounds.max.is_finite());
        runs::write(boxes.len(), out, |mut run, text| {
            run.try_for_each(|index| write_box(&boxes[index], 8 * (written + index) + 1, text))
        })?;
        written += boxes.len();
    }
    Ok(())
}

/// `first` is the number that its first vertex gets.
fn write_box(bounds: &Aabb, first: usize, text: &mut Vec<u8>) -> Result<()> {
    for corner in 0..8 {
        let is_high = BVec3::from([1, 2, 4].map(|axis| corner & axis != 0));
        let [x, y, z] = Vec3::select(is_high, bounds.max, bounds.min).to_array().map(ExactFloat);
        writeln!(text, "v {x} {y} {z}")?;
    }
    for corner in 0..8 {
        for axis in [1, 2, 4].into_iter().filter(|axis| corner & axis == 0) {
            writeln!(text, "l {} {}", first + corner, first + corner + axis)?;
        }
    }
    Ok(())
}
