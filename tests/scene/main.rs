//! Instance sets, generators and file formats.

mod generators;
mod instance_set;
