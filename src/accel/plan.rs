//! What one frame uploads and builds, as plain data.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::legacy::LegacyBuild;
use super::row_set::RowSet;
use super::table::{Changes, InstanceTable};
use crate::gpu::GpuError;
use crate::tlas::{Node, NodeIndex, Row, Tlas};

/// Numbers the plans of all planners, since a table can move between them.
static NEXT_PLAN: AtomicU64 = AtomicU64::new(0);

/// Which builder makes the tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BuildMethod {
    /// Rebuild from nothing on the GPU.
    #[default]
    Gpu,
    /// Reshape, flatten and upload the dynamic tree.
    Legacy,
}

/// The capacity of each device buffer in bytes. None ever shrinks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BufferSizes {
    /// The instance table.
    pub table: u64,
    /// The ascending list of live rows.
    pub live_rows: u64,
    /// The buffer that the tree is written to.
    pub tree: u64,
}

/// Where a frame's tree comes from.
#[derive(Clone, Debug)]
pub enum TreeSource {
    /// The host wrote the last one, and nothing has changed since.
    Kept,
    /// The host writes it, because N is 0 or 1.
    Trivial(Tlas),
    /// The host writes it from the dynamic tree.
    Legacy(LegacyBuild),
    /// The GPU builds it over this many live rows.
    Gpu(u32),
}

/// One frame's work.
#[derive(Clone, Debug)]
pub struct FramePlan {
    /// A buffer whose size differs from the last plan's is replaced, and this plan fills it.
    pub sizes: BufferSizes,
    /// The runs of the instance table to upload.
    pub table: Vec<Range<usize>>,
    /// The part of the list of live rows to upload.
    pub live_rows: Range<usize>,
    /// How the output is written.
    pub tree: TreeSource,
}

impl FramePlan {
    /// The tree to upload, if the host made one.
    pub fn host_tree(&self) -> Option<&Tlas> {
        match &self.tree {
            TreeSource::Trivial(tlas) | TreeSource::Legacy(LegacyBuild { tlas, .. }) => Some(tlas),
            TreeSource::Kept | TreeSource::Gpu(_) => None,
        }
    }

    /// The size of the new tree, unless the last one is kept.
    pub(super) fn tree_bytes(&self) -> Option<u64> {
        match self.tree {
            TreeSource::Gpu(count) => Some(Tlas::bytes_for(count)),
            _ => self.host_tree().map(stored_bytes),
        }
    }

    /// All the bytes that go from the host to the device.
    pub fn uploaded_bytes(&self) -> u64 {
        let entries: usize = self.table.iter().map(Range::len).sum();
        let inputs = entries * Node::BYTES + self.live_rows.len() * size_of::<Row>();
        inputs as u64 + self.host_tree().map_or(0, stored_bytes)
    }
}

/// Keeps track of what a device holds, without touching one.
#[derive(Debug)]
pub struct Planner {
    /// The table that the next plan is made from. It may be edited or replaced.
    pub instances: InstanceTable,
    /// How the next tree is built.
    pub method: BuildMethod,
    buffer_limit: u64,
    sizes: BufferSizes,
    live_rows: Vec<Row>,
    host_tree_uploaded: bool,
    /// The number of the plan whose uploads the device holds.
    last_plan: Option<u64>,
}

impl Planner {
    /// A planner with no instances, for a device whose buffers hold at most `buffer_limit` bytes.
    pub fn new(buffer_limit: u64) -> Self {
        Self {
            instances: InstanceTable::default(),
            method: BuildMethod::default(),
            buffer_limit,
            sizes: BufferSizes::default(),
            live_rows: Vec::new(),
            host_tree_uploaded: false,
            last_plan: None,
        }
    }

    /// Plans the next frame, and from then on takes it as done. An error loses no edit.
    pub fn plan(&mut self) -> Result<FramePlan, GpuError> {
        // A table's changes count from the last plan made of it, which may be another planner's, or
        // older than this one's last.
        if self.last_plan.is_none() || self.last_plan != self.instances.changes.since_plan {
            self.instances.changes = Changes::everything(self.instances.entries().len());
        }
        let count = self.instances.live_count();
        let plan = if count > 1 && self.method == BuildMethod::Gpu {
            self.plan_gpu_build(count)?
        } else {
            self.plan_host_tree(count)?
        };
        self.sizes = plan.sizes;
        self.host_tree_uploaded = !matches!(plan.tree, TreeSource::Gpu(_));
        self.instances.changes.tree = false;
        self.last_plan = Some(NEXT_PLAN.fetch_add(1, Ordering::Relaxed));
        self.instances.changes.since_plan = self.last_plan;
        Ok(plan)
    }

    /// Makes the next plan upload everything, because an earlier one was never carried out.
    pub fn forget_uploads(&mut self) {
        self.last_plan = None;
    }

    /// The list that [`FramePlan::live_rows`] is a part of.
    pub(super) fn live_rows(&self) -> &[Row] {
        &self.live_rows
    }

    fn plan_gpu_build(&mut self, count: u32) -> Result<FramePlan, GpuError> {
        let rows = self.instances.entries().len();
        let list_bytes = u64::from(count) * size_of::<Row>() as u64;
        let sizes = BufferSizes {
            table: self.grown("table", self.sizes.table, (rows * Node::BYTES) as u64)?,
            live_rows: self.grown("live rows", self.sizes.live_rows, list_bytes)?,
            tree: self.grown("nodes", self.sizes.tree, Tlas::bytes_for(count))?,
        };
        let changes = &mut self.instances.changes;
        if sizes.table != self.sizes.table {
            changes.entries = RowSet::first(rows);
        }
        if sizes.live_rows != self.sizes.live_rows {
            changes.first_member = Some(Row(0));
        }
        let table = changes.entries.take_runs();
        let live_rows = changes.first_member.take().map_or(0..0, |first| {
            let kept = self.live_rows.partition_point(|&row| row < first);
            self.live_rows.truncate(kept);
            self.instances.list_live_rows(first, &mut self.live_rows);
            kept..self.live_rows.len()
        });
        Ok(FramePlan { sizes, table, live_rows, tree: TreeSource::Gpu(count) })
    }

    /// The builder's inputs are left stale: their changes wait for the next GPU build.
    fn plan_host_tree(&mut self, count: u32) -> Result<FramePlan, GpuError> {
        let tree = if self.host_tree_uploaded && !self.instances.changes.tree {
            TreeSource::Kept
        } else if count > 1 {
            TreeSource::Legacy(self.instances.legacy_build())
        } else {
            let nodes = Vec::from_iter(self.instances.leaves().map(|(_, leaf)| *leaf));
            TreeSource::Trivial(Tlas { root: nodes.first().map(|_| NodeIndex(0)), nodes })
        };
        let mut plan = FramePlan { sizes: self.sizes, table: Vec::new(), live_rows: 0..0, tree };
        plan.sizes.tree = self.grown("nodes", self.sizes.tree, plan.tree_bytes().unwrap_or(0))?;
        Ok(plan)
    }

    /// The first size is exact, which suits a scene that is built once. Later ones grow by half.
    fn grown(&self, buffer: &'static str, size: u64, needed: u64) -> Result<u64, GpuError> {
        let limit = self.buffer_limit;
        if needed > limit {
            return Err(GpuError::PastLimit { buffer, needed, limit });
        }
        let roomy = (size + size / 2).min(limit) & !(wgpu::COPY_BUFFER_ALIGNMENT - 1);
        Ok(if needed <= size { size } else { needed.max(roomy) })
    }
}

fn stored_bytes(tlas: &Tlas) -> u64 {
    Tlas::byte_offset(NodeIndex(tlas.nodes.len() as u32))
}
