//! A tree that was built elsewhere: its files, and the layout that reads them.

mod decoded;
mod files;
mod fit;
mod guess;
mod plain;
mod preview;
mod read;

pub use decoded::{Dump, Misreading};
pub use files::DumpFiles;
pub use preview::{PreviewNode, first_nodes};
