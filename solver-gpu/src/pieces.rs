//! The runs of quads that an avatar keeps from frame to frame, which snapshots and checkpoints copy.

use tassel_core::host::avatar::Avatar;
use tassel_core::math::Affine;
use tassel_core::rig::RigExt;
use tassel_model::error::Result;

use crate::GpuSolver;
use crate::arena::{Arena, Block};
use crate::layout::{AvatarHeader, Quad, quads};

/// Its block without its header, its annex, its hands, and the matrices that will be the previous ones.
/// Any may be empty.
pub const PIECES: usize = 4;

#[derive(Clone)]
pub struct Piece {
    pub buffer: wgpu::Buffer,
    /// In bytes.
    pub start: u64,
    pub bytes: u64,
}

impl Piece {
    /// So many quads of a block, if there is one, from its quad `first` on.
    pub fn of(arena: &Arena, block: Option<Block>, first: usize, quads: usize) -> Self {
        let bytes = |quads: usize| (size_of::<Quad>() * quads) as u64;
        let (start, quads) = block.map_or((0, 0), |block| (block.start as usize + first, quads));
        Self { buffer: arena.store.buffer.clone(), start: bytes(start), bytes: bytes(quads) }
    }
}

/// Pieces being laid one after another into buffers.
#[derive(Default)]
pub struct Packing {
    /// The bytes that each buffer needs.
    pub sizes: Vec<u64>,
}

impl Packing {
    /// Returns the number of the piece's buffer, and its first byte there.
    pub fn place(&mut self, piece: &Piece, largest_buffer: u64) -> (usize, u64) {
        if self.sizes.last().is_none_or(|used| used + piece.bytes > largest_buffer) {
            self.sizes.push(0);
        }
        let number = self.sizes.len() - 1;
        self.sizes[number] += piece.bytes;
        (number, self.sizes[number] - piece.bytes)
    }
}

impl GpuSolver {
    pub(crate) fn pieces(&self, index: usize, avatar: &Avatar) -> Result<[Piece; PIECES]> {
        let resident = self.resident(index)?;
        let page = &self.pages[resident.page];
        let blocks = resident.lease.blocks();
        let header = quads::<AvatarHeader>(1);
        let matrices = if avatar.keeps_skin() { avatar.rig.program().skin.len() } else { 0 };
        Ok([
            Piece::of(&page.state, Some(resident.state), header, blocks.lasting() - header),
            Piece::of(&page.state, resident.used_annex(), 0, blocks.annex_lasting()),
            Piece::of(&page.hands, resident.hands, 0, resident.hands.map_or(0, |hands| hands.quads as usize)),
            Piece::of(&page.skin, resident.skin, 0, quads::<Affine>(matrices)),
        ])
    }
}
