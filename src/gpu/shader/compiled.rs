//! A kernel on a device. Its layout is read from the shader, so an edit may renumber bindings.

use super::unroll::unroll;
use super::{KernelSource, Shaders};
use crate::gpu::{Gpu, GpuError, ShaderError, Step};

const ENTRY_POINT: &str = "main";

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
}

impl Compiled {
    pub fn new(
        gpu: &Gpu,
        step: &Step,
        shaders: &Shaders,
        params_layout: &wgpu::BindGroupLayout,
    ) -> Result<Self, GpuError> {
        let source = KernelSource::new(&step.kernel, shaders);
        let variables = reflect(&source, step)?;
        let label = Some(step.kernel.name());
        let is_edited = step.kernel.files().iter().any(|file| shaders.changes(file));
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: is_edited && !shaders.unbounded_loops,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        let created = gpu.catching(|device| {
            let descriptor = wgpu::ShaderModuleDescriptor {
                label,
                source: wgpu::ShaderSource::Wgsl(
                    unroll(source.text(), step.kernel.constants()).into(),
                ),
            };
            // SAFETY: only loop bounding is dropped, and only for the built-in kernels, whose loops
            // all end, or where the caller vouches for an edit with `unbounded_loops`.
            let module = unsafe { device.create_shader_module_trusted(descriptor, checks) };
            let entries: Vec<_> = variables.iter().map(Variable::layout_entry).collect();
            let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label,
                entries: &entries,
            });
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    label,
                    bind_group_layouts: &[Some(&layout), Some(params_layout)],
                    immediate_size: 0,
                })),
                module: &module,
                entry_point: Some(ENTRY_POINT),
                compilation_options: wgpu::PipelineCompilationOptions {
                    // WGSL promises zeros. Built-in kernels read only what they wrote.
                    zero_initialize_workgroup_memory: is_edited,
                    ..Default::default()
                },
                cache: None,
            });
            (pipeline, layout)
        });
        let (pipeline, layout) =
            created.map_err(|error| source.error_at(None, error.to_string()))?;
        Ok(Self { pipeline, layout, variables })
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

fn reflect(source: &KernelSource, step: &Step) -> Result<Vec<Variable>, ShaderError> {
    let (module, info) = source.validate()?;
    let main = module.entry_points.iter().position(|entry| entry.name == ENTRY_POINT);
    let main = main
        .ok_or_else(|| source.error_at(None, format!("no entry point is named `{ENTRY_POINT}`")))?;
    let mut variables = Vec::new();
    for (handle, global) in module.global_variables.iter() {
        let (naga::AddressSpace::Storage { access }, Some(binding)) =
            (global.space, &global.binding)
        else {
            continue;
        };
        if info.get_entry_point(main)[handle].is_empty() {
            continue;
        }
        let name = global.name.clone().unwrap_or_default();
        if binding.group != 0 || step.buffer(&name).is_none() {
            let known: Vec<_> = step.bindings.iter().map(|binding| binding.variable).collect();
            let message = format!(
                "`{name}` is not a buffer of this pass, which binds {} in group 0",
                known.join(", ")
            );
            return Err(source.error_at(Some(module.global_variables.get_span(handle)), message));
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
