//! Avatars of any rigs that share buffers, and so each dispatch. No kernel writes a buffer that two pages share.

use tassel_core::host::avatar::Avatar;
use tassel_core::math::Affine;
use tassel_core::rig::RigExt;
use tassel_model::error::{Error, Result};

use crate::Gpu;
use crate::arena::{Arena, Block};
use crate::blocks::{HAND_BOUNDS_QUADS, PART_QUADS};
use crate::constants::Constants;
use crate::kernels::{DISPATCH_BINDING, DISPATCH_BYTES, Stage};
use crate::layout::{LINE_QUADS, quads};
use crate::loop_bounds::LoopLimit;
use crate::resident::Resident;
use crate::store::Store;
use crate::uploads::Uploads;

/// Enough to fill any device. It bounds the search for a gap between blocks.
const MOST_AVATARS: usize = 16_384;

pub struct Page {
    /// Its position among the world's pages.
    number: usize,
    pub avatars: usize,
    pub constants: Constants,
    pub state: Arena,
    /// The quads that are kept free behind the last block of the state, for the avatars that have no annex yet. So a
    /// step always finds room for one, though the buffer grows only when it does.
    promised: usize,
    pub skin: Arena,
    pub hands: Arena,
    pub packet: Store,
    pub report: Store,
    pub output: Store,
    /// How much of those the last frame has to read back.
    pub results: ResultSizes,
    /// For each stage, its bind group and the buffers that it was made of.
    bound: [Option<(wgpu::BindGroup, Vec<wgpu::Buffer>)>; Stage::ALL.len()],
}

/// In words.
#[derive(Clone, Copy, Debug, Default)]
pub struct ResultSizes {
    pub report: usize,
    pub output: usize,
    pub skin: usize,
}

/// What an avatar asks of a page, and within which bounds.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub avatar: &'a Avatar,
    pub uses_annex: bool,
    pub limit: LoopLimit,
    /// The quads that other pages' hands take in the buffer where all are gathered.
    pub other_hands: usize,
}

impl Page {
    pub fn new(uploads: &mut Uploads, number: usize, bytes: u64) -> Result<Self> {
        let largest = uploads.gpu.largest_buffer();
        Ok(Self {
            number,
            avatars: 0,
            constants: Constants::new(uploads)?,
            state: Arena::new(uploads, "tassel state", bytes, LINE_QUADS)?,
            promised: 0,
            skin: Arena::new(uploads, "tassel skin", bytes, quads::<Affine>(1))?,
            hands: Arena::new(uploads, "tassel hands", largest, 1)?,
            packet: Store::new(uploads, "tassel packet", largest)?,
            report: Store::new(uploads, "tassel report", largest)?,
            output: Store::new(uploads, "tassel output", largest)?,
            results: ResultSizes::default(),
            bound: Default::default(),
        })
    }

    /// Takes all that a new avatar needs. `None` if there is no room. A failure takes nothing.
    pub fn admit(&mut self, uploads: &mut Uploads, request: Request) -> Result<Option<Resident>> {
        if self.avatars == MOST_AVATARS {
            return Ok(None);
        }
        let Some(lease) = self.constants.lease(uploads, request.limit, request.avatar)? else { return Ok(None) };
        let blocks = *lease.blocks();
        let found = self.state.allocate(uploads, blocks.quads, self.promised + blocks.annex_quads);
        let Ok(Some(state)) = found else {
            self.constants.release(lease);
            return found.map(|_| None);
        };
        self.avatars += 1;
        self.promised += blocks.annex_quads;
        let mut resident = Resident::new(request.avatar, self.number, lease, state);
        let outcome = self.take_blocks(uploads, request, &mut resident);
        if outcome == Ok(true) {
            return Ok(Some(resident));
        }
        self.release(resident);
        outcome.map(|_| None)
    }

    /// Takes what a resident needs after a restore or a change of tuning, playback or options, beside what it holds.
    /// `None` if there is no room. The two share blocks, so one of them must go through [`Self::release_unshared`].
    pub fn renew(&mut self, uploads: &mut Uploads, request: Request, old: &Resident) -> Result<Option<Resident>> {
        let Some(lease) = self.constants.lease(uploads, request.limit, request.avatar)? else { return Ok(None) };
        let mut renewed = Resident::new(request.avatar, self.number, lease, old.state);
        let kept =
            |block: Option<Block>, quads: Option<usize>| block.filter(|block| Some(block.quads as usize) == quads);
        renewed.annex = old.annex;
        renewed.skin = kept(old.skin, skin_quads(request.avatar).map(|quads| self.skin.rounded(quads)));
        renewed.hands = kept(old.hands, hand_quads(request.avatar));
        let outcome = self.take_blocks(uploads, request, &mut renewed);
        if outcome == Ok(true) {
            return Ok(Some(renewed));
        }
        self.release_unshared(renewed, old);
        outcome.map(|_| None)
    }

    /// Adds the blocks that a resident lacks, and says whether there was room for all.
    fn take_blocks(&mut self, uploads: &mut Uploads, request: Request, resident: &mut Resident) -> Result<bool> {
        for (arena, block, quads, spare) in [
            (&mut self.skin, &mut resident.skin, skin_quads(request.avatar), 0),
            (&mut self.hands, &mut resident.hands, hand_quads(request.avatar), request.other_hands),
        ] {
            if let Some(quads) = quads.filter(|_| block.is_none()) {
                let Some(found) = arena.allocate(uploads, quads, spare)? else { return Ok(false) };
                *block = Some(found);
            }
        }
        if request.uses_annex {
            self.open_annex(uploads, resident)?;
        }
        Ok(true)
    }

    /// Only a device that is out of memory refuses this.
    pub fn open_annex(&mut self, uploads: &mut Uploads, resident: &mut Resident) -> Result<()> {
        if resident.annex.is_none() {
            let quads = resident.lease.blocks().annex_quads;
            let annex = self.state.allocate(uploads, quads, 0)?;
            resident.annex = Some(annex.ok_or_else(|| Error::Gpu("a page has not kept its room for an annex".into()))?);
            self.promised -= quads;
        }
        resident.uses_annex = true;
        Ok(())
    }

    /// Gives back what `dropped` holds and `kept` does not, where one is a renewal of the other.
    pub fn release_unshared(&mut self, dropped: Resident, kept: &Resident) {
        let unshared = |block: Option<Block>, kept: Option<Block>| block.filter(|_| block != kept);
        let annex = unshared(dropped.annex, kept.annex);
        let skin = unshared(dropped.skin, kept.skin);
        let hands = unshared(dropped.hands, kept.hands);
        self.release_all_but_state(Resident { annex, skin, hands, ..dropped });
    }

    /// Gives back all that an avatar holds.
    pub fn release(&mut self, resident: Resident) {
        let annex_quads = resident.lease.blocks().annex_quads;
        self.avatars -= 1;
        self.state.free(resident.state);
        self.release_all_but_state(resident);
        self.promised -= annex_quads;
    }

    fn release_all_but_state(&mut self, Resident { lease, annex, skin, hands, .. }: Resident) {
        self.constants.release(lease);
        if let Some(annex) = annex {
            self.state.free(annex);
            self.promised += annex.quads as usize;
        }
        skin.into_iter().for_each(|block| self.skin.free(block));
        hands.into_iter().for_each(|block| self.hands.free(block));
    }

    pub fn bytes(&self) -> u64 {
        let arenas = [&self.constants.arena, &self.state, &self.skin, &self.hands].map(|arena| &arena.store);
        arenas.iter().chain(&[&self.packet, &self.report, &self.output]).map(|store| store.buffer.size()).sum()
    }

    /// Records what has changed outside steps.
    pub fn flush(&mut self, uploads: &mut Uploads, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let arenas = [&mut self.constants.arena, &mut self.state, &mut self.skin, &mut self.hands];
        let stores = arenas.into_iter().map(|arena| &mut arena.store);
        stores
            .chain([&mut self.packet, &mut self.report, &mut self.output])
            .try_for_each(|store| store.flush(uploads, encoder))
    }

    /// Brings the bind groups up to date, given the two buffers that all pages read. `all_hands` is `None` if this
    /// page's are all.
    pub fn bind(&mut self, gpu: &Gpu, all_hands: Option<&wgpu::Buffer>, poses: &wgpu::Buffer) {
        let packet = &self.packet.buffer;
        let common =
            [&self.constants.arena.store.buffer, packet, &self.state.store.buffer, packet, &self.report.buffer];
        let hands = &self.hands.store.buffer;
        let own: [&[&wgpu::Buffer]; 3] =
            [&[hands, poses], &[all_hands.unwrap_or(hands)], &[&self.skin.store.buffer, &self.output.buffer]];
        for ((stage, bound), own) in Stage::ALL.into_iter().zip(&mut self.bound).zip(own) {
            let buffers = || common.iter().chain(own).copied();
            if bound.as_ref().is_none_or(|(_, bound)| !bound.iter().eq(buffers())) {
                let buffers: Vec<_> = buffers().cloned().collect();
                *bound = Some((bind_group(gpu, stage, &buffers), buffers));
            }
        }
    }

    /// `None` until it has been bound.
    pub fn bind_group(&self, stage: Stage) -> Option<&wgpu::BindGroup> {
        self.bound[stage as usize].as_ref().map(|(group, _)| group)
    }
}

fn skin_quads(avatar: &Avatar) -> Option<usize> {
    (avatar.skin_sets() > 0).then(|| quads::<Affine>(avatar.skin_sets() * avatar.rig.program().skin.len()))
}

fn hand_quads(avatar: &Avatar) -> Option<usize> {
    let parts = avatar.tuning.hands.parts.len();
    (parts > 0).then_some(HAND_BOUNDS_QUADS + PART_QUADS * parts)
}

fn bind_group(gpu: &Gpu, stage: Stage, buffers: &[wgpu::Buffer]) -> wgpu::BindGroup {
    let entries = buffers.iter().enumerate().map(|(binding, buffer)| {
        let size = DISPATCH_BYTES.filter(|_| binding == DISPATCH_BINDING);
        let resource = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size });
        wgpu::BindGroupEntry { binding: binding as u32, resource }
    });
    let entries: Vec<_> = entries.collect();
    let layout = gpu.kernels().bindings(stage);
    gpu.device().create_bind_group(&wgpu::BindGroupDescriptor { label: Some(stage.label()), layout, entries: &entries })
}
