//! How another program stores a tree: a `key=value` line for plain binary trees, or a layout file
//! in Rhai for any tree. `docs/layouts.md` is the language's reference.

mod bytes;
mod declarations;
mod fault;
mod instances;
mod limits;
mod numbers;
mod plain;
mod presets;
mod reader;
mod record;
mod sandbox;
mod script;
mod vector;
mod walk;

pub use bytes::{Buffers, NODES};
pub(super) use limits::MAX_NODES;
pub use plain::NodeLayout;
pub(super) use plain::{Root, several_instances};
pub use presets::{PRESETS, Preset};
pub use script::LayoutScript;
pub use walk::NOT_DECODED;
