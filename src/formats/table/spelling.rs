//! What a field's name means.
//!
//! A coordinate's name is a stem, a quantity and an axis, in any case and with any punctuation, as
//! in `bounds.min.x`, `Min X` and `xmin`.

use BoxQuantity::{Centre, Extent, Half, Max, Min, Position, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BoxQuantity {
    Min,
    Max,
    Centre,
    /// Only half-extents beside it show that a position is the centre.
    Position,
    Half,
    Size,
    /// Half the size in Unity and Unreal, and all of it elsewhere.
    Extent,
}

/// The first match wins, so that `halfsize` is not a size with the stem `half`.
const WORDS: [(BoxQuantity, &[&str]); 7] = [
    (Min, &["min", "mins", "minimum", "lo", "low", "lower"]),
    (Max, &["max", "maxs", "maximum", "hi", "high", "upper"]),
    (Centre, &["centre", "center", "centroid"]),
    (Position, &["position", "pos"]),
    (Half, &["half", "halfextent", "halfextents", "halfext", "halfsize", "halfwidth"]),
    (Size, &["size"]),
    (Extent, &["extent", "extents"]),
];
/// Too short to be told from the end of another word, so they take no stem.
const INITIALS: [(BoxQuantity, &str); 5] =
    [(Position, ""), (Centre, "c"), (Half, "h"), (Half, "he"), (Extent, "e")];
/// Words that may follow the quantity, as in `lowerBound`.
const FILLERS: [&str; 6] = ["", "bound", "bounds", "corner", "point", "pos"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Coordinate<'a> {
    pub stem: &'a str,
    quantity: BoxQuantity,
    axis: usize,
}

impl<'a> Coordinate<'a> {
    pub fn of_box(stem: &'a str, shape: [BoxQuantity; 2]) -> impl Iterator<Item = Self> {
        (0..6).map(move |index| Self { stem, quantity: shape[index / 3], axis: index % 3 })
    }

    /// Takes a name that went through [`simplify`].
    pub fn parse(name: &'a str) -> Option<Self> {
        if let &[axis @ b'x'..=b'z', end @ (b'0' | b'1')] = name.as_bytes() {
            let quantity = if end == b'0' { Min } else { Max };
            return Some(Self { stem: "", quantity, axis: usize::from(axis - b'x') });
        }
        let axis_last = strip_axis(name, "xyz012").and_then(|(rest, axis)| {
            let is_lettered = name.ends_with(char::is_alphabetic);
            let initial = INITIALS.iter().find(|(_, initial)| is_lettered && *initial == rest);
            let (stem, quantity) = initial.map(|found| ("", found.0)).or(strip_quantity(rest))?;
            Some(Self { stem, quantity, axis })
        });
        axis_last.or_else(|| {
            let (rest, quantity) = strip_quantity(name)?;
            let (stem, axis) = strip_axis(rest, "xyz")?;
            Some(Self { stem, quantity, axis })
        })
    }

    pub fn usual_name(&self) -> String {
        format!("{:?}_{}", self.quantity, ['x', 'y', 'z'][self.axis]).to_lowercase()
    }
}

fn strip_axis<'a>(name: &'a str, axes: &str) -> Option<(&'a str, usize)> {
    axes.char_indices().find_map(|(index, axis)| Some((name.strip_suffix(axis)?, index % 3)))
}

fn strip_quantity(name: &str) -> Option<(&str, BoxQuantity)> {
    WORDS.iter().find_map(|(quantity, words)| {
        let mut bare = FILLERS.iter().filter_map(|filler| name.strip_suffix(filler));
        let stem = bare.find_map(|bare| words.iter().find_map(|word| bare.strip_suffix(word)))?;
        Some((stem, *quantity))
    })
}

/// Letters and digits alone, in lower case, without a unit in brackets at the end. A `half` in
/// those brackets is no unit, and goes to the front.
pub fn simplify(name: &str) -> String {
    let name = name.trim().to_lowercase();
    let name = match name.strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '['])) {
        Some((before, inside)) if inside.contains("half") => &format!("half{before}"),
        Some((before, inside)) if !["x", "y", "z", "0", "1", "2"].contains(&inside) => before,
        _ => &name,
    };
    name.chars().filter(|letter| letter.is_alphanumeric()).collect()
}
