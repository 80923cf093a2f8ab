//! The window, driven through its accessible labels as a user drives it, and its renderer.

#![cfg(test)]

mod agreement;
mod any_tree;
mod cast;
mod debugging;
mod driver;
mod files;
mod flows;
mod import;
mod rays;
mod shot;
mod verdicts;
mod viewport;
#[path = "../writer/mod.rs"]
mod writer;
