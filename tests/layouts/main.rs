//! Layout files: the presets, the language, its limits, and the `key=value` form.
#![cfg(test)]

mod real_dumps;
