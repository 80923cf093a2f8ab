//! Instance sets, generators and file formats.

#![cfg(test)]

mod convert;
mod csv;
mod dumps;
#[cfg(unix)]
mod external;
mod files;
mod generators;
mod gltf;
mod instance_set;
mod json;
mod obj;
mod raw;
mod real_files;
mod saving;
