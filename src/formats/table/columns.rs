//! Which fields hold the box, the id and the name, worked out from what they are called.
//! A box is six coordinates with one stem.

use std::collections::HashSet;

use anyhow::{Result, bail};
use glam::DVec3;

use super::links::{LinkColumns, RowKind};
use super::number::{is_number, parse_f32, parse_f64, parse_id};
use super::spelling::BoxQuantity::{self, Centre, Extent, Half, Max, Min, Position, Size};
use super::spelling::{Coordinate, simplify};
use crate::formats::quoted;
use crate::tlas::Aabb;

/// The pairs of quantities that give a box, the most exact first.
const SHAPES: [[BoxQuantity; 2]; 6] =
    [[Min, Max], [Centre, Half], [Position, Half], [Centre, Size], [Min, Size], [Centre, Extent]];

/// The places of an instance's fields within a row.
#[derive(Clone, Debug)]
pub struct Columns {
    shape: [BoxQuantity; 2],
    coordinates: [usize; 6],
    id: Option<usize>,
    name: Option<usize>,
    links: Option<LinkColumns>,
}

/// What one row holds.
pub struct Instance<'a> {
    pub bounds: Aabb,
    pub id: Option<u32>,
    pub name: &'a str,
    pub kind: RowKind,
}

/// A field that does not hold what it should.
pub struct BadCell {
    pub column: usize,
    pub problem: String,
}

impl Columns {
    /// Fields without names: min x, y, z and max x, y, z from `first` on.
    pub fn corners(first: usize, id: Option<usize>) -> Self {
        let coordinates = std::array::from_fn(|index| first + index);
        Self { shape: [Min, Max], coordinates, id, name: None, links: None }
    }

    /// Whether this is what a coordinate might be called.
    pub fn is_coordinate(name: &str) -> bool {
        Coordinate::parse(&simplify(name)).is_some()
    }

    /// Whether this field holds a coordinate.
    pub fn is_coordinate_at(&self, column: usize) -> bool {
        self.coordinates.contains(&column)
    }

    /// Finds the one box among named fields, or says what is missing or ambiguous.
    pub fn from_names(names: &[impl AsRef<str>]) -> Result<Self> {
        let header = Header::new(names.iter().map(AsRef::as_ref).collect());
        let (stem, shape) = header.choose_box()?;
        if shape[1] == Extent {
            bail!(
                "\"extent\" means half the size in some engines and all of it in others; \
                 rename those columns to half_x or size_x, and so on"
            );
        }
        let mut coordinates = [0; 6];
        for (column, wanted) in coordinates.iter_mut().zip(Coordinate::of_box(stem, shape)) {
            let found = header.only(|name| Coordinate::parse(name) == Some(wanted))?;
            *column = found.unwrap_or_default();
        }
        let (id, name) = (format!("{stem}id"), format!("{stem}name"));
        Ok(Self {
            shape,
            coordinates,
            id: header.first_of(&["id", &id, "payload", "instanceid"])?,
            name: header.first_of(&["name", &name, "instancename", "label"])?,
            links: LinkColumns::find(&header.written, &header.simplified),
        })
    }

    /// The fields that hold numbers.
    pub fn numeric(&self) -> impl Iterator<Item = usize> {
        self.coordinates.into_iter().chain(self.id)
    }

    /// Reads one row, given the text of each field.
    #[inline]
    pub fn read<'a>(&self, cell: impl Fn(usize) -> &'a str) -> Result<Instance<'a>, BadCell> {
        let bounds = if self.shape == [Min, Max] {
            // Nearest, not outwards: such text is nearly always an `f32` that was printed.
            bytemuck::cast(self.parse_coordinates(&cell, parse_f32)?)
        } else {
            let [anchor, reach] =
                bytemuck::cast::<_, [DVec3; 2]>(self.parse_coordinates(&cell, parse_f64)?);
            match self.shape {
                [Min, _] => Aabb::rounded_outwards(anchor, anchor + reach),
                [_, Size] => Aabb::rounded_outwards(anchor - reach / 2.0, anchor + reach / 2.0),
                _ => Aabb::rounded_outwards(anchor - reach, anchor + reach),
            }
        };
        let id = self.id.map(|column| {
            let expected = "an id, a whole number from 0 to 4294967295";
            parse_id(cell(column)).ok_or_else(|| BadCell::new(column, cell(column), expected))
        });
        let kind = self.links.as_ref().map_or(RowKind::Unknown, |links| links.evidence(&cell));
        // An internal node has no id, and that it is a node is the better message.
        let id = id.filter(|id| id.is_ok() || !matches!(kind, RowKind::Node(_)));
        Ok(Instance { bounds, id: id.transpose()?, name: self.name.map_or("", cell), kind })
    }

    fn parse_coordinates<'a, F: Copy + Default>(
        &self,
        cell: impl Fn(usize) -> &'a str,
        parse: impl Fn(&str) -> Option<F>,
    ) -> Result<[F; 6], BadCell> {
        let mut values = [F::default(); 6];
        for (value, column) in values.iter_mut().zip(self.coordinates) {
            let text = cell(column);
            *value = parse(text).ok_or_else(|| BadCell::new(column, text, "a number"))?;
        }
        Ok(values)
    }
}

impl BadCell {
    fn new(column: usize, text: &str, expected: &str) -> Self {
        let problem = match text {
            "" => format!("it is empty, and should be {expected}"),
            _ if is_number(&text.replace([',', '.', ' ', '\u{a0}', '\u{202f}'], ""))
                && !is_number(text) =>
            {
                format!("{} is not {expected}; remove the thousands separators", quoted(text))
            }
            _ => format!("{} is not {expected}", quoted(text)),
        };
        Self { column, problem }
    }
}

struct Header<'a> {
    written: Vec<&'a str>,
    simplified: Vec<String>,
}

impl<'a> Header<'a> {
    fn new(written: Vec<&'a str>) -> Self {
        Self { simplified: written.iter().map(|name| simplify(name)).collect(), written }
    }

    /// The stem and shape of the only box, or of the one without a stem.
    fn choose_box(&self) -> Result<(&str, [BoxQuantity; 2])> {
        let named: Vec<_> = self.simplified.iter().filter_map(|n| Coordinate::parse(n)).collect();
        let present: HashSet<_> = named.iter().collect();
        let missing =
            |stem, shape| Coordinate::of_box(stem, shape).filter(|c| !present.contains(c));
        let mut stems: Vec<_> = named.iter().map(|coordinate| coordinate.stem).collect();
        stems.sort_unstable();
        stems.dedup();

        let complete = |stem| SHAPES.into_iter().find(|shape| missing(stem, *shape).count() == 0);
        let boxes: Vec<_> =
            stems.iter().filter_map(|stem| Some((*stem, complete(stem)?))).collect();
        match boxes[..] {
            [only] | [only @ ("", _), ..] => return Ok(only),
            [(first, _), (second, _), ..] => bail!(
                "both {} and {} are boxes; remove or rename the columns of one",
                quoted(first),
                quoted(second)
            ),
            [] => {}
        }
        // A bare x, y and z are as likely to be a corner as a centre.
        let candidates = stems.iter().flat_map(|stem| SHAPES.map(|shape| (*stem, shape)));
        let candidates = candidates.filter(|(_, shape)| shape[0] != Position);
        let nearest = candidates.min_by_key(|(stem, shape)| missing(stem, *shape).count());
        let (stem, shape) = nearest.unwrap_or(("", [Min, Max]));
        let missing: Vec<_> = missing(stem, shape).map(|one| one.usual_name()).collect();
        bail!("nothing is named {}", missing.join(", "))
    }

    /// The field that has the earliest of these names.
    fn first_of(&self, names: &[&str]) -> Result<Option<usize>> {
        names.iter().find_map(|wanted| self.only(|name| name == *wanted).transpose()).transpose()
    }

    fn only(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Option<usize>> {
        let mut found = (0..self.written.len()).filter(|at| is_wanted(&self.simplified[*at]));
        match (found.next(), found.next()) {
            (Some(first), Some(second)) => bail!(
                "{} and {} name the same thing; remove or rename one",
                quoted(self.written[first]),
                quoted(self.written[second])
            ),
            (first, _) => Ok(first),
        }
    }
}
