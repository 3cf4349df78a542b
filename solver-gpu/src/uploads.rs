//! The way of quads to the device. They go through the step's own encoder, so steps may be recorded ahead.
//!
//! wgpu's `StagingBelt` does much the same, but panics on a lost device and never gives memory back.

use std::collections::VecDeque;

use tassel_model::error::Result;

use crate::Gpu;
use crate::device::lost;
use crate::layout::Quad;
use crate::mapping::Mappable;

const CHUNK_BYTES: u64 = 256 << 10;

/// A world's side of its device: it makes the world's buffers, and fills them.
#[derive(Debug)]
pub struct Uploads {
    pub gpu: Gpu,
    pub buffers_created: u64,
    /// Since it was last taken.
    pub bytes: u64,
    /// The chunks of the encoder being recorded, and how much of the last one is used.
    open: Vec<Mappable>,
    used: u64,
    in_flight: VecDeque<Mappable>,
    free: Vec<Mappable>,
}

impl Uploads {
    pub fn new(gpu: Gpu) -> Self {
        Self { gpu, buffers_created: 0, bytes: 0, open: vec![], used: 0, in_flight: VecDeque::new(), free: vec![] }
    }

    pub fn create_buffer(&mut self, label: &str, size: u64, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        let mapped_at_creation = usage.contains(wgpu::BufferUsages::MAP_WRITE);
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation };
        self.buffers_created += 1;
        self.gpu.guarded(|| Ok(self.gpu.device().create_buffer(&descriptor)))
    }

    /// Takes back the chunks that the device is done with, and says whether that was all of them.
    pub fn reclaim(&mut self) -> Result<bool> {
        while self.in_flight.front().map_or(Ok(false), Mappable::is_mapped)? {
            self.free.extend(self.in_flight.pop_front());
        }
        Ok(self.in_flight.is_empty())
    }

    /// Waits until the device has run everything that was recorded.
    pub fn wait(&mut self) -> Result<()> {
        self.gpu.clone().wait_until(|| self.reclaim())
    }

    /// Records a copy of `quads` to `target`, from its quad `start` on.
    pub fn write(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Buffer,
        start: u32,
        quads: &[Quad],
    ) -> Result<()> {
        self.write_all(encoder, target, start, [quads])
    }

    /// The same for several runs, one after another, with one command for each chunk that they take.
    pub fn write_all<'a>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Buffer,
        start: u32,
        runs: impl IntoIterator<Item = &'a [Quad]>,
    ) -> Result<()> {
        let mut runs = runs.into_iter().map(bytemuck::cast_slice::<_, u8>).filter(|run| !run.is_empty());
        let mut offset = size_of::<Quad>() as u64 * u64::from(start);
        let mut next = runs.next();
        while next.is_some() {
            if self.open.is_empty() || self.used == CHUNK_BYTES {
                self.open_chunk()?;
            }
            let chunk = &self.open[self.open.len() - 1].buffer;
            let mut room = chunk.get_mapped_range_mut(self.used..).map_err(|_| lost())?;
            let mut size = 0;
            while let Some(run) = next.filter(|_| size < room.len()) {
                let (piece, rest) = run.split_at(run.len().min(room.len() - size));
                room.slice(size..size + piece.len()).copy_from_slice(piece);
                size += piece.len();
                next = if rest.is_empty() { runs.next() } else { Some(rest) };
            }
            drop(room);
            encoder.copy_buffer_to_buffer(chunk, self.used, target, offset, size as u64);
            offset += size as u64;
            self.used += size as u64;
            self.bytes += size as u64;
        }
        Ok(())
    }

    fn open_chunk(&mut self) -> Result<()> {
        let usage = wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC;
        let chunk = match self.free.pop() {
            Some(chunk) => chunk,
            None => Mappable::new(self.create_buffer("tassel upload", CHUNK_BYTES, usage)?),
        };
        self.open.push(chunk);
        self.used = 0;
        Ok(())
    }

    /// Ends an encoder's uploads.
    pub fn close(&mut self, encoder: &wgpu::CommandEncoder) {
        // Enough for several frames like this one. What a crowd's spawning needed goes back.
        self.free.truncate(8 * (self.open.len() + 1));
        for chunk in self.open.drain(..) {
            chunk.buffer.unmap();
            chunk.map_after(encoder, wgpu::MapMode::Write);
            self.in_flight.push_back(chunk);
        }
    }
}
