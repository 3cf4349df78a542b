//! A texture to draw into, and its way back to main memory.

use tassel::wgpu::{self, BufferUsages, TextureUsages};

use crate::render::image::Image;
use crate::render::resources::texture_descriptor;

pub struct Target {
    pub texture: wgpu::Texture,
    readback: wgpu::Buffer,
    /// In bytes, padded as a copy needs.
    row: u32,
}

impl Target {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

    pub fn new(device: &wgpu::Device, [width, height]: [u32; 2]) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let row = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let readback = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("picture"),
            size: u64::from(row) * u64::from(height),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        Self {
            texture: device.create_texture(&texture_descriptor([width, height], Self::FORMAT, usage)),
            readback,
            row,
        }
    }

    /// Submits `encoder`, and waits for the picture that it draws.
    pub fn read(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        mut encoder: wgpu::CommandEncoder,
    ) -> anyhow::Result<Image> {
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(self.row), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &self.readback, layout };
        encoder.copy_texture_to_buffer(self.texture.as_image_copy(), destination, self.texture.size());
        queue.submit([encoder.finish()]);
        // A failure shows when the range is asked for.
        self.readback.map_async(wgpu::MapMode::Read, .., drop);
        device.poll(wgpu::PollType::wait_indefinitely())?;

        let size = [self.texture.width(), self.texture.height()];
        let mut pixels = Vec::new();
        for padded_row in self.readback.get_mapped_range(..)?.chunks(self.row as usize) {
            pixels.extend_from_slice(&padded_row.as_chunks().0[..size[0] as usize]);
        }
        self.readback.unmap();
        Ok(Image { size, pixels })
    }
}
