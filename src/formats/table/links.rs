//! Telling a table of a tree's nodes from a table of instances. Both have a box in each row.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::number::parse_f64;
use super::spelling::Coordinate;
use crate::formats::quoted;

/// Two fields that only a node has together. [`COUNT`] stands for any count of primitives.
const LINK_PAIRS: [[&str; 2]; 19] = [
    ["left", "right"],
    ["leftchild", "rightchild"],
    ["childleft", "childright"],
    ["lchild", "rchild"],
    ["child0", "child1"],
    ["child1", "child2"],
    ["childa", "childb"],
    ["children0", "children1"],
    ["firstchild", "secondchild"],
    ["hitlink", "misslink"],
    ["left", COUNT],
    ["leftfirst", COUNT],
    ["leftorfirst", COUNT],
    ["leftchild", COUNT],
    ["rightchild", COUNT],
    ["firstchild", COUNT],
    ["secondchild", COUNT],
    ["isleaf", COUNT],
    ["isleaf", "child"],
];
const COUNT: &str = "count";
const PRIMITIVES: [&str; 7] = ["", "tri", "triangle", "prim", "primitive", "instance", "leaf"];
/// Words that may follow a link's name, as in `leftChildIndex`.
const INDEX_WORDS: [&str; 7] = ["index", "idx", "id", "ptr", "pointer", "offset", "node"];
/// Beside one of these, `left` and `right` are sides.
const OTHER_SIDES: [&str; 6] = ["top", "bottom", "front", "back", "near", "far"];

/// The fields of a table that are named like the links of a node.
#[derive(Clone, Debug)]
pub struct LinkColumns {
    /// Empty where the children are nested in their parent.
    columns: Vec<usize>,
    /// The two names, for a message.
    names: Arc<str>,
}

impl LinkColumns {
    /// Takes each field's name as it is written and as it is simplified.
    pub fn find(written: &[&str], simplified: &[String]) -> Option<Self> {
        let nested = |name| Some(Coordinate::parse(name)?.stem).filter(|stem| !stem.is_empty());
        let words =
            Vec::from_iter(simplified.iter().map(|name| link_word(nested(name).unwrap_or(name))));
        let has_sides = words.iter().any(|word| OTHER_SIDES.contains(word));
        let place = |wanted| words.iter().position(|word| *word == wanted);
        let mut pairs = LINK_PAIRS.into_iter().filter(|[first, _]| *first != "left" || !has_sides);
        let pair = pairs.find_map(|[first, second]| Some([place(first)?, place(second)?]))?;
        Some(Self {
            columns: pair.into_iter().filter(|&at| nested(&simplified[at]).is_none()).collect(),
            names: pair.map(|at| quoted(written[at])).join(" and ").into(),
        })
    }

    /// What one row shows, given the text of each field.
    pub fn evidence<'a>(&self, cell: impl Fn(usize) -> &'a str) -> RowKind {
        let is_fraction = |&at: &usize| parse_f64(cell(at)).is_some_and(|x| x.fract().abs() > 0.0);
        if self.columns.iter().any(is_fraction) {
            RowKind::Instance
        } else {
            RowKind::Node(self.names.clone())
        }
    }
}

/// A simplified name, without the words that programs put around a link's.
fn link_word(name: &str) -> &str {
    let name = INDEX_WORDS.iter().fold(name, |name, word| name.strip_suffix(word).unwrap_or(name));
    let is_link = |rest: &&str| LINK_PAIRS.as_flattened().contains(rest);
    let bare = ["m", "node"].iter().find_map(|prefix| name.strip_prefix(prefix).filter(is_link));
    let is_primitives = |word: &str| PRIMITIVES.contains(&word.strip_suffix('s').unwrap_or(word));
    let counted = name.strip_suffix(COUNT).or(name.strip_prefix("num")).or(name.strip_prefix('n'));
    bare.unwrap_or(if counted.is_some_and(is_primitives) { COUNT } else { name })
}

/// What rows show about their table. A later variant overrules an earlier one.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum RowKind {
    /// No field is named like a link.
    #[default]
    Unknown,
    /// The fields with these names can be links.
    Node(Arc<str>),
    /// A field that is named like a link holds a fraction, so it is none.
    Instance,
}

impl RowKind {
    pub fn refuse_nodes(&self) -> Result<()> {
        let Self::Node(names) = self else { return Ok(()) };
        bail!(
            "these rows are the nodes of a tree, not instances: they have {names}. To check the \
             tree, dump its bytes and describe them with --layout. To use the boxes as instances, \
             keep only the leaves and remove or rename those two fields"
        )
    }
}
