//! A buffer on its way to the host.

use std::sync::mpsc;

use wgpu::util::DownloadBuffer;

use crate::gpu::{Gpu, GpuError};

/// A copy of a buffer's contents, for a thread that must not wait.
#[derive(Debug)]
pub struct Download {
    device: wgpu::Device,
    receiver: mpsc::Receiver<Result<DownloadBuffer, wgpu::BufferAsyncError>>,
}

impl Download {
    /// Submits the copy, after all that was submitted before.
    pub fn start(gpu: &Gpu, slice: wgpu::BufferSlice<'_>) -> Self {
        let (sender, receiver) = mpsc::channel();
        // A send fails only if the download was dropped, and then nobody wants the bytes.
        let send = move |result| drop(sender.send(result));
        DownloadBuffer::read_buffer(&gpu.device, &gpu.queue, &slice, send);
        Self { device: gpu.device.clone(), receiver }
    }

    /// The bytes, the first time that they are there.
    pub fn take(&self) -> Result<Option<DownloadBuffer>, GpuError> {
        let failed = |error: &dyn std::error::Error| GpuError::Device(error.to_string());
        self.device.poll(wgpu::PollType::Poll).map_err(|error| failed(&error))?;
        self.receiver.try_recv().ok().transpose().map_err(|error| failed(&error))
    }
}
