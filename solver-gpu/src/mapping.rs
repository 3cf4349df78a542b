//! A buffer that the host maps once the commands that use it have run.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use tassel_model::error::Result;

use crate::device::lost;

const PENDING: u8 = 0;
const MAPPED: u8 = 1;
const FAILED: u8 = 2;

#[derive(Debug)]
pub struct Mappable {
    pub buffer: wgpu::Buffer,
    status: Arc<AtomicU8>,
}

/// Reports a failure unless it is told otherwise, since an encoder that is dropped never calls back.
struct Callback {
    status: Arc<AtomicU8>,
    outcome: u8,
}

impl Callback {
    fn call(mut self, mapped: bool) {
        self.outcome = if mapped { MAPPED } else { FAILED };
    }
}

impl Drop for Callback {
    fn drop(&mut self) {
        self.status.store(self.outcome, Ordering::Release);
    }
}

impl Mappable {
    pub fn new(buffer: wgpu::Buffer) -> Self {
        Self { buffer, status: Arc::default() }
    }

    pub fn map_after(&self, encoder: &wgpu::CommandEncoder, mode: wgpu::MapMode) {
        self.status.store(PENDING, Ordering::Release);
        let callback = Callback { status: self.status.clone(), outcome: FAILED };
        encoder.map_buffer_on_submit(&self.buffer, mode, .., move |outcome| callback.call(outcome.is_ok()));
    }

    pub fn is_mapped(&self) -> Result<bool> {
        match self.status.load(Ordering::Acquire) {
            FAILED => Err(lost()),
            status => Ok(status == MAPPED),
        }
    }

    pub fn view(&self) -> Result<wgpu::BufferView> {
        self.buffer.get_mapped_range(..).map_err(|_| lost())
    }
}
