//! The rigs, tunings and animations on a page. Each is there once, and goes with its last avatar.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use tassel_core::host::avatar::Avatar;
use tassel_core::rig::{AnimationExt, Patch, RigExt};
use tassel_model::error::Result;

use crate::arena::{Arena, Block};
use crate::blocks::BlockLayout;
use crate::layout::{LINE_QUADS, Quad};
use crate::loop_bounds::{LoopBounds, LoopLimit};
use crate::patch::PatchUpload;
use crate::tables::{CompiledRig, CompiledTuning, compile_rig, compile_tuning, layer_quads};
use crate::uploads::Uploads;

/// Tables on the device, and what the host keeps of them.
pub struct Tables<T> {
    /// The address of what they were made from.
    identity: usize,
    pub block: Block,
    pub loops: LoopBounds,
    pub kept: T,
    /// Keeps that address from being reused.
    _source: Box<dyn Any + Send + Sync>,
}

/// An avatar's hold on its rig, its tuning, and its layers if it has any. It must be given back.
pub struct Lease {
    pub rig: Arc<Tables<(CompiledRig, BlockLayout)>>,
    pub tuning: Arc<Tables<CompiledTuning>>,
    pub layers: Option<Arc<Tables<()>>>,
}

impl Lease {
    pub fn has_rig(&self, avatar: &Avatar) -> bool {
        self.rig.identity == avatar.rig.identity()
    }

    pub fn blocks(&self) -> &BlockLayout {
        &self.rig.kept.1
    }

    pub fn loops(&self) -> LoopBounds {
        self.layers.iter().fold(self.rig.loops.and(self.tuning.loops), |loops, layers| loops.and(layers.loops))
    }
}

/// Tables of one kind, by identity.
struct Cache<T>(HashMap<usize, Arc<Tables<T>>>);

impl<T> Cache<T> {
    /// `None` if there is no room.
    fn share(
        &mut self,
        (arena, uploads): (&mut Arena, &mut Uploads),
        identity: usize,
        source: &(impl Any + Clone + Send + Sync),
        compile: impl FnOnce() -> Result<(Vec<Quad>, LoopBounds, T)>,
    ) -> Result<Option<Arc<Tables<T>>>> {
        if let Some(tables) = self.0.get(&identity) {
            return Ok(Some(tables.clone()));
        }
        let (quads, loops, kept) = compile()?;
        let Some(block) = arena.allocate(uploads, quads.len(), 0)? else { return Ok(None) };
        arena.store.edit(block.start, &quads);
        let tables = Arc::new(Tables { identity, block, loops, kept, _source: Box::new(source.clone()) });
        self.0.insert(identity, tables.clone());
        Ok(Some(tables))
    }

    fn release(&mut self, arena: &mut Arena, tables: Arc<Tables<T>>) {
        // The other is the cache's own.
        if Arc::strong_count(&tables) == 2 {
            self.0.remove(&tables.identity);
            arena.free(tables.block);
        }
    }
}

pub struct Constants {
    pub arena: Arena,
    rigs: Cache<(CompiledRig, BlockLayout)>,
    tunings: Cache<CompiledTuning>,
    layers: Cache<()>,
}

impl Constants {
    pub fn new(uploads: &mut Uploads) -> Result<Self> {
        let arena = Arena::new(uploads, "tassel constants", uploads.gpu.largest_buffer(), LINE_QUADS)?;
        Ok(Self { arena, rigs: Cache(HashMap::new()), tunings: Cache(HashMap::new()), layers: Cache(HashMap::new()) })
    }

    /// `None` if there is no room. A failure takes nothing.
    pub fn lease(&mut self, uploads: &mut Uploads, limit: LoopLimit, avatar: &Avatar) -> Result<Option<Lease>> {
        let Avatar { rig, tuning, playback, .. } = avatar;
        let shared = self.rigs.share((&mut self.arena, uploads), rig.identity(), rig, || {
            // The tables of a rig with too many tests could take far more memory than the rig itself.
            limit.admit(LoopBounds::of_tests(rig.program()))?;
            let (quads, compiled) = compile_rig(rig);
            let loops = LoopBounds::of_rig(rig.program(), &compiled.counts);
            Ok((quads, loops, (compiled, BlockLayout::new(rig, &compiled.counts))))
        });
        let Some(rig_tables) = shared? else { return Ok(None) };

        let shared =
            self.tunings.share((&mut self.arena, uploads), identity_of_tuning(avatar), &tuning.identity, || {
                let (quads, compiled) = compile_tuning(rig, tuning);
                Ok((quads, LoopBounds::of_tuning(tuning, &compiled.counts), compiled))
            });
        let Ok(Some(tuning)) = shared else {
            self.rigs.release(&mut self.arena, rig_tables);
            return shared.map(|_| None);
        };

        let mut lease = Lease { rig: rig_tables, tuning, layers: None };
        let mut outcome = Ok(true);
        if let Some(animation) = playback.as_ref().map(|playback| &playback.animation) {
            let program = &animation.compiled().program;
            let compile = || Ok((layer_quads(program), LoopBounds::of_layers(program.words()), ()));
            let shared = self.layers.share((&mut self.arena, uploads), animation.identity(), animation, compile);
            outcome = shared.map(|layers| {
                lease.layers = layers;
                lease.layers.is_some()
            });
        }
        let outcome = outcome.and_then(|has_room| limit.admit(lease.loops()).map(|()| has_room));
        if outcome == Ok(true) {
            return Ok(Some(lease));
        }
        self.release(lease);
        outcome.map(|_| None)
    }

    /// Uploads the part of an avatar's tuning that has been rewritten.
    pub fn patch(&mut self, avatar: &Avatar, patch: Patch) {
        let Some(tables) = self.tunings.0.get(&identity_of_tuning(avatar)) else { return };
        let addresses = crate::tables::moved_to(tables.kept.tables, tables.block.start);
        PatchUpload { store: &mut self.arena.store, tables: addresses }.upload(avatar, patch);
    }

    pub fn release(&mut self, Lease { rig, tuning, layers }: Lease) {
        self.rigs.release(&mut self.arena, rig);
        self.tunings.release(&mut self.arena, tuning);
        layers.into_iter().for_each(|layers| self.layers.release(&mut self.arena, layers));
    }
}

fn identity_of_tuning(avatar: &Avatar) -> usize {
    Arc::as_ptr(&avatar.tuning.identity) as usize
}
