//! The crate as an engine uses it: `cargo run --example engine --no-default-features`.
//!
//! Crates stand in a row along x. Each frame one leaves, one arrives and the rest bob, and a kernel
//! of the engine's own looks down on every place in the row.

use std::error::Error;

use glam::Vec3;
use tlascope::accel::Accel;
use tlascope::gpu::{Gpu, Instances, LbvhBuilder, LimitTier, traversal};
use tlascope::tlas::{Aabb, NULL, Row, Tlas};

const CRATES: u32 = 1_000;
const FRAMES: u32 = 10;
const PLACES: u32 = CRATES + FRAMES;

const KERNEL: &str = "
@group(0) @binding(0) var<storage, read> tlas: array<u32>;
@group(0) @binding(1) var<storage, read_write> seen: array<u32>;

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let ray = TlasRay(vec3(f32(id.x), 10.0, 0.0), 100.0, vec3(0.0, -1.0, 0.0));
    let hit = tlas_trace(ray, TLAS_NEAREST);
    seen[id.x] = select(TLAS_NULL, hit.payload, hit.status == TLAS_HIT);
}";

fn main() -> Result<(), Box<dyn Error>> {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let descriptor = Gpu::request(&adapter, LimitTier::WebGpuDefault);
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
    let gpu = Gpu::new(&device, &queue);
    let looker = Looker::new(&gpu)?;

    let mut accel = Accel::new(&gpu)?;
    for place in 0..CRATES {
        accel.instances_mut().add(Row(place), crate_at(place, 0))?;
    }
    for frame in 1..=FRAMES {
        let (instances, last) = (accel.instances_mut(), CRATES + frame - 1);
        instances.remove(Row(frame - 1))?;
        instances.add(Row(last), crate_at(last, frame))?;
        for place in frame..last {
            instances.update(Row(place), crate_at(place, frame))?;
        }

        let mut encoder = device.create_command_encoder(&Default::default());
        let plan = accel.record(&mut encoder)?;
        // The buffer is fetched after each record, which may have replaced it.
        looker.record(&device, &mut encoder, accel.tree());
        queue.submit([encoder.finish()]);

        assert_eq!(looker.seen(&gpu)?, Vec::from_iter(frame..=last));
        println!("frame {frame}: {} bytes uploaded, every crate seen", plan.uploaded_bytes());
    }

    // Boxes that are already on the device need no table on the host.
    let places = Vec::from_iter(0..CRATES);
    let boxes =
        &gpu.upload("boxes", &Vec::from_iter(places.iter().map(|&place| crate_at(place, 0))))?;
    let payloads = &gpu.upload("payloads", &places)?;
    let nodes = gpu.storage("nodes", Tlas::bytes_for(CRATES))?;
    let job =
        LbvhBuilder::new(&gpu)?.prepare(Instances::Boxes { boxes, payloads }, CRATES, &nodes)?;

    let mut encoder = device.create_command_encoder(&Default::default());
    job.record(&mut encoder);
    looker.record(&device, &mut encoder, &nodes);
    queue.submit([encoder.finish()]);

    assert_eq!(looker.seen(&gpu)?, places);
    println!("built from device buffers, every crate seen");
    Ok(())
}

fn crate_at(place: u32, frame: u32) -> Aabb {
    let centre = Vec3::new(place as f32, ((place + frame) as f32).sin(), 0.0);
    Aabb::new(centre - 0.4, centre + 0.4)
}

/// The engine's own pass, which has the traversal compiled in.
struct Looker {
    pipeline: wgpu::ComputePipeline,
    seen: wgpu::Buffer,
}

impl Looker {
    fn new(gpu: &Gpu) -> Result<Self, Box<dyn Error>> {
        let source = wgpu::ShaderSource::Wgsl([traversal::WGSL, KERNEL].concat().into());
        let module =
            gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("look down"),
            layout: None,
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Ok(Self { pipeline, seen: gpu.upload("seen", &[NULL; PLACES as usize])? })
    }

    fn record(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        tree: &wgpu::Buffer,
    ) {
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: tree.as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: self.seen.as_entire_binding() },
            ],
        });
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.dispatch_workgroups(PLACES, 1, 1);
    }

    /// Waits for the payloads that the rays hit.
    fn seen(&self, gpu: &Gpu) -> Result<Vec<u32>, Box<dyn Error>> {
        let mut seen = gpu.read(&self.seen, PLACES as usize)?;
        seen.retain(|&payload| payload != NULL);
        Ok(seen)
    }
}
