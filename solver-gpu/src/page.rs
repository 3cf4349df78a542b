//! Avatars of any rigs that share one bind group, and so each dispatch.

use tassel_core::layout::{LANES, words};
use tassel_core::math::Affine;
use tassel_model::error::Result;

use crate::Gpu;
use crate::arena::Arena;
use crate::constants::Constants;
use crate::packet::Packet;
use crate::store::Store;
use crate::uploads::Uploads;

/// Enough to fill any device. It bounds the allocators' own tables.
const MOST_AVATARS: usize = 16_384;

pub struct Page {
    pub avatars: usize,
    pub constants: Constants,
    pub state: Arena,
    pub skin: Arena,
    pub packet: Packet,
    packet_store: Store,
    pub output: Store,
    /// The bind group, and the buffers that it was made of.
    bound: Option<(wgpu::BindGroup, [wgpu::Buffer; 8])>,
}

impl Page {
    pub fn new(uploads: &mut Uploads, bytes: u64) -> Result<Self> {
        let largest = uploads.gpu.largest_buffer();
        Ok(Self {
            avatars: 0,
            constants: Constants::new(uploads, MOST_AVATARS)?,
            state: Arena::new(uploads, "tassel state", bytes, LANES, MOST_AVATARS)?,
            skin: Arena::new(uploads, "tassel skin", bytes, words::<Affine>(1), MOST_AVATARS + 1)?,
            packet: Packet::default(),
            packet_store: Store::new(uploads, "tassel frame", largest)?,
            output: Store::new(uploads, "tassel output", largest)?,
            bound: None,
        })
    }

    pub fn is_full(&self) -> bool {
        self.avatars == MOST_AVATARS
    }

    pub fn bytes(&self) -> u64 {
        let stores =
            [&self.constants.arena.store, &self.state.store, &self.skin.store, &self.packet_store, &self.output];
        stores.iter().map(|store| store.buffer.size()).sum()
    }

    /// Makes room for its packet and for what that sends back.
    pub fn reserve_frame(&mut self, uploads: &mut Uploads) -> Result<()> {
        self.packet_store.reserve(uploads, self.packet.words.len())?;
        self.output.reserve(uploads, self.packet.output_words)
    }

    /// Records what has changed outside steps.
    pub fn flush(&mut self, uploads: &mut Uploads, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        [
            &mut self.constants.arena.store,
            &mut self.state.store,
            &mut self.skin.store,
            &mut self.packet_store,
            &mut self.output,
        ]
        .into_iter()
        .try_for_each(|store| store.flush(uploads, encoder))
    }

    pub fn upload_packet(&self, uploads: &mut Uploads, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        uploads.write(encoder, &self.packet_store.buffer, 0, &self.packet.words)
    }

    /// Brings the bind group up to date, given the buffers that all pages share.
    pub fn bind(&mut self, gpu: &Gpu, [hands, report, poses]: [&wgpu::Buffer; 3]) {
        let (constants, state, skin) =
            (&self.constants.arena.store.buffer, &self.state.store.buffer, &self.skin.store.buffer);
        let buffers = [constants, &self.packet_store.buffer, state, &self.output.buffer, skin, hands, report, poses];
        if self.bound.as_ref().is_some_and(|(_, bound)| bound.each_ref() == buffers) {
            return;
        }
        let entries: [_; 8] = std::array::from_fn(|binding| wgpu::BindGroupEntry {
            binding: binding as u32,
            resource: buffers[binding].as_entire_binding(),
        });
        let descriptor = wgpu::BindGroupDescriptor {
            label: Some("tassel page"),
            layout: &gpu.kernels().bindings,
            entries: &entries,
        };
        self.bound = Some((gpu.device().create_bind_group(&descriptor), buffers.map(wgpu::Buffer::clone)));
    }

    /// `None` until it has been bound, and while it is empty.
    pub fn bind_group(&self) -> Option<&wgpu::BindGroup> {
        self.bound.as_ref().filter(|_| self.avatars > 0).map(|(group, _)| group)
    }
}
