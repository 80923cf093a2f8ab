//! Holds one step's buffers against expected ones. The contracts are written with this.

use std::collections::HashMap;

use bytemuck::cast_slice;

use super::Verdict;
use super::table::{Column, INTEGERS, LINKS, NODES, Table};
use super::words::Words;
use crate::gpu::{Access, Scan, Step};
use crate::oracle::Pass;
use crate::oracle::lbvh::Pairs;
use crate::tlas::{Node, NodeIndex, Tlas};

/// Words by the name of their buffer in the plan.
pub(super) type Buffers = HashMap<&'static str, Words>;

/// The verdict on one step, taken alone.
pub(super) struct Checked {
    pub tables: Vec<Table>,
    pub verdict: Verdict,
    pub mismatch: Option<Mismatch>,
    /// Set where the state that it leaves for the next step is not the built-in shaders'.
    pub preparation: Option<Mismatch>,
    /// The pass to blame, where the mismatch points to another than the step's own.
    pub culprit: Option<Pass>,
}

/// The element of a table that says most about what went wrong.
pub(super) struct Mismatch {
    pub message: String,
    pub node: Option<NodeIndex>,
}

/// A step with the buffers as it found them and as it left them.
pub(super) struct Check<'a> {
    pub step: &'a Step,
    before: &'a Buffers,
    after: &'a Buffers,
    pub checked: Checked,
}

impl<'a> Check<'a> {
    pub fn new(step: &'a Step, before: &'a Buffers, after: &'a Buffers) -> Self {
        let checked = Checked {
            tables: Vec::new(),
            verdict: Verdict::Right,
            mismatch: None,
            preparation: None,
            culprit: None,
        };
        Self { step, before, after, checked }
    }

    /// Tables what a step wrote, where the oracle has nothing to hold it to.
    pub fn unchecked(&mut self) {
        self.checked.verdict = Verdict::Unchecked;
        for binding in self.step.bindings.iter().filter(|binding| binding.access == Access::Write) {
            self.writes(binding.variable, INTEGERS, &[]);
        }
    }

    pub fn round(&self) -> u32 {
        self.step.round.unwrap_or_default()
    }

    pub fn input(&self, variable: &str) -> &'a [u32] {
        self.bound(self.before, variable).map_or(&[], |words| words)
    }

    pub fn output(&self, variable: &str) -> Words {
        self.bound(self.after, variable).cloned().unwrap_or_default()
    }

    /// A buffer by its name in the plan, as it is after this step.
    pub fn latest(&self, buffer: &str) -> Words {
        self.after.get(buffer).or(self.before.get(buffer)).cloned().unwrap_or_default()
    }

    fn bound(&self, buffers: &'a Buffers, variable: &str) -> Option<&'a Words> {
        buffers.get(self.step.buffer(variable)?)
    }

    pub fn input_pairs(&self, keys: &str, values: &str) -> Pairs {
        Pairs { keys: self.input(keys).to_vec(), values: self.input(values).to_vec() }
    }

    pub fn requires(&mut self, precondition: bool) {
        if !precondition {
            self.checked.verdict = Verdict::BadInput;
        }
    }

    pub fn writes(&mut self, variable: &'static str, columns: &'static [Column], expected: &[u32]) {
        self.compare(variable, columns, self.output(variable), expected, |_| String::new());
    }

    /// A buffer of the scan's shape. Its padding is nobody's business.
    pub fn writes_counted(
        &mut self,
        variable: &'static str,
        expected: &[u32],
        place: impl Fn(usize) -> String,
    ) {
        let words = self.output(variable);
        let values = words.part(Scan::HEADER_WORDS..Scan::HEADER_WORDS + expected.len());
        self.compare(variable, INTEGERS, values, expected, place);
        self.compare("length", INTEGERS, words.part(0..1), &[expected.len() as u32], |_| {
            String::new()
        });
    }

    /// A wrong box spreads upwards, so the node to name has wrong links or no wrong child.
    pub fn writes_tree(&mut self, expected: &Tlas) {
        let words = self.output("nodes");
        let (root, nodes) = (words.part(0..1), words.part(1..words.len()));
        let actual: &[Node] = cast_slice(&nodes);
        let table = self.table("nodes", NODES, nodes.clone(), cast_slice(&expected.nodes));
        let is_wrong = |node: &NodeIndex| table.mismatches().binary_search(&node.0).is_ok();
        let is_cause = |node: &NodeIndex| {
            let children = expected.nodes[node.get()].children();
            children != actual[node.get()].children() || !children.iter().flatten().any(is_wrong)
        };
        let mut wrong = table.mismatches().iter().copied().map(NodeIndex);
        let mismatch = wrong.clone().find(is_cause).or_else(|| wrong.next()).map(|node| Mismatch {
            message: format!("node {node} {}", table.describe(node.get())),
            node: Some(node),
        });
        self.add(table, mismatch);
        self.compare("root", LINKS, root, &[expected.root_word()], |_| String::new());
    }

    pub fn prepares(
        &mut self,
        variable: &'static str,
        columns: &'static [Column],
        expected: &[u32],
    ) {
        let table = self.table(variable, columns, self.output(variable), expected);
        self.checked.preparation = first_mismatch(&table, |_| String::new());
        self.add(table, None);
    }

    pub fn compare(
        &mut self,
        name: &'static str,
        columns: &'static [Column],
        actual: Words,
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
        actual: Words,
        expected: &[u32],
    ) -> Table {
        let is_judged = matches!(self.checked.verdict, Verdict::Right | Verdict::Wrong);
        Table::new(name, columns, actual.clone(), if is_judged { expected } else { &actual })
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
