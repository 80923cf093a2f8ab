//! Limits on an edited kernel's memory and size.
//!
//! wgpu checks none of these, and a driver can spend minutes and gigabytes on a kernel past them.

use naga::valid::ModuleInfo;
use naga::{AddressSpace, ArraySize, Handle, Module, Span, Type, TypeInner};

use super::ir::count_inlined;

/// Four times what WGSL promises.
const MAX_THREAD_BYTES: u32 = 32 << 10;
const MAX_STATEMENTS: u32 = 100_000;

/// Fails with the declaration at fault, where there is one, and a message.
pub fn check(
    module: &Module,
    info: &ModuleInfo,
    main: usize,
    workgroup_bytes: u32,
) -> Result<(), (Span, String)> {
    let size = |inner: &TypeInner| inner.try_size(module.to_ctx()).unwrap_or(u32::MAX);
    let size_of = |ty: Handle<Type>| size(&module.types[ty].inner);
    let (main, main_info) = (&module.entry_points[main].function, info.get_entry_point(main));

    let (mut shared, mut private) = (Vec::new(), Vec::new());
    for (handle, global) in module.global_variables.iter() {
        let span = module.global_variables.get_span(handle);
        match (global.space, &module.types[global.ty].inner) {
            _ if main_info[handle].is_empty() => {}
            (_, TypeInner::Array { size: ArraySize::Pending(_), .. }) => {
                return Err((
                    span,
                    "an array's length must be a `const`, not an `override`".into(),
                ));
            }
            (AddressSpace::WorkGroup, _) => shared.push((span, size_of(global.ty))),
            (AddressSpace::Private, _) => private.push((span, size_of(global.ty))),
            _ => {}
        }
    }
    // WebGPU counts each of these in units of 16 bytes.
    let shared = shared.into_iter().map(|(span, bytes)| (span, bytes.saturating_add(15) & !15));
    within(workgroup_bytes, "this kernel's workgroup variables take", shared)?;
    within(MAX_THREAD_BYTES, "this kernel's private variables take", private)?;

    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    for (function, info) in functions.chain([(main, main_info)]) {
        let locals = &function.local_variables;
        let sizes =
            locals.iter().map(|(handle, local)| (locals.get_span(handle), size_of(local.ty)));
        within(MAX_THREAD_BYTES, "this function's variables take", sizes)?;
        for (handle, _) in function.expressions.iter() {
            let bytes = size(info[handle].ty.inner_with(&module.types));
            let span = function.expressions.get_span(handle);
            within(MAX_THREAD_BYTES, "this value takes", [(span, bytes)])?;
        }
    }

    if count_inlined(module, main, |_| true) > MAX_STATEMENTS {
        let message =
            format!("with its calls inlined, the kernel has over {MAX_STATEMENTS} operations");
        return Err((Span::UNDEFINED, message));
    }
    Ok(())
}

/// Blames the largest item if they pass the limit together.
fn within(
    limit: u32,
    subject: &str,
    items: impl IntoIterator<Item = (Span, u32)>,
) -> Result<(), (Span, String)> {
    let mut total = 0;
    let items = items.into_iter().inspect(|(_, bytes)| total += u64::from(*bytes));
    match items.max_by_key(|(_, bytes)| *bytes) {
        Some((span, _)) if total > limit.into() => {
            Err((span, format!("{subject} {total} bytes, and the limit is {limit}")))
        }
        _ => Ok(()),
    }
}
