//! Instance sets, generators and file formats.

#![cfg(test)]

mod generators;
mod instance_set;
mod real_files;
