//! Compares one step's buffers with expected ones. Each pass's contract is written in these terms.

use std::collections::HashMap;

use bytemuck::cast_slice;

use crate::case::passes::table::{INTEGERS, LINKS, NODES};
use crate::case::passes::{BufferTable, Column, StepVerdict, Unwritten, Words};
use crate::gpu::{Access, Scan, Step};
use crate::oracle::Pass;
use crate::oracle::lbvh::Pairs;
use crate::tlas::{Node, NodeIndex, Row, Tlas};

/// Words by the name of their buffer in the plan.
pub type CapturedBuffers = HashMap<&'static str, Words>;

/// The verdict on one step, taken alone.
pub struct StepOutcome {
    pub tables: Vec<BufferTable>,
    pub verdict: StepVerdict,
    pub mismatch: Option<Mismatch>,
    /// Set where the state that it leaves for the next step is not the built-in shaders'.
    pub preparation: Option<Mismatch>,
}

/// The element of a table that says most about what went wrong.
pub struct Mismatch {
    pub message: String,
    pub node: Option<NodeIndex>,
    pub row: Option<Row>,
    pub suspects: Suspects,
}

/// The steps that can have caused a mismatch.
#[derive(Clone, Copy, PartialEq)]
pub enum Suspects {
    /// The step's own input was checked.
    Itself,
    /// It, or an unchecked step before it.
    Unchecked,
    /// The same, and most likely this pass, which writes the wrong word.
    Writer(Pass),
    /// Those that make the codes.
    Codes,
}

impl Mismatch {
    pub fn new(message: String, node: Option<NodeIndex>) -> Self {
        Self { message, node, row: None, suspects: Suspects::Itself }
    }
}

/// A step with the buffers as it found them and as it left them.
pub struct StepCheck<'a> {
    pub step: &'a Step,
    before: &'a CapturedBuffers,
    after: &'a CapturedBuffers,
    pub outcome: StepOutcome,
}

impl<'a> StepCheck<'a> {
    pub fn new(step: &'a Step, before: &'a CapturedBuffers, after: &'a CapturedBuffers) -> Self {
        let outcome = StepOutcome {
            tables: Vec::new(),
            verdict: StepVerdict::Right,
            mismatch: None,
            preparation: None,
        };
        Self { step, before, after, outcome }
    }

    /// Keeps what a step wrote for viewing, where the oracle has no twin for it.
    pub fn unchecked(&mut self) {
        self.outcome.verdict = StepVerdict::Unchecked;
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

    fn bound(&self, buffers: &'a CapturedBuffers, variable: &str) -> Option<&'a Words> {
        buffers.get(self.step.buffer(variable)?)
    }

    pub fn input_pairs(&self, keys: &str, values: &str) -> Pairs {
        Pairs { keys: self.input(keys).to_vec(), values: self.input(values).to_vec() }
    }

    pub fn requires(&mut self, precondition: bool) {
        if !precondition {
            self.outcome.verdict = StepVerdict::BadInput;
        }
    }

    pub fn writes(&mut self, variable: &'static str, columns: &'static [Column], expected: &[u32]) {
        self.compare(variable, columns, self.output(variable), expected, |_| String::new());
    }

    /// A buffer of the scan's shape. Its padding is not compared.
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
        let mismatch = wrong.clone().find(is_cause).or_else(|| wrong.next()).map(|node| {
            Mismatch::new(format!("node {node} {}", table.describe(node.get())), Some(node))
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
        self.outcome.preparation = first_mismatch(&table, |_| String::new());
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

    /// Whether the mismatch so far is in the keys, and is more than their not having been written.
    pub fn has_wrong_keys(&self) -> bool {
        let wrong = self.outcome.tables.iter().find(|table| !table.mismatches().is_empty());
        wrong.is_some_and(|table| {
            let is_written =
                |&key: &u32| table.unwritten(key as usize, 0) != Some(Unwritten::Itself);
            table.name == "keys" && table.mismatches().iter().all(is_written)
        })
    }

    fn table(
        &self,
        name: &'static str,
        columns: &'static [Column],
        actual: Words,
        expected: &[u32],
    ) -> BufferTable {
        let is_judged = matches!(self.outcome.verdict, StepVerdict::Right | StepVerdict::Wrong);
        BufferTable::new(name, columns, actual.clone(), if is_judged { expected } else { &actual })
    }

    fn add(&mut self, table: BufferTable, mismatch: Option<Mismatch>) {
        if self.outcome.mismatch.is_none() && mismatch.is_some() {
            (self.outcome.verdict, self.outcome.mismatch) = (StepVerdict::Wrong, mismatch);
        }
        self.outcome.tables.push(table);
    }
}

fn first_mismatch(table: &BufferTable, place: impl Fn(usize) -> String) -> Option<Mismatch> {
    let element = *table.mismatches().first()? as usize;
    let (name, problem) = (table.name, table.describe(element));
    let message = if table.rows() > 1 {
        format!("element {element}{} of {name} {problem}", place(element))
    } else {
        format!("{name} {problem}")
    };
    Some(Mismatch::new(message, None))
}
