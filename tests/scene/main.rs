//! Instance sets, generators and file formats.

#![cfg(test)]

mod convert;
mod csv;
mod dumps;
mod files;
mod generators;
mod gltf;
mod instance_set;
mod json;
mod obj;
mod raw;
mod real_files;
mod saving;
