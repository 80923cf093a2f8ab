//! Compute passes outside any plan, such as those that trace rays.

/// Compiles built-in files, joined, after a line for each constant.
pub fn compute_pipeline(
    device: &wgpu::Device,
    label: &str,
    files: &[&str],
    constants: &[(&str, u32)],
) -> wgpu::ComputePipeline {
    let lines = constants.iter().map(|(name, value)| format!("const {name}: u32 = {value};\n"));
    let source =
        wgpu::ShaderSource::Wgsl((String::from_iter(lines) + files.concat().as_str()).into());
    let descriptor = wgpu::ShaderModuleDescriptor { label: Some(label), source };
    let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..Default::default() };
    // SAFETY: only loop bounding is dropped, and every loop in these files counts its rounds.
    let module = unsafe { device.create_shader_module_trusted(descriptor, checks) };
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(label),
        layout: None,
        module: &module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

/// Records one pass of one dispatch, with the resources bound in order from binding 0.
pub fn dispatch<'a>(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    pipeline: &wgpu::ComputePipeline,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    workgroups: glam::UVec2,
) {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &Vec::from_iter((0..).zip(resources).map(entry)),
    });
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, &bind_group, &[]);
    pass.dispatch_workgroups(workgroups.x, workgroups.y, 1);
}
