//! The bounds on a layout and on what it may make of its bytes. `docs/layouts.md` lists them.

use crate::scene::MAX_INSTANCES;

pub const MAX_NODES: u32 = 2 * MAX_INSTANCES;
pub const MAX_STRIDE: u32 = 4096;
/// A slot's number is a `u8`.
pub const MAX_CHILDREN: usize = 256;

pub const MAX_TEXT_BYTES: usize = 64 << 10;
pub const MAX_BUFFERS: usize = 16;
pub const MAX_OPERATIONS_PER_CALL: u64 = 100_000;
/// Of an array, a map, a string or the range of a `for`. Rhai measures an array again whenever it
/// grows, so a larger limit would let one call take seconds.
pub const MAX_ITEMS: usize = 1024;
pub const MAX_VARIABLES: usize = 128;
pub const MAX_CALL_DEPTH: usize = 8;
pub const MAX_EXPRESSION_DEPTH: usize = 64;
/// A preview reads no more instances than this, however large its leaves are.
pub const MAX_PREVIEW_PAYLOADS: u64 = 1 << 20;

/// What is left for one decode to spend.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub operations: u64,
    pub links: u64,
    pub payloads: u64,
}

impl Allowance {
    /// Under any bytes a preset runs out of links before operations, so damage is never blamed on it.
    pub fn for_bytes(bytes: u64) -> Self {
        Self {
            operations: 2_000_000 + 128 * bytes,
            links: (1024 + bytes / 4).min(u64::from(MAX_NODES) - 1),
            payloads: (65_536 + 4 * bytes).min(MAX_NODES.into()),
        }
    }

    /// The part of it that spare records get: enough for a lost tree, and little for garbage.
    pub fn for_spare(self, record_bytes: u64, all_bytes: u64) -> Self {
        Self {
            operations: self.operations.min(2_000_000 + 32 * record_bytes),
            links: self.links,
            payloads: self.payloads.min(65_536 + all_bytes / 2),
        }
    }
}
