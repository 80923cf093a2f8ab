//! The cost of a picture's rays, as the trace kernel adds it up.

use bytemuck::{Pod, Zeroable};

use super::download::Download;
use crate::gpu::{Gpu, GpuError};
use crate::oracle::traversal::RayCost;

/// `Totals` in `trace.wgsl`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Totals {
    rays: u32,
    /// The rays that enter the root's box.
    entered: u32,
    unfinished: u32,
    visited_low: u32,
    visited_high: u32,
    worst_visited: u32,
    worst_stack: u32,
}

impl Totals {
    pub fn cost(&self) -> RayCost {
        RayCost {
            rays: self.rays.into(),
            unfinished: self.unfinished.into(),
            visited: u64::from(self.visited_high) << 32 | u64::from(self.visited_low),
            worst_visited: self.worst_visited,
            worst_stack: self.worst_stack,
        }
    }

    /// Leaves the background out: there a ray visits the root alone.
    pub fn mean_of_entered(&self) -> f64 {
        let background = u64::from(self.rays - self.entered);
        self.cost().visited.saturating_sub(background) as f64 / f64::from(self.entered.max(1))
    }
}

/// Reads the totals of each traced tree back from the device without blocking.
pub struct TotalsReadback {
    buffer: wgpu::Buffer,
    /// How many trees have had their totals written since the last readback began.
    unread_sides: Option<u64>,
    download: Option<Download>,
    latest: Vec<Totals>,
}

impl TotalsReadback {
    /// The largest alignment that a device may ask of a binding.
    const STRIDE: u64 = 256;

    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        let buffer = gpu.storage("totals", 2 * Self::STRIDE)?;
        Ok(Self { buffer, unread_sides: None, download: None, latest: Vec::new() })
    }

    pub fn clear(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.clear_buffer(&self.buffer, 0, None);
    }

    /// Where a dispatch adds up one tree's rays. Ask for the trees in order.
    pub fn binding_to_write(&mut self, side: u64) -> wgpu::BindingResource<'_> {
        self.unread_sides = Some(side + 1);
        let size = wgpu::BufferSize::new(Self::STRIDE);
        let offset = side * Self::STRIDE;
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.buffer, offset, size })
    }

    /// Collects a finished readback and starts the next, without waiting.
    pub fn refresh(&mut self, gpu: &Gpu) -> Result<(), GpuError> {
        if let Some(download) = &self.download {
            let Some(bytes) = download.take()? else { return Ok(()) };
            let read = |side: &[u8]| bytemuck::pod_read_unaligned(&side[..size_of::<Totals>()]);
            self.latest = bytes.chunks(Self::STRIDE as usize).map(read).collect();
        }
        let unread =
            self.unread_sides.take().map(|sides| self.buffer.slice(..sides * Self::STRIDE));
        self.download = unread.map(|slice| Download::start(gpu, slice));
        Ok(())
    }

    /// While the camera moves, these are a draw or two behind.
    pub fn latest(&self) -> &[Totals] {
        &self.latest
    }

    pub fn is_current(&self) -> bool {
        self.unread_sides.is_none() && self.download.is_none()
    }
}
