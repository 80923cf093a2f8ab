//! The acceleration structure: carries out each frame's plan on a device.

use super::uploader::Uploader;
use super::{BufferSizes, BuildMethod, FramePlan, InstanceTable, Planner, TreeSource};
use crate::gpu::{self, Gpu, GpuError, Job, LbvhBuilder, SourceKind};
use crate::scene::InstanceSet;
use crate::tlas::{NULL, Node, Row, Tlas};

/// Instances, and the device buffer that holds their tree. It never submits and never waits.
///
/// ```
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// use glam::Vec3;
/// use tlascope::accel::Accel;
/// use tlascope::gpu::{Gpu, GpuOptions};
/// use tlascope::tlas::{Aabb, Row, Tlas};
///
/// let gpu = Gpu::open(&GpuOptions::default())?;
/// let mut accel = Accel::new(&gpu)?;
/// accel.instances_mut().add(Row(0), Aabb::new(Vec3::ZERO, Vec3::ONE))?;
/// accel.instances_mut().add(Row(7), Aabb::new(Vec3::NEG_ONE, Vec3::ZERO))?;
///
/// let mut encoder = gpu.device.create_command_encoder(&Default::default());
/// accel.record(&mut encoder)?;
/// gpu.queue.submit([encoder.finish()]);
///
/// let tree = gpu.read_with(accel.tree(), accel.tree_bytes(), Tlas::from_bytes)??;
/// assert_eq!(tree.nodes[0].bounds, Aabb::new(Vec3::NEG_ONE, Vec3::ONE));
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
pub struct Accel {
    gpu: Gpu,
    planner: Planner,
    builder: Option<LbvhBuilder>,
    buffers: Buffers,
    tree_bytes: u64,
    /// Kept while N and the buffers stay the same.
    job: Option<(u32, Job)>,
    uploader: Uploader,
}

#[derive(Clone, Debug, PartialEq)]
struct Buffers {
    table: wgpu::Buffer,
    live_rows: wgpu::Buffer,
    tree: wgpu::Buffer,
}

impl Accel {
    /// No instances, and the fastest GPU builder, compiled now for every N. It needs subgroups.
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        let mut builder = LbvhBuilder::new(gpu)?;
        builder.compile(SourceKind::Table)?;
        Self::with_builder(builder)
    }

    /// No instances, and a builder with a pipeline or shaders of the caller's choice.
    pub fn with_builder(builder: LbvhBuilder) -> Result<Self, GpuError> {
        let mut accel = Self::legacy(builder.gpu())?;
        accel.builder = Some(builder);
        accel.set_method(BuildMethod::Gpu);
        Ok(accel)
    }

    /// No instances, and the method [`BuildMethod::Legacy`], which runs on any device.
    pub fn legacy(gpu: &Gpu) -> Result<Self, GpuError> {
        let mut planner = Planner::new(gpu.limits().binding_bytes);
        planner.method = BuildMethod::Legacy;
        let buffers = Buffers {
            table: gpu.storage("table", 0)?,
            live_rows: gpu.storage("live rows", 0)?,
            tree: gpu.upload("nodes", &[NULL])?,
        };
        let (tree_bytes, uploader) = (Tlas::bytes_for(0), Uploader::new(&gpu.device));
        Ok(Self {
            gpu: gpu.clone(),
            planner,
            builder: None,
            buffers,
            tree_bytes,
            job: None,
            uploader,
        })
    }

    /// The instances, to query.
    pub fn instances(&self) -> &InstanceTable {
        &self.planner.instances
    }

    /// The instances, to add to, remove from and update. If another table is put in their place,
    /// the next record uploads all of it.
    pub fn instances_mut(&mut self) -> &mut InstanceTable {
        &mut self.planner.instances
    }

    /// Replaces all instances by a set's rows and payloads. [`InstanceTable::invalid_rows`] then
    /// names those that are left out.
    pub fn set_instances(&mut self, set: &InstanceSet) {
        self.planner.instances = InstanceTable::from(set);
    }

    /// Chooses the GPU or the legacy builder, from the next record on.
    pub fn set_method(&mut self, method: BuildMethod) {
        self.planner.method = method;
    }

    /// Records the uploads and the build, and says what they are. After an error nothing is
    /// recorded, the last tree stays, and no edit is lost.
    ///
    /// Every upload travels in the encoder, so each record sees the instances as they are now, even
    /// if there are several before a submission. Submit encoders in the order of their records. If
    /// one is dropped instead, the first record after that uploads everything again.
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<FramePlan, GpuError> {
        let plan = self.record_uploads(encoder)?;
        if let Some(job) = self.job() {
            job.record(encoder);
        }
        Ok(plan)
    }

    /// The first half of [`Accel::record`], for a caller that times or captures [`Accel::job`].
    pub fn record_uploads(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<FramePlan, GpuError> {
        if self.uploader.take_lost() {
            self.planner.forget_uploads();
        }
        let plan = self.planner.plan()?;
        self.prepare(&plan).inspect_err(|_| self.planner.forget_uploads())?;
        if plan.uploaded_bytes() > 0 {
            self.upload(&plan, encoder);
        }
        self.tree_bytes = plan.tree_bytes().unwrap_or(self.tree_bytes);
        Ok(plan)
    }

    /// The GPU build of the last record, unless the host wrote that tree.
    pub fn job(&self) -> Option<&Job> {
        self.job.as_ref().map(|(_, job)| job)
    }

    /// The storage buffer with the tree. A record may replace it, so fetch it after each one.
    pub fn tree(&self) -> &wgpu::Buffer {
        &self.buffers.tree
    }

    /// How much of that buffer the last record fills. The rest is spare capacity.
    pub fn tree_bytes(&self) -> u64 {
        self.tree_bytes
    }

    /// Grows the buffers and prepares the job. Nothing after this can fail.
    fn prepare(&mut self, plan: &FramePlan) -> Result<(), GpuError> {
        let buffers = self.buffers.grown(&self.gpu, plan.sizes)?;
        match (&plan.tree, &self.job) {
            (TreeSource::Gpu(count), Some((last, _)))
                if count == last && buffers == self.buffers => {}
            (&TreeSource::Gpu(count), _) => {
                let builder = match &mut self.builder {
                    Some(builder) => builder,
                    none => none.insert(LbvhBuilder::new(&self.gpu)?),
                };
                let input =
                    gpu::Instances::Table { table: &buffers.table, live_rows: &buffers.live_rows };
                self.job = Some((count, builder.prepare(input, count, &buffers.tree)?));
            }
            _ => self.job = None,
        }
        self.buffers = buffers;
        Ok(())
    }

    fn upload(&mut self, plan: &FramePlan, encoder: &mut wgpu::CommandEncoder) {
        let Buffers { table, live_rows, tree } = &self.buffers;
        let mut write =
            |buffer, offset: usize, bytes| self.uploader.write(encoder, buffer, offset, bytes);
        for run in &plan.table {
            let entries = &self.planner.instances.entries()[run.clone()];
            write(table, run.start * Node::BYTES, bytemuck::cast_slice(entries));
        }
        let rows = &self.planner.live_rows()[plan.live_rows.clone()];
        write(live_rows, plan.live_rows.start * size_of::<Row>(), bytemuck::cast_slice(rows));
        if let Some(tlas) = plan.host_tree() {
            write(tree, Tlas::HEADER_BYTES, bytemuck::cast_slice(&tlas.nodes));
            self.uploader.write(encoder, tree, 0, &tlas.root_word().to_le_bytes());
        }
        self.uploader.finish(encoder);
    }
}

impl Buffers {
    fn grown(&self, gpu: &Gpu, sizes: BufferSizes) -> Result<Self, GpuError> {
        let grown = |name, old: &wgpu::Buffer, size| {
            if old.size() >= size { Ok(old.clone()) } else { gpu.storage(name, size) }
        };
        Ok(Self {
            table: grown("table", &self.table, sizes.table)?,
            live_rows: grown("live rows", &self.live_rows, sizes.live_rows)?,
            tree: grown("nodes", &self.tree, sizes.tree)?,
        })
    }
}
