//! A storage buffer that grows, and whose edits wait for the next encoder.

use tassel_model::error::{Error, Result};

use crate::layout::Quad;
use crate::uploads::Uploads;

const SMALLEST_BYTES: u64 = 4096;
/// Room for edits that is kept from step to step.
const KEPT_QUADS: usize = 1 << 14;

#[derive(Debug)]
pub struct Store {
    pub buffer: wgpu::Buffer,
    name: &'static str,
    most_bytes: u64,
    /// The smaller buffer that still has the contents.
    outgrown: Option<wgpu::Buffer>,
    /// Where each edit goes, and how many of `quads` it takes.
    edits: Vec<(u32, usize)>,
    quads: Vec<Quad>,
}

impl Store {
    pub fn new(uploads: &mut Uploads, name: &'static str, most_bytes: u64) -> Result<Self> {
        use wgpu::BufferUsages as Usages;
        let usage = Usages::STORAGE | Usages::VERTEX | Usages::COPY_SRC | Usages::COPY_DST;
        let buffer = uploads.create_buffer(name, SMALLEST_BYTES, usage)?;
        Ok(Self { buffer, name, most_bytes, outgrown: None, edits: Vec::new(), quads: Vec::new() })
    }

    /// Makes it at least so long. It keeps its contents, but may become another buffer.
    pub fn reserve(&mut self, uploads: &mut Uploads, quads: usize) -> Result<()> {
        let bytes = (size_of::<Quad>() * quads) as u64;
        let Self { name, most_bytes, .. } = &*self;
        if bytes <= self.buffer.size() {
            return Ok(());
        }
        if bytes > *most_bytes {
            return Err(Error::Gpu(format!(
                "the buffer \"{name}\" needs {bytes} bytes, and the device binds {most_bytes}"
            )));
        }
        let size = (bytes + bytes / 8).next_multiple_of(SMALLEST_BYTES).min(*most_bytes);
        let grown = uploads.create_buffer(name, size, self.buffer.usage())?;
        let old = std::mem::replace(&mut self.buffer, grown);
        self.outgrown.get_or_insert(old);
        Ok(())
    }

    /// The buffer that holds what the last dispatch wrote.
    pub fn contents(&self) -> &wgpu::Buffer {
        self.outgrown.as_ref().unwrap_or(&self.buffer)
    }

    /// Has the next [`flush`](Self::flush) write `quads` from quad `start` on.
    pub fn edit(&mut self, start: u32, quads: &[Quad]) {
        if quads.is_empty() {
            return;
        }
        self.edits.push((start, quads.len()));
        self.quads.extend_from_slice(quads);
    }

    /// Records its growth and its edits.
    pub fn flush(&mut self, uploads: &mut Uploads, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        if let Some(outgrown) = self.outgrown.take() {
            encoder.copy_buffer_to_buffer(&outgrown, 0, &self.buffer, 0, outgrown.size());
        }
        let mut taken = 0;
        for (start, count) in self.edits.drain(..) {
            uploads.write(encoder, &self.buffer, start, &self.quads[taken..taken + count])?;
            taken += count;
        }
        self.quads.clear();
        self.quads.shrink_to(KEPT_QUADS);
        Ok(())
    }
}
