//! From a kernel's text to what wgpu is given: unrolled, and with the loop budget if it has one.

use std::borrow::Cow;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, Span};

use super::source::{KernelSource, Place};
use super::unroll::unroll;
use super::{Kernel, Shaders, loop_budget, resource_limits, syntax_limits};
use crate::gpu::ShaderError;

pub const ENTRY_POINT: &str = "main";

/// A valid kernel, as written and as wgpu is given it.
#[derive(Debug)]
pub struct Translation {
    /// The kernel as written.
    pub module: Module,
    /// What validation found out about `module`.
    pub info: ModuleInfo,
    /// What wgpu is given.
    pub code: wgpu::ShaderSource<'static>,
    pub(super) source: KernelSource,
    /// The index of the entry point in `module`.
    pub(super) main: usize,
    /// Where each loop is, if the loops have a budget.
    pub(super) loops: Option<Vec<Place>>,
}

impl Translation {
    /// Needs no device, only the bytes of workgroup memory that it has.
    pub fn new(
        kernel: &Kernel,
        shaders: &Shaders,
        workgroup_bytes: u32,
    ) -> Result<Self, ShaderError> {
        let source = KernelSource::new(kernel, shaders);
        for (start, text) in source.edited_files() {
            syntax_limits::check(text)
                .map_err(|(at, message)| source.error_at(Some(start + at), message))?;
        }
        let as_written = |(span, message)| source.error_at(start_of(span), message);
        let module = parse(source.text()).map_err(as_written)?;
        let info = validate(&module).map_err(as_written)?;
        let main = find_main(&module).map_err(as_written)?;
        let has_budget = source.is_edited() && shaders.has_loop_budget();
        if source.is_edited() {
            let reserved = if has_budget { loop_budget::WORKGROUP_BYTES } else { 0 };
            resource_limits::check(&module, &info, main, workgroup_bytes.saturating_sub(reserved))
                .map_err(as_written)?;
        }
        let (code, loops) = if has_budget {
            let (budgeted, loops) = with_loop_budget(kernel, &source)?;
            (wgpu::ShaderSource::Naga(Cow::Owned(budgeted)), Some(loops))
        } else {
            (wgpu::ShaderSource::Wgsl(unroll(source.text(), kernel.constants()).text.into()), None)
        };
        Ok(Self { module, info, code, source, main, loops })
    }
}

fn with_loop_budget(
    kernel: &Kernel,
    source: &KernelSource,
) -> Result<(Module, Vec<Place>), ShaderError> {
    let unrolled = unroll(source.text(), kernel.constants());
    // Takes a span of the unrolled text, after a prelude of that length, to the kernel as written.
    let origin = |span, prelude| Some(unrolled.origin(start_of(span)?.checked_sub(prelude)?));
    let error = |(span, message), prelude| source.error_at(origin(span, prelude), message);

    let plain = parse(&unrolled.text).map_err(|problem| error(problem, 0))?;
    let main = find_main(&plain).map_err(|problem| error(problem, 0))?;
    let prelude = loop_budget::prelude(&plain, main);
    let error = |problem| error(problem, prelude.len());
    let mut module = parse(&format!("{prelude}{}", unrolled.text)).map_err(error)?;
    let loops = loop_budget::instrument(&mut module, main);
    validate(&module).map_err(error)?;
    Ok((module, loops.into_iter().map(|span| source.place(origin(span, prelude.len()))).collect()))
}

fn parse(text: &str) -> Result<Module, (Span, String)> {
    naga::front::wgsl::parse_str(text).map_err(|error| {
        let span = error.labels().map(|(span, _)| span).find(Span::is_defined);
        (span.unwrap_or_default(), error.message().to_owned())
    })
}

fn validate(module: &Module) -> Result<ModuleInfo, (Span, String)> {
    let capabilities =
        Capabilities::default() | Capabilities::SUBGROUP | Capabilities::SUBGROUP_BARRIER;
    Validator::new(ValidationFlags::all(), capabilities).validate(module).map_err(|error| {
        let first: &dyn std::error::Error = error.as_inner();
        let causes: Vec<_> = std::iter::successors(Some(first), |cause| cause.source())
            .map(ToString::to_string)
            .collect();
        (error.spans().last().map(|(span, _)| *span).unwrap_or_default(), causes.join(": "))
    })
}

fn find_main(module: &Module) -> Result<usize, (Span, String)> {
    let main = module.entry_points.iter().position(|entry| entry.name == ENTRY_POINT);
    main.ok_or_else(|| (Span::UNDEFINED, format!("no entry point is named `{ENTRY_POINT}`")))
}

pub fn start_of(span: Span) -> Option<usize> {
    span.to_range().map(|range| range.start)
}
