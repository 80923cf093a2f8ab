//! Uploads as copy commands in the caller's encoder.
//!
//! `Queue::write_buffer` would land before the whole submission, ahead of builds and rays that were
//! recorded earlier, and would allocate a staging buffer for each write.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use wgpu::util::StagingBelt;

/// Writes are cut to this size, so that any staging buffer can serve any later write.
const CHUNK_BYTES: usize = 1 << 20;
/// The staging memory of a frame larger than this is freed rather than kept.
const MAX_KEPT_BYTES: usize = 128 << 20;

#[derive(Debug)]
pub struct Uploader {
    device: wgpu::Device,
    belt: StagingBelt,
    frame_bytes: usize,
    lost: Arc<AtomicBool>,
}

impl Uploader {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            belt: new_belt(device),
            frame_bytes: 0,
            lost: Arc::default(),
        }
    }

    pub fn write(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Buffer,
        offset: usize,
        bytes: &[u8],
    ) {
        for (offset, chunk) in (offset as u64..).step_by(CHUNK_BYTES).zip(bytes.chunks(CHUNK_BYTES))
        {
            let size = wgpu::BufferSize::new(chunk.len() as u64).expect("no chunk is empty");
            self.belt.write_buffer(encoder, target, offset, size).copy_from_slice(chunk);
        }
        self.frame_bytes += bytes.len();
    }

    /// Ends a frame's writes.
    pub fn finish(&mut self, encoder: &wgpu::CommandEncoder) {
        self.belt.finish_and_recall_on_submit(encoder);
        if std::mem::take(&mut self.frame_bytes) > MAX_KEPT_BYTES {
            self.belt = new_belt(&self.device);
        }
        let guard = SubmitGuard { lost: Some(Arc::clone(&self.lost)) };
        encoder.on_submitted_work_done(move || guard.disarm());
    }

    /// Whether an encoder with writes in it was dropped since the last call.
    pub fn take_lost(&mut self) -> bool {
        self.lost.swap(false, Ordering::Relaxed)
    }
}

fn new_belt(device: &wgpu::Device) -> StagingBelt {
    StagingBelt::new(device.clone(), CHUNK_BYTES as u64)
}

/// Held by an encoder's callback. It sets the flag if that is dropped without being called.
struct SubmitGuard {
    lost: Option<Arc<AtomicBool>>,
}

impl SubmitGuard {
    fn disarm(mut self) {
        self.lost = None;
    }
}

impl Drop for SubmitGuard {
    fn drop(&mut self) {
        if let Some(lost) = &self.lost {
            lost.store(true, Ordering::Relaxed);
        }
    }
}
