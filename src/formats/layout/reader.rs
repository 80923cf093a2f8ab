//! Calls a layout's functions on the user's buffers, on as many threads as pay.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;
use rayon::prelude::*;
use rhai::{AST, CallFnOptions, Dynamic, Engine, FuncArgs, Scope};

use super::bytes::{Buffers, Bytes, NODES};
use super::declarations::{Declarations, Entry};
use super::fault::{Fault, Outcome, wrong_type};
use super::record::{Child, Record, Slot};
use super::sandbox;
use crate::tlas::BytePlace;

/// Fewer nodes than this are not worth a thread.
const NODES_PER_THREAD: usize = 512;

/// Where a node is, and what the layout made of it.
pub type Reading = (BytePlace, Result<Record, Fault>);

/// One reader for each thread. They share no engine, since each call would then contend for the
/// reference counts of its functions.
pub struct Readers<'a> {
    text: &'a str,
    declared: &'a Declarations,
    buffers: &'a Buffers,
    readers: Vec<Reader<'a>>,
    pub operations_left: u64,
}

impl<'a> Readers<'a> {
    pub fn new(
        text: &'a str,
        declared: &'a Declarations,
        buffers: &'a Buffers,
        operations: u64,
    ) -> Result<Self> {
        let first = Reader::new(text, declared, buffers)?;
        first.operations_left.store(operations, Relaxed);
        Ok(Self { text, declared, buffers, readers: vec![first], operations_left: operations })
    }

    pub fn root(&mut self) -> Result<Slot, Fault> {
        let reader = &mut self.readers[0];
        match self.declared.root {
            Some(root) => reader.call(root, (), Slot::of),
            None if reader.nodes.size() == i64::from(self.declared.header) => Ok(Slot::Empty),
            None => Ok(Slot::Link(Child { address: 0, bounds: None })),
        }
    }

    /// The readings in the order of the addresses. With `stop_at_mistake`, some that follow a
    /// mistake are left out.
    pub fn read(
        &mut self,
        addresses: &[u32],
        stop_at_mistake: bool,
    ) -> Result<impl Iterator<Item = Reading> + use<>> {
        let threads = (addresses.len() / NODES_PER_THREAD).clamp(1, rayon::current_num_threads());
        while self.readers.len() < threads {
            self.readers.push(Reader::new(self.text, self.declared, self.buffers)?);
        }
        let (readers, allowed) = (&mut self.readers[..threads], self.operations_left);
        let read_share = |(reader, share): (&mut Reader<'_>, &[u32])| {
            reader.operations_left.store(allowed, Relaxed);
            let mut readings = Vec::with_capacity(share.len());
            for &address in share {
                readings.push(reader.read(address));
                if stop_at_mistake && matches!(readings.last(), Some((_, Err(Fault::Mistake(_))))) {
                    break;
                }
            }
            readings
        };
        let readings: Vec<_> = if let [only] = readers {
            vec![read_share((only, addresses))]
        } else {
            let shares = addresses.par_chunks(addresses.len().div_ceil(threads));
            readers.par_iter_mut().zip(shares).map(read_share).collect()
        };
        let used = readers[..readings.len()].iter();
        let spent: u64 = used.map(|reader| allowed - reader.operations_left.load(Relaxed)).sum();
        self.operations_left = allowed.saturating_sub(spent);
        Ok(readings.into_iter().flatten())
    }
}

struct Reader<'a> {
    declared: &'a Declarations,
    engine: Engine,
    ast: AST,
    scope: Scope<'static>,
    nodes: Bytes,
    /// Atomic only because Rhai's callback must be `Sync`; one thread uses it at a time.
    operations_left: Arc<AtomicU64>,
}

impl<'a> Reader<'a> {
    fn new(text: &str, declared: &'a Declarations, buffers: &Buffers) -> Result<Self> {
        let (mut engine, ast) = sandbox::compile(text)?;
        let operations_left = Arc::new(AtomicU64::new(0));
        let left = Arc::clone(&operations_left);
        engine.on_progress(move |_| {
            let Some(fewer) = left.load(Relaxed).checked_sub(1) else { return Some(Dynamic::UNIT) };
            left.store(fewer, Relaxed);
            None
        });

        let mut scope = Scope::new();
        for (name, _, value) in declared.constants.iter() {
            scope.push_constant_dynamic(name, value);
        }
        let open = |name: &str| Bytes::new(name, buffers.get(name).cloned().unwrap_or_default());
        for name in declared.buffers.iter().chain(&declared.optional_buffers) {
            scope.push_constant(name, open(name));
        }
        let nodes = open(NODES);
        scope.push_constant(NODES, nodes.clone());
        Ok(Self { declared, engine, ast, scope, nodes, operations_left })
    }

    fn call<T>(
        &mut self,
        entry: Entry,
        arguments: impl FuncArgs,
        convert: impl FnOnce(Dynamic) -> Outcome<T>,
    ) -> Result<T, Fault> {
        let Self { engine, ast, scope, .. } = self;
        let options = CallFnOptions::new().eval_ast(false);
        let result = engine.call_fn_with_options(options, scope, ast, entry.name, arguments);
        result.and_then(convert).map_err(|error| Fault::of(*error, entry.line))
    }

    fn locate(&mut self, address: u32) -> Result<Bytes, Fault> {
        let (address, Declarations { header, unit, locate, .. }) =
            (i64::from(address), self.declared);
        let Some(locate) = *locate else {
            return Ok(self.nodes.at(i64::from(*header) + address * i64::from(*unit)));
        };
        self.call(locate, (address,), |value| {
            let bytes = value.try_cast_result();
            bytes.or_else(|value| wrong_type("BUFFER.at(offset) as the result", &value))
        })
    }

    fn read(&mut self, address: u32) -> Reading {
        let mut bytes = match self.locate(address) {
            Ok(bytes) => bytes,
            Err(fault) => return (BytePlace::default(), Err(fault)),
        };
        bytes.address = address;
        let place = bytes.place();
        if bytes.size() == 0 {
            let clause = format!("it lies past the end of {}", bytes.buffer_name());
            return (place, Err(Fault::Damage(clause)));
        }
        (place, self.call(self.declared.node, (bytes,), Record::of))
    }
}
