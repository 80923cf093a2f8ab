//! Layout files: the presets, the language, its limits, and the `key=value` form.
#![cfg(test)]

mod damage;
mod forms;
mod mistakes;
mod plain;
mod presets;
mod real_dumps;
mod speed;
mod support;
mod writer;
