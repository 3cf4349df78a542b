//! Avatars of any rigs that share one bind group, and so each dispatch.

use tassel_core::host::avatar::Avatar;
use tassel_core::layout::{LANES, words};
use tassel_core::math::Affine;
use tassel_core::rig::RigExt;
use tassel_model::error::Result;

use crate::Gpu;
use crate::arena::{Arena, Block};
use crate::constants::Constants;
use crate::loop_bounds::LoopLimit;
use crate::packet::Packet;
use crate::resident::{Resident, SkinBlock};
use crate::store::Store;
use crate::uploads::Uploads;

/// Enough to fill any device. It bounds the allocators' own tables.
const MOST_AVATARS: usize = 16_384;

pub struct Page {
    /// Its position among the world's pages.
    number: usize,
    pub avatars: usize,
    pub constants: Constants,
    pub state: Arena,
    pub skin: Arena,
    pub packet: Packet,
    /// The jobs that show late poses. On the device it takes the other's place.
    pub late_packet: Packet,
    packet_store: Store,
    pub output: Store,
    /// The bind group, and the buffers that it was made of.
    bound: Option<(wgpu::BindGroup, [wgpu::Buffer; 8])>,
}

impl Page {
    pub fn new(uploads: &mut Uploads, number: usize, bytes: u64) -> Result<Self> {
        let largest = uploads.gpu.largest_buffer();
        Ok(Self {
            number,
            avatars: 0,
            constants: Constants::new(uploads, MOST_AVATARS)?,
            state: Arena::new(uploads, "tassel state", bytes, LANES, MOST_AVATARS)?,
            skin: Arena::new(uploads, "tassel skin", bytes, words::<Affine>(1), MOST_AVATARS + 1)?,
            packet: Packet::default(),
            late_packet: Packet::default(),
            packet_store: Store::new(uploads, "tassel packet", largest)?,
            output: Store::new(uploads, "tassel output", largest)?,
            bound: None,
        })
    }

    /// Takes a range of `state_words`, and all else that an avatar needs. `None` if there is no room.
    pub fn admit(
        &mut self,
        uploads: &mut Uploads,
        limit: LoopLimit,
        avatar: &Avatar,
        state_words: usize,
    ) -> Result<Option<Resident>> {
        if self.avatars == MOST_AVATARS {
            return Ok(None);
        }
        let Some(state) = self.state.allocate(uploads, state_words)? else { return Ok(None) };
        let resident = self.allocate(uploads, limit, avatar, state, None);
        match resident {
            Ok(Some(_)) => self.avatars += 1,
            _ => self.state.free(state),
        }
        resident
    }

    /// Takes what a resident needs after a change of tuning, playback or options, beside what it holds. `None` if there
    /// is no room. The two share a range of state, so one of them must go through [`Self::release_unshared`].
    pub fn renew(
        &mut self,
        uploads: &mut Uploads,
        limit: LoopLimit,
        avatar: &Avatar,
        resident: &Resident,
    ) -> Result<Option<Resident>> {
        let kept_skin = resident.skin.filter(|skin| skin.sets == avatar.skin_sets());
        self.allocate(uploads, limit, avatar, resident.state, kept_skin)
    }

    /// Gives back what `dropped` holds and `kept` does not, where one is a renewal of the other.
    pub fn release_unshared(&mut self, dropped: Resident, kept: &Resident) {
        self.constants.release(dropped.lease);
        if let Some(skin) = dropped.skin.filter(|skin| kept.skin.is_none_or(|kept| kept.sets != skin.sets)) {
            self.skin.free(skin.block);
        }
    }

    /// Gives back all that an avatar holds.
    pub fn release(&mut self, resident: Resident) {
        self.avatars -= 1;
        self.state.free(resident.state);
        self.constants.release(resident.lease);
        if let Some(skin) = resident.skin {
            self.skin.free(skin.block);
        }
    }

    /// Takes an avatar's constants, and its matrices unless it keeps those that it has. A failure takes nothing.
    fn allocate(
        &mut self,
        uploads: &mut Uploads,
        limit: LoopLimit,
        avatar: &Avatar,
        state: Block,
        kept_skin: Option<SkinBlock>,
    ) -> Result<Option<Resident>> {
        let Some(lease) = self.constants.lease(uploads, avatar)? else { return Ok(None) };
        let sets = avatar.skin_sets();
        let skin = limit.admit(lease.loops).and_then(|()| {
            if sets == 0 || kept_skin.is_some() {
                return Ok(kept_skin);
            }
            let block = self.skin.allocate(uploads, words::<Affine>(sets * avatar.rig.program().skin.len()))?;
            Ok(block.map(|block| SkinBlock { block, sets }))
        });
        match skin {
            Ok(skin) if skin.is_some() || sets == 0 => Ok(Some(Resident::new(avatar, self.number, state, lease, skin))),
            failure => {
                self.constants.release(lease);
                failure.map(|_| None)
            }
        }
    }

    pub fn bytes(&self) -> u64 {
        let stores =
            [&self.constants.arena.store, &self.state.store, &self.skin.store, &self.packet_store, &self.output];
        stores.iter().map(|store| store.buffer.size()).sum()
    }

    /// Makes room for its packet and for what that sends back.
    pub fn reserve_frame(&mut self, uploads: &mut Uploads) -> Result<()> {
        self.packet_store.reserve(uploads, self.packet.words.len().max(self.late_packet.words.len()))?;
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

    /// `packet` is one of its two.
    pub fn upload(&self, packet: &Packet, uploads: &mut Uploads, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        uploads.write(encoder, &self.packet_store.buffer, 0, &packet.words)
    }

    /// Brings the bind group up to date, given the buffers that all pages share.
    pub fn bind(&mut self, gpu: &Gpu, [hands, report, poses]: [&wgpu::Buffer; 3]) {
        let constants = &self.constants.arena.store.buffer;
        let state = &self.state.store.buffer;
        let skin = &self.skin.store.buffer;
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
