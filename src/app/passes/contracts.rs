//! What each staged kernel must write, given what it read.

use std::collections::HashMap;

use bytemuck::cast_slice;

use super::table::{BOUNDS_CELL, BOXES, Column, INTEGERS, KEYS, LINKS, NODES, Table};
use super::{Mismatch, Verdict};
use crate::gpu::plans::{SCAN_TILE, STAGED_TILE};
use crate::gpu::{Access, Scan, Step};
use crate::oracle::Survey;
use crate::oracle::lbvh::{self, Hierarchy, Pairs};
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, NULL, NodeIndex, Tlas};

const TILE: usize = STAGED_TILE as usize;

/// Words by the name of their buffer in the plan.
pub(super) type Buffers = HashMap<&'static str, Vec<u32>>;

/// The verdict on one step, taken alone.
pub(super) struct Checked {
    pub tables: Vec<Table>,
    pub verdict: Verdict,
    pub mismatch: Option<Mismatch>,
    /// Set where the state that it leaves for the next step is not the built-in shaders'.
    pub preparation: Option<Mismatch>,
}

pub(super) fn check(
    step: &Step,
    before: &Buffers,
    after: &Buffers,
    instances: &InstanceSet,
) -> Checked {
    let checked =
        Checked { tables: Vec::new(), verdict: Verdict::Right, mismatch: None, preparation: None };
    let mut check = Check { step, before, after, checked };
    match step.kernel.name() {
        "seed" => check.prepares("bounds", BOUNDS_CELL, &lbvh::bounds_cell(&Aabb::EMPTY)),
        "extract" => check.extract(instances),
        "morton" => check.morton(),
        "histogram" => check.histogram(),
        "scan_reset" => check.scan_reset(),
        "scan" => check.scan(),
        "scatter" => check.scatter(),
        "emit" => check.emit(),
        "refit" => check.refit(),
        _ => check.unchecked(),
    }
    check.checked
}

struct Check<'a> {
    step: &'a Step,
    before: &'a Buffers,
    after: &'a Buffers,
    checked: Checked,
}

/// The contracts, in the order of the passes.
impl Check<'_> {
    fn extract(&mut self, instances: &InstanceSet) {
        let leaves = lbvh::extract(instances);
        self.writes("boxes", BOXES, cast_slice(&leaves.boxes));
        self.writes("payloads", INTEGERS, &leaves.payloads);
        self.writes("bounds", BOUNDS_CELL, &lbvh::bounds_cell(&leaves.bounds));
    }

    fn morton(&mut self) {
        let boxes: &[Aabb] = cast_slice(self.input("boxes"));
        let scene = lbvh::scene_bounds(self.input("bounds").try_into().unwrap_or_default());
        self.requires(scene.is_valid() && boxes.iter().all(|b| b.is_valid() && scene.contains(b)));
        let expected = Pairs::indexed(lbvh::morton(boxes, &scene));
        self.writes("keys", KEYS, &expected.keys);
        self.writes("values", INTEGERS, &expected.values);
    }

    fn histogram(&mut self) {
        let counts = lbvh::histogram(self.input("keys"), self.round(), TILE);
        let tiles = self.step.workgroups as usize;
        self.writes_counted("counts", &counts, |i| {
            format!(" (digit {} in tile {})", i / tiles, i % tiles)
        });
        self.scan_reset();
    }

    fn scan_reset(&mut self) {
        self.prepares("scan_state", INTEGERS, &vec![0; self.output("scan_state").len()]);
    }

    fn scan(&mut self) {
        let (counts, length) = (self.input("counts"), self.step.count);
        self.requires(counts[0] == length);
        let sums = lbvh::scan(&counts[Scan::HEADER_WORDS..][..length as usize]);
        self.writes_counted("scanned", &sums, |i| format!(" in tile {}", i / SCAN_TILE as usize));
    }

    fn scatter(&mut self) {
        let input = self.input_pairs("keys_in", "values_in");
        let scanned = lbvh::scan(&lbvh::histogram(&input.keys, self.round(), TILE));
        // With other offsets, pairs collide and the order of writing decides.
        self.requires(self.input("scanned")[Scan::HEADER_WORDS..].starts_with(&scanned));
        let expected = lbvh::scatter(&input, &scanned, self.round(), TILE);
        let tile = |i| format!(" in tile {}", i / TILE);
        self.compare("keys_out", KEYS, self.output("keys_out"), &expected.keys, tile);
        self.compare("values_out", INTEGERS, self.output("values_out"), &expected.values, tile);
    }

    fn emit(&mut self) {
        let sorted = self.input_pairs("keys", "values");
        let is_in_range = |&value: &u32| value < self.step.count;
        self.requires(sorted.keys.is_sorted() && sorted.values.iter().all(is_in_range));
        let mut expected =
            lbvh::emit(&sorted, cast_slice(self.input("boxes")), self.input("payloads"));

        // The internal boxes are the refit's state, and not yet output.
        let actual = tree(self.output("nodes"));
        let internals = (0..).map(NodeIndex).zip(&actual.nodes).take(actual.nodes.len() / 2);
        for (index, node) in
            internals.filter(|(_, node)| node.bounds.to_bits() != lbvh::UNSET_BOUNDS.to_bits())
        {
            expected.tlas.nodes[index.get()].bounds = node.bounds;
            self.checked.preparation.get_or_insert_with(|| Mismatch {
                message: format!("node {index} lacks the mark {NULL:#x} that the refit needs in its six bounds words"),
                node: Some(index),
            });
        }
        self.writes_tree(&expected.tlas, |table| table.mismatches().first().copied());
        self.writes("parents", LINKS, &expected.parents);
    }

    fn refit(&mut self) {
        let input =
            Hierarchy { tlas: tree(self.input("nodes")), parents: self.input("parents").to_vec() };
        self.requires(is_sound(&input));
        let expected = lbvh::refit(input);
        // A wrong box spreads upwards, so the one to name has no wrong child.
        self.writes_tree(&expected, |table| {
            let is_wrong = |node: &NodeIndex| table.mismatches().binary_search(&node.0).is_ok();
            let children =
                |node: u32| expected.nodes[node as usize].children().into_iter().flatten();
            table
                .mismatches()
                .iter()
                .copied()
                .find(|&node| !children(node).any(|child| is_wrong(&child)))
        });
    }

    fn unchecked(&mut self) {
        self.checked.verdict = Verdict::Unchecked;
        for binding in self.step.bindings.iter().filter(|binding| binding.access == Access::Write) {
            self.writes(binding.variable, INTEGERS, &[]);
        }
    }
}

/// What the contracts are written with.
impl<'a> Check<'a> {
    fn round(&self) -> u32 {
        self.step.round.unwrap_or_default()
    }

    fn input(&self, variable: &str) -> &'a [u32] {
        self.words(self.before, variable)
    }

    fn output(&self, variable: &str) -> &'a [u32] {
        self.words(self.after, variable)
    }

    fn words(&self, buffers: &'a Buffers, variable: &str) -> &'a [u32] {
        self.step.buffer(variable).and_then(|name| buffers.get(name)).map_or(&[], Vec::as_slice)
    }

    fn input_pairs(&self, keys: &str, values: &str) -> Pairs {
        Pairs { keys: self.input(keys).to_vec(), values: self.input(values).to_vec() }
    }

    fn requires(&mut self, precondition: bool) {
        if !precondition {
            self.checked.verdict = Verdict::BadInput;
        }
    }

    fn writes(&mut self, variable: &'static str, columns: &'static [Column], expected: &[u32]) {
        self.compare(variable, columns, self.output(variable), expected, |_| String::new());
    }

    /// A buffer of the scan's shape. Its padding is nobody's business.
    fn writes_counted(
        &mut self,
        variable: &'static str,
        expected: &[u32],
        place: impl Fn(usize) -> String,
    ) {
        let (header, values) = self.output(variable).split_at(Scan::HEADER_WORDS);
        self.compare(variable, INTEGERS, &values[..expected.len()], expected, place);
        self.compare("length", INTEGERS, &header[..1], &[expected.len() as u32], |_| String::new());
    }

    fn writes_tree(&mut self, expected: &Tlas, most_telling: impl Fn(&Table) -> Option<u32>) {
        let (root, nodes) = self.output("nodes").split_at(1);
        let table = self.table("nodes", NODES, nodes, cast_slice(&expected.nodes));
        let mismatch = most_telling(&table).map(|node| Mismatch {
            message: format!("node {node} {}", table.describe(node as usize)),
            node: Some(NodeIndex(node)),
        });
        self.add(table, mismatch);
        self.compare("root", LINKS, root, &[expected.root_word()], |_| String::new());
    }

    fn prepares(&mut self, variable: &'static str, columns: &'static [Column], expected: &[u32]) {
        let table = self.table(variable, columns, self.output(variable), expected);
        self.checked.preparation = first_mismatch(&table, |_| String::new());
        self.add(table, None);
    }

    fn compare(
        &mut self,
        name: &'static str,
        columns: &'static [Column],
        actual: &[u32],
        expected: &[u32],
        place: impl Fn(usize) -> String,
    ) {
        let table = self.table(name, columns, actual, expected);
        let mismatch = first_mismatch(&table, place);
        self.add(table, mismatch);
    }

    fn table(
        &self,
        name: &'static str,
        columns: &'static [Column],
        actual: &[u32],
        expected: &[u32],
    ) -> Table {
        let is_judged = matches!(self.checked.verdict, Verdict::Right | Verdict::Wrong);
        Table::new(name, columns, actual, if is_judged { expected } else { actual })
    }

    fn add(&mut self, table: Table, mismatch: Option<Mismatch>) {
        if self.checked.mismatch.is_none() && mismatch.is_some() {
            (self.checked.verdict, self.checked.mismatch) = (Verdict::Wrong, mismatch);
        }
        self.checked.tables.push(table);
    }
}

fn first_mismatch(table: &Table, place: impl Fn(usize) -> String) -> Option<Mismatch> {
    let element = *table.mismatches().first()? as usize;
    let (name, problem) = (table.name, table.describe(element));
    let message = if table.rows() > 1 {
        format!("element {element}{} of {name} {problem}", place(element))
    } else {
        format!("{name} {problem}")
    };
    Some(Mismatch { message, node: None })
}

fn tree(words: &[u32]) -> Tlas {
    Tlas::from_bytes(cast_slice(words)).unwrap_or_default()
}

/// Whether the links make a tree in the LBVH layout, over valid boxes, that the parents agree with.
fn is_sound(Hierarchy { tlas, parents }: &Hierarchy) -> bool {
    let tree = Survey::of(tlas.clone());
    let has_its_parent = |&node: &NodeIndex| {
        tree.parent(node).map_or(NULL, |parent| parent.0) == parents[node.get()]
    };
    let is_fit_leaf =
        |&leaf: &NodeIndex| leaf.get() >= parents.len() / 2 && tree.node(leaf).bounds.is_valid();
    tree.broken_links().is_empty()
        && tree.order().len() == parents.len()
        && tree.order().iter().all(has_its_parent)
        && tree.leaves().iter().all(is_fit_leaf)
}
