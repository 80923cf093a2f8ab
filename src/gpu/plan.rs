//! GPU work as plain data: buffers, and the dispatches over them.

use std::collections::BTreeSet;

use super::Kernel;

/// How often a loop of an edited kernel may repeat in one thread, over all its runs. The scan may
/// take more, since it may have to sum every earlier tile.
///
/// No other built-in loop comes near it at any N, and a device soon gets through it.
pub const LOOP_BUDGET: u32 = 16_384;

/// Who provides a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// The caller provides it, as an input or output.
    Caller,
    /// The builder, sort or scan allocates it. No plan depends on what it held before.
    Scratch,
}

/// A buffer that a plan uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferSpec {
    /// The name by which bindings refer to it.
    pub name: &'static str,
    /// How much of it the plan uses.
    pub bytes: u64,
    /// Whether it is the caller's buffer or scratch memory.
    pub owner: Owner,
}

/// What a step does with a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// The step only reads the buffer.
    Read,
    /// The step may read and write the buffer.
    Write,
}

/// A buffer behind one of a shader's variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The variable's name in WGSL. Its binding number is read from the shader.
    pub variable: &'static str,
    /// The buffer's name in the plan.
    pub buffer: &'static str,
    /// Whether the step may write the buffer.
    pub access: Access,
}

/// One dispatch.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The pass that it belongs to, such as `scatter`.
    pub pass: &'static str,
    /// Which round of the sort it is in, from 0.
    pub round: Option<u32>,
    /// The shader files and constants of the dispatch.
    pub kernel: Kernel,
    /// The buffer behind each of the kernel's storage variables.
    pub bindings: Vec<Binding>,
    /// The kernel's `params.count`.
    pub count: u32,
    /// The kernel's `params.shift`.
    pub shift: u32,
    /// How many workgroups have work. [`Step::grid`] may start a few more.
    pub workgroups: u32,
    /// How often a loop may repeat if the kernel is edited: at least [`LOOP_BUDGET`].
    pub loop_budget: u32,
}

impl Step {
    /// A step with no bindings yet.
    pub(crate) fn new(pass: &'static str, kernel: Kernel, count: u32, workgroups: u32) -> Self {
        Self {
            pass,
            round: None,
            kernel,
            bindings: Vec::new(),
            count,
            shift: 0,
            workgroups,
            loop_budget: LOOP_BUDGET,
        }
    }

    /// Puts the step in a round of a sort with digits of this many bits.
    #[must_use]
    pub(crate) fn in_round(self, round: u32, digit_bits: u32) -> Self {
        Self { round: Some(round), shift: round * digit_bits, ..self }
    }

    /// Binds inputs whose variables have the buffers' names.
    #[must_use]
    pub(crate) fn reads(self, buffers: &[&'static str]) -> Self {
        buffers.iter().fold(self, |step, buffer| step.binds(buffer, buffer, Access::Read))
    }

    /// Binds outputs whose variables have the buffers' names.
    #[must_use]
    pub(crate) fn writes(self, buffers: &[&'static str]) -> Self {
        buffers.iter().fold(self, |step, buffer| step.binds(buffer, buffer, Access::Write))
    }

    /// Binds a buffer under another name.
    #[must_use]
    pub(crate) fn binds(
        mut self,
        variable: &'static str,
        buffer: &'static str,
        access: Access,
    ) -> Self {
        self.bindings.push(Binding { variable, buffer, access });
        self
    }

    /// The buffer behind a variable.
    pub fn buffer(&self, variable: &str) -> Option<&'static str> {
        self.bindings
            .iter()
            .find(|binding| binding.variable == variable)
            .map(|binding| binding.buffer)
    }

    /// A name that no other step of the plan has, such as `scatter 2`.
    pub fn label(&self) -> String {
        let name = self.kernel.name().trim_start_matches("fused_");
        self.round.map_or_else(|| name.to_owned(), |round| format!("{name} {round}"))
    }

    /// The dispatch's width and height: as few rows as the limit allows, with the least padding.
    pub fn grid(&self, workgroups_per_dimension: u32) -> [u32; 2] {
        let rows = self.workgroups.div_ceil(workgroups_per_dimension).max(1);
        [self.workgroups.div_ceil(rows), rows]
    }
}

/// Buffers and steps. A pure function of N, the device's limits and the options.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// Every buffer that a step binds.
    pub buffers: Vec<BufferSpec>,
    /// The dispatches, in order.
    pub steps: Vec<Step>,
}

impl Plan {
    /// Declares a buffer of this many 32-bit words.
    pub(crate) fn declare(&mut self, owner: Owner, name: &'static str, words: impl Into<u64>) {
        self.buffers.push(BufferSpec { name, bytes: 4 * words.into(), owner });
    }

    /// The buffer of that name.
    pub fn buffer(&self, name: &str) -> Option<&BufferSpec> {
        self.buffers.iter().find(|buffer| buffer.name == name)
    }

    /// The memory that the plan needs besides its inputs and outputs.
    pub fn scratch_bytes(&self) -> u64 {
        self.buffers
            .iter()
            .filter(|buffer| buffer.owner == Owner::Scratch)
            .map(|buffer| buffer.bytes)
            .sum()
    }

    /// The names of the shader files that its steps are made of.
    #[doc(hidden)]
    pub fn shader_files(&self) -> BTreeSet<&'static str> {
        self.steps.iter().flat_map(|step| step.kernel.files().iter().copied()).collect()
    }
}
