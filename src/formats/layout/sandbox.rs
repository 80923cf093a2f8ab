//! The Rhai engine that runs a layout. It starts empty and is given only what a layout needs, since
//! the standard one can sleep, print and evaluate text. Even Rhai's harmless packages are left out:
//! they are searched one function at a time on each call, which made a decode thirty times slower.

use std::any::TypeId;
use std::ops::{Range, RangeInclusive};

use anyhow::{Result, anyhow};
use rhai::{AST, Array, Dynamic, Engine, FuncRegistration, Module};

use super::fault::{Outcome, damage};
use super::limits::{
    MAX_CALL_DEPTH, MAX_EXPRESSION_DEPTH, MAX_ITEMS, MAX_OPERATIONS_PER_CALL, MAX_VARIABLES,
};
use super::{bytes, instances, numbers, record, vector};

/// Function pointers are among these because what they capture escapes the limits on size.
const FORBIDDEN: [&str; 6] = ["eval", "print", "debug", "Fn", "call", "curry"];

fn register_loops(engine: &mut Engine) {
    let mut module = Module::new();
    module.set_iterable::<Array>();
    module.set_iter_result(TypeId::of::<Range<i64>>(), |range| steps(range.cast()));
    module.set_iter_result(TypeId::of::<RangeInclusive<i64>>(), |range| {
        let (first, last) = range.cast::<RangeInclusive<i64>>().into_inner();
        steps(first..last.saturating_add(1))
    });
    engine.register_global_module(module.into());
}

/// A `for` always ends, so one that is too long has met a damaged count and is no endless loop.
fn steps(range: Range<i64>) -> Box<dyn Iterator<Item = Outcome<Dynamic>>> {
    let count = range.end.saturating_sub(range.start);
    if count > MAX_ITEMS as i64 {
        let clause = format!("it needs a loop of {count} steps, past the limit of {MAX_ITEMS}");
        return Box::new(std::iter::once(damage(clause)));
    }
    Box::new(range.map(|step| Ok(step.into())))
}

/// An engine, and the layout compiled by it.
pub fn compile(text: &str) -> Result<(Engine, AST)> {
    let mut engine = Engine::new_raw();
    engine
        .set_max_operations(MAX_OPERATIONS_PER_CALL)
        .set_max_call_levels(MAX_CALL_DEPTH)
        .set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH)
        .set_max_variables(MAX_VARIABLES)
        .set_max_array_size(MAX_ITEMS)
        .set_max_map_size(MAX_ITEMS)
        .set_max_string_size(MAX_ITEMS)
        .set_fail_on_invalid_map_property(true)
        .set_allow_anonymous_fn(false)
        .register_fn("to_string", |value: Dynamic| value.to_string())
        .register_fn("len", |array: &mut Array| array.len() as i64);
    // As an impure function it cannot change a constant, so no node can affect another.
    FuncRegistration::new("push")
        .with_purity(false)
        .register_into_engine(&mut engine, |array: &mut Array, item: Dynamic| array.push(item));
    register_loops(&mut engine);
    for symbol in FORBIDDEN {
        engine.disable_symbol(symbol);
    }
    numbers::register(&mut engine);
    vector::register(&mut engine);
    bytes::register(&mut engine);
    instances::register(&mut engine);
    record::register(&mut engine);
    let ast = engine.compile(text).map_err(|error| {
        let line = error.position().line().unwrap_or_else(|| text.lines().count());
        anyhow!("line {line}: {}", error.err_type())
    })?;
    Ok((engine, ast))
}
