//! Reading avatars' memory back at once, with one wait for however many.

use bytemuck::cast_slice;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::motion::Motion;
use tassel_model::error::Result;

use crate::GpuSolver;
use crate::image::motion_of;
use crate::layout::Quad;
use crate::mapping::Mappable;
use crate::pieces::{PIECES, Packing, Piece};

/// Pieces that have arrived.
pub struct Fetched {
    buffers: Vec<Mappable>,
    /// For each piece, its buffer's number and its bytes there.
    places: Vec<(usize, std::ops::Range<u64>)>,
}

impl Fetched {
    /// A copy, as destroying a device panics while a view of it is held.
    pub fn read(&self, piece: usize) -> Result<Vec<Quad>> {
        let (buffer, bytes) = &self.places[piece];
        Ok(cast_slice(&self.buffers[*buffer].view()?[bytes.start as usize..bytes.end as usize]).to_vec())
    }
}

impl GpuSolver {
    pub(crate) fn fetch(&mut self, pieces: &[Piece]) -> Result<Fetched> {
        self.check()?;
        // The copies must not overtake a step that the caller has yet to submit.
        if self.has_lent_steps {
            self.uploads.wait()?;
            self.has_lent_steps = false;
        }
        let largest = self.gpu().largest_buffer();
        let mut packing = Packing::default();
        let place = |piece: &Piece| {
            let (buffer, start) = packing.place(piece, largest);
            (buffer, start..start + piece.bytes)
        };
        let places: Vec<_> = pieces.iter().map(place).collect();
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let create = |&bytes: &u64| self.uploads.create_buffer("tassel fetch", bytes.max(16), usage).map(Mappable::new);
        let buffers: Vec<_> = packing.sizes.iter().map(create).collect::<Result<_>>()?;
        self.submit(|solver, encoder| {
            solver.upload_edits(encoder)?;
            for (piece, (number, bytes)) in pieces.iter().zip(&places).filter(|pair| pair.0.bytes > 0) {
                encoder.copy_buffer_to_buffer(
                    &piece.buffer,
                    piece.start,
                    &buffers[*number].buffer,
                    bytes.start,
                    piece.bytes,
                );
            }
            buffers.iter().for_each(|memory| memory.map_after(encoder, wgpu::MapMode::Read));
            Ok(())
        })?;
        self.gpu().wait_until(|| buffers.iter().try_fold(true, |all, memory| Ok(all && memory.is_mapped()?)))?;
        Ok(Fetched { buffers, places })
    }

    pub(crate) fn fetch_motions(
        &mut self,
        avatars: &[(usize, &Avatar)],
        take: &mut dyn FnMut(usize, Motion),
    ) -> Result<()> {
        if avatars.is_empty() {
            return Ok(());
        }
        let pieces: Vec<_> =
            avatars.iter().map(|&(index, avatar)| self.pieces(index, avatar)).collect::<Result<_>>()?;
        let fetched = self.fetch(pieces.as_flattened())?;
        for (position, &(index, avatar)) in avatars.iter().enumerate() {
            let images: Vec<_> =
                (0..PIECES).map(|piece| fetched.read(PIECES * position + piece)).collect::<Result<_>>()?;
            let images = std::array::from_fn(|piece| &images[piece][..]);
            take(position, motion_of(avatar, self.resident(index)?.lease.blocks(), images));
        }
        Ok(())
    }
}
