//! A kernel on a device. Its layout is read from the shader, so an edit may renumber bindings.

use std::thread;

use super::syntax_limits::COMPILER_STACK_BYTES;
use super::translation::{ENTRY_POINT, Translation, start_of};
use super::{KernelSource, Place, Shaders};
use crate::gpu::loop_monitor::LoopMonitor;
use crate::gpu::{Gpu, GpuError, ShaderError, Step};

/// A storage buffer that `main` uses.
#[derive(Debug)]
pub struct Variable {
    pub name: String,
    binding: u32,
    read_only: bool,
    /// With one element in a runtime-sized array.
    min_bytes: u32,
}

#[derive(Debug)]
pub struct Compiled {
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
    pub variables: Vec<Variable>,
    /// Where each loop is, if the loops have a budget.
    pub loops: Option<Vec<Place>>,
}

impl Compiled {
    pub fn new(
        gpu: &Gpu,
        step: &Step,
        shaders: &Shaders,
        params_layout: &wgpu::BindGroupLayout,
    ) -> Result<Self, GpuError> {
        let source = KernelSource::new(&step.kernel, shaders);
        let compile = || Self::compile(gpu, step, shaders, params_layout);
        if !source.is_edited() {
            return compile();
        }
        let failed = |message| Err(source.error_at(None, message).into());
        thread::scope(|scope| {
            let compiler = thread::Builder::new().stack_size(COMPILER_STACK_BYTES);
            match compiler.spawn_scoped(scope, compile).map(|compiler| compiler.join()) {
                Ok(Ok(compiled)) => compiled,
                Ok(Err(_)) => failed("the shader compiler crashed on this kernel".into()),
                Err(cause) => failed(format!("the shader compiler could not start: {cause}")),
            }
        })
    }

    fn compile(
        gpu: &Gpu,
        step: &Step,
        shaders: &Shaders,
        params_layout: &wgpu::BindGroupLayout,
    ) -> Result<Self, GpuError> {
        let workgroup_bytes = gpu.device.limits().max_compute_workgroup_storage_size;
        let translation = Translation::new(&step.kernel, shaders, workgroup_bytes)?;
        let variables = reflect(&translation, step)?;
        let Translation { source, code, loops, .. } = translation;
        let label = Some(step.kernel.name());
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: false,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        let created = gpu.catching(|device| {
            let descriptor = wgpu::ShaderModuleDescriptor { label, source: code };
            // SAFETY: only loop bounding is dropped. The loops of a built-in kernel all end. Those of
            // an edited one have a budget, unless the caller of `without_loop_budget` vouched for them.
            let module = unsafe { device.create_shader_module_trusted(descriptor, checks) };
            let entries: Vec<_> = variables.iter().map(Variable::layout_entry).collect();
            let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label,
                entries: &entries,
            });
            let monitor_layout = loops.is_some().then(|| LoopMonitor::layout(device));
            let groups = [&layout, params_layout].into_iter().chain(&monitor_layout);
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    label,
                    bind_group_layouts: &Vec::from_iter(groups.map(Some)),
                    immediate_size: 0,
                })),
                module: &module,
                entry_point: Some(ENTRY_POINT),
                compilation_options: wgpu::PipelineCompilationOptions {
                    // WGSL promises zeros. Built-in kernels read only what they wrote.
                    zero_initialize_workgroup_memory: source.is_edited(),
                    ..Default::default()
                },
                cache: None,
            });
            (pipeline, layout)
        });
        let (pipeline, layout) =
            created.map_err(|error| source.error_at(None, error.to_string()))?;
        Ok(Self { pipeline, layout, variables, loops })
    }

    /// `buffers` are in the order of the variables.
    pub fn bind_group(
        &self,
        gpu: &Gpu,
        buffers: &[wgpu::Buffer],
    ) -> Result<wgpu::BindGroup, GpuError> {
        let entries: Vec<_> = (self.variables.iter().zip(buffers))
            .map(|(variable, buffer)| {
                let size =
                    wgpu::BufferSize::new(buffer.size().min(gpu.limits().binding_bytes) & !3);
                let resource =
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size });
                wgpu::BindGroupEntry { binding: variable.binding, resource }
            })
            .collect();
        let descriptor =
            wgpu::BindGroupDescriptor { label: None, layout: &self.layout, entries: &entries };
        gpu.catching(|device| device.create_bind_group(&descriptor))
    }
}

impl Variable {
    fn layout_entry(&self) -> wgpu::BindGroupLayoutEntry {
        wgpu::BindGroupLayoutEntry {
            binding: self.binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: self.read_only },
                has_dynamic_offset: false,
                // Given here, a buffer that is too small is refused when it is bound, not run.
                min_binding_size: wgpu::BufferSize::new(self.min_bytes.into()),
            },
            count: None,
        }
    }
}

fn reflect(translation: &Translation, step: &Step) -> Result<Vec<Variable>, ShaderError> {
    let Translation { module, info, source, main, .. } = translation;
    let mut variables = Vec::new();
    for (handle, global) in module.global_variables.iter() {
        let (naga::AddressSpace::Storage { access }, Some(binding)) =
            (global.space, &global.binding)
        else {
            continue;
        };
        if info.get_entry_point(*main)[handle].is_empty() {
            continue;
        }
        let name = global.name.clone().unwrap_or_default();
        if binding.group != 0 || step.buffer(&name).is_none() {
            let known: Vec<_> = step.bindings.iter().map(|binding| binding.variable).collect();
            let message = format!(
                "`{name}` is not a buffer of this pass, which binds {} in group 0",
                known.join(", ")
            );
            return Err(
                source.error_at(start_of(module.global_variables.get_span(handle)), message)
            );
        }
        variables.push(Variable {
            name,
            binding: binding.binding,
            read_only: !access.contains(naga::StorageAccess::STORE),
            min_bytes: module.types[global.ty].inner.size(module.to_ctx()),
        });
    }
    Ok(variables)
}
