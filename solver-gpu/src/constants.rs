//! The rigs, tunings and animations on a page. Each is there once, and goes with its last avatar.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use tassel_animation::program::header;
use tassel_core::host::avatar::Avatar;
use tassel_core::layout::{LANES, NONE};
use tassel_core::rig::{Animation, AnimationExt, Patch, Rig, RigExt, Tuning};
use tassel_model::error::Result;

use crate::arena::{Arena, Block};
use crate::layout::TuningTables;
use crate::loop_bounds::LoopBounds;
use crate::patch::PatchUpload;
use crate::tables::{rig_words, tuning_words};
use crate::uploads::Uploads;

pub struct Constants {
    pub arena: Arena,
    /// By the address of what each was made from.
    shared: HashMap<usize, Shared>,
}

struct Shared {
    block: Block,
    users: usize,
    loops: LoopBounds,
    /// For a tuning, where its tables are.
    header: Option<TuningTables>,
    /// Keeps that address from being reused.
    _source: Box<dyn Any + Send + Sync>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Rig(&'a Rig),
    Tuning(&'a Rig, &'a Arc<Tuning>),
    Layers(&'a Animation),
}

/// An avatar's hold on its rig, its tuning, and its layers if it has any.
#[derive(Clone, Copy, Debug)]
pub struct Lease {
    identities: [Option<usize>; 3],
    /// Where each starts, or `NONE`.
    pub starts: [u32; 3],
    pub loops: LoopBounds,
}

impl Lease {
    pub fn has_rig(&self, rig: &Rig) -> bool {
        self.identities[0] == Some(rig.identity())
    }
}

impl Source<'_> {
    fn identity(self) -> usize {
        match self {
            Self::Rig(rig) => rig.identity(),
            Self::Tuning(_, tuning) => Arc::as_ptr(&tuning.identity) as usize,
            Self::Layers(animation) => animation.identity(),
        }
    }

    fn compile(self) -> (Vec<u32>, LoopBounds, Box<dyn Any + Send + Sync>) {
        match self {
            Self::Rig(rig) => (rig_words(rig), LoopBounds::of_rig(rig.program()), Box::new(rig.clone())),
            Self::Tuning(rig, tuning) => {
                (tuning_words(rig, tuning), LoopBounds::of_tuning(tuning), Box::new(tuning.identity.clone()))
            }
            Self::Layers(animation) => {
                let words = animation.compiled().program.words();
                (words.to_vec(), LoopBounds::of_layers(words), Box::new(animation.clone()))
            }
        }
    }
}

impl Constants {
    pub fn new(uploads: &mut Uploads, most_avatars: usize) -> Result<Self> {
        let bytes = uploads.gpu.largest_buffer();
        let arena = Arena::new(uploads, "tassel constants", bytes, LANES, 3 * (most_avatars + 1))?;
        Ok(Self { arena, shared: HashMap::new() })
    }

    /// `None` if there is no room.
    pub fn lease(&mut self, uploads: &mut Uploads, avatar: &Avatar) -> Result<Option<Lease>> {
        let layers = avatar.playback.as_ref().map(|playback| Source::Layers(&playback.animation));
        let sources = [Source::Rig(&avatar.rig), Source::Tuning(&avatar.rig, &avatar.tuning)].into_iter().chain(layers);
        let mut lease = Lease { identities: [None; 3], starts: [NONE; 3], loops: LoopBounds::default() };
        for (index, source) in sources.enumerate() {
            match self.share(uploads, source) {
                Ok(Some((start, loops))) => {
                    lease.identities[index] = Some(source.identity());
                    lease.starts[index] = start;
                    lease.loops = lease.loops.and(loops);
                }
                failure => {
                    self.release(lease);
                    return failure.map(|_| None);
                }
            }
        }
        Ok(Some(lease))
    }

    fn share(&mut self, uploads: &mut Uploads, source: Source) -> Result<Option<(u32, LoopBounds)>> {
        if let Some(shared) = self.shared.get_mut(&source.identity()) {
            shared.users += 1;
            return Ok(Some((shared.block.start, shared.loops)));
        }
        let (words, loops, _source) = source.compile();
        let Some(block) = self.arena.allocate(uploads, words.len())? else { return Ok(None) };
        self.arena.store.edit(block.start, &words);
        let header = matches!(source, Source::Tuning(..)).then(|| *header::<TuningTables>(&words));
        self.shared.insert(source.identity(), Shared { block, users: 1, loops, header, _source });
        Ok(Some((block.start, loops)))
    }

    /// Uploads the part of an avatar's tuning that has been rewritten.
    pub fn patch(&mut self, avatar: &Avatar, patch: Patch) {
        let identity = Source::Tuning(&avatar.rig, &avatar.tuning).identity();
        let Some(Shared { block, header: Some(tables), .. }) = self.shared.get(&identity) else { return };
        PatchUpload { store: &mut self.arena.store, start: block.start, tables }.upload(avatar, patch);
    }

    pub fn release(&mut self, lease: Lease) {
        for identity in lease.identities.into_iter().flatten() {
            let Some(shared) = self.shared.get_mut(&identity) else { continue };
            shared.users -= 1;
            if shared.users == 0 {
                self.arena.free(shared.block);
                self.shared.remove(&identity);
            }
        }
    }
}
