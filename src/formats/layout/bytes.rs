//! The language's view of the user's buffers, and its typed little-endian reads.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;
use rhai::Engine;

use super::fault::{Outcome, damage};
use super::vector::Vector;
use crate::tlas::BytePlace;

/// The arrays of one tree, by name. The dump itself is under `"nodes"`.
pub type Buffers = BTreeMap<String, Arc<[u8]>>;

/// The name of the dump itself.
pub const NODES: &str = "nodes";

/// A file that was cut off rarely keeps less than one part in this many.
const LIKELY_LOSS: usize = 16;

struct Buffer {
    /// `None` for the dump itself.
    name: Option<Arc<str>>,
    bytes: Arc<[u8]>,
}

/// A place in a buffer, like a `char*`. Only a read has to be within bounds.
#[derive(Clone)]
pub struct Bytes {
    buffer: Arc<Buffer>,
    start: i64,
    /// Of the node that is being read, or 0 outside one.
    pub address: u32,
}

impl Bytes {
    pub fn new(name: &str, bytes: Arc<[u8]>) -> Self {
        let name = (name != NODES).then(|| name.into());
        Self { buffer: Arc::new(Buffer { name, bytes }), start: 0, address: 0 }
    }

    pub fn at(&self, offset: i64) -> Self {
        Self { start: self.start.saturating_add(offset), ..self.clone() }
    }

    /// The bytes from here to the buffer's end.
    pub fn size(&self) -> i64 {
        (self.buffer.bytes.len() as i64).saturating_sub(self.start).max(0)
    }

    pub fn place(&self) -> BytePlace {
        let offset = self.start.clamp(0, u32::MAX.into()) as u32;
        BytePlace { buffer: self.buffer.name.clone(), offset }
    }

    /// What a message calls the buffer.
    pub fn buffer_name(&self) -> &str {
        self.buffer.name.as_deref().unwrap_or("the file")
    }

    #[inline]
    pub fn slice(&self, offset: i64, length: usize) -> Outcome<&[u8]> {
        let start = self.start.saturating_add(offset);
        let rest = usize::try_from(start).ok().and_then(|start| self.buffer.bytes.get(start..));
        rest.and_then(|rest| rest.get(..length)).map_or_else(|| self.overrun(start, length), Ok)
    }

    #[cold]
    fn overrun<T>(&self, start: i64, length: usize) -> Outcome<T> {
        let (name, size) = (self.buffer_name(), self.buffer.bytes.len());
        // The judge takes these words for a sign that the file was cut off, which garbage is not.
        let end = usize::try_from(start).map(|start| start.saturating_add(length));
        let is_near = end.is_ok_and(|end| end / LIKELY_LOSS <= size);
        let place = if is_near { ", past the end" } else { "" };
        damage(format!(
            "it needs {length} bytes at byte {start}{place} of {name}, which has {size}"
        ))
    }

    #[inline]
    fn read<const N: usize>(&self, offset: i64) -> Outcome<[u8; N]> {
        self.slice(offset, N).map(bytemuck::pod_read_unaligned)
    }
}

pub fn register(engine: &mut Engine) {
    engine
        .register_type_with_name::<Bytes>("Bytes")
        .register_fn("at", |bytes: &mut Bytes, offset: i64| bytes.at(offset))
        .register_get("size", |bytes: &mut Bytes| bytes.size())
        .register_get("address", |bytes: &mut Bytes| i64::from(bytes.address));
    register_integer(engine, "u8", |bytes| u8::from_le_bytes(bytes).into());
    register_integer(engine, "i8", |bytes| i8::from_le_bytes(bytes).into());
    register_integer(engine, "u16", |bytes| u16::from_le_bytes(bytes).into());
    register_integer(engine, "i16", |bytes| i16::from_le_bytes(bytes).into());
    register_integer(engine, "u32", |bytes| u32::from_le_bytes(bytes).into());
    register_integer(engine, "i32", |bytes| i32::from_le_bytes(bytes).into());
    // Rhai's integers are `i64`, so a `u64` keeps its bits and not always its value.
    register_integer(engine, "u64", i64::from_le_bytes);
    register_integer(engine, "i64", i64::from_le_bytes);
    register_float(engine, "f16", |bytes| half::f16::from_le_bytes(bytes).into());
    register_float(engine, "f32", |bytes| f32::from_le_bytes(bytes).into());
    register_float(engine, "f64", f64::from_le_bytes);
}

fn register_integer<const N: usize>(engine: &mut Engine, name: &str, parse: fn([u8; N]) -> i64) {
    engine.register_fn(name, move |bytes: &mut Bytes, offset: i64| bytes.read(offset).map(parse));
    register_vector(engine, name, move |bytes| parse(bytes) as f64);
}

fn register_float<const N: usize>(engine: &mut Engine, name: &str, parse: fn([u8; N]) -> f64) {
    engine.register_fn(name, move |bytes: &mut Bytes, offset: i64| bytes.read(offset).map(parse));
    register_vector(engine, name, parse);
}

fn register_vector<const N: usize>(
    engine: &mut Engine,
    scalar: &str,
    parse: impl Fn([u8; N]) -> f64 + Copy + Send + Sync + 'static,
) {
    let read = move |bytes: &mut Bytes, offset: i64, step: i64| -> Outcome<Vector> {
        let axis = |axis| bytes.read(offset.saturating_add(step.saturating_mul(axis))).map(parse);
        Ok(Vector(DVec3::new(axis(0)?, axis(1)?, axis(2)?)))
    };
    let name = format!("{scalar}x3");
    engine.register_fn(&name, read);
    engine.register_fn(&name, move |bytes: &mut Bytes, offset: i64| read(bytes, offset, N as i64));
}
