//! A checkpoint's share of the device. State goes from buffer to buffer there, so neither way waits for it.

use tassel_core::host::avatar::Avatar;
use tassel_model::error::Result;

use crate::GpuSolver;
use crate::pieces::{PIECES, Packing, Piece};

#[derive(Default)]
pub struct SavedCrowd {
    buffers: Vec<wgpu::Buffer>,
    /// In the order of the avatars.
    avatars: Vec<SavedAvatar>,
}

struct SavedAvatar {
    /// For each of its pieces, a buffer's number and a byte in that.
    places: [(usize, u64); PIECES],
    uses_annex: bool,
}

fn present(avatars: &[Option<Avatar>]) -> impl Iterator<Item = (usize, &Avatar)> {
    avatars.iter().enumerate().filter_map(|(index, avatar)| Some((index, avatar.as_ref()?)))
}

impl GpuSolver {
    pub(crate) fn save_crowd(&mut self, avatars: &[Option<Avatar>], saved: &mut SavedCrowd) -> Result<()> {
        let largest = self.gpu().largest_buffer();
        let mut packing = Packing::default();
        saved.avatars.clear();
        for (index, avatar) in present(avatars) {
            let places = self.pieces(index, avatar)?.map(|piece| packing.place(&piece, largest));
            saved.avatars.push(SavedAvatar { places, uses_annex: self.resident(index)?.uses_annex });
        }
        saved.buffers.truncate(packing.sizes.len());
        for (number, bytes) in packing.sizes.into_iter().enumerate() {
            if saved.buffers.get(number).is_none_or(|buffer| buffer.size() < bytes) {
                saved.buffers.truncate(number);
                let size = (bytes + bytes / 4).next_multiple_of(4).min(largest);
                let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
                saved.buffers.push(self.uploads.create_buffer("tassel checkpoint", size, usage)?);
            }
        }
        self.copy_pieces(avatars, saved, |encoder, piece, buffer, start| {
            encoder.copy_buffer_to_buffer(&piece.buffer, piece.start, buffer, start, piece.bytes);
        })
    }

    /// If there is no room for the `avatars`, nothing changes.
    pub(crate) fn restore_crowd(&mut self, avatars: &[Option<Avatar>], saved: &SavedCrowd) -> Result<()> {
        let applicants = present(avatars).zip(&saved.avatars);
        let rooms = self.find_rooms(applicants.map(|((index, avatar), kept)| (index, avatar, kept.uses_annex)))?;
        for index in 0..self.residents.len() {
            if avatars.get(index).is_none_or(Option::is_none) {
                self.move_out(index);
            }
        }
        present(avatars).zip(rooms).for_each(|((index, avatar), room)| self.take_room(index, avatar, room));
        self.copy_pieces(avatars, saved, |encoder, piece, buffer, start| {
            encoder.copy_buffer_to_buffer(buffer, start, &piece.buffer, piece.start, piece.bytes);
        })
    }

    /// Submits what has changed outside steps, and then a `copy` for each piece, given its buffer and byte in `saved`.
    fn copy_pieces(
        &mut self,
        avatars: &[Option<Avatar>],
        saved: &SavedCrowd,
        copy: impl Fn(&mut wgpu::CommandEncoder, &Piece, &wgpu::Buffer, u64),
    ) -> Result<()> {
        self.submit(|solver, encoder| {
            solver.upload_edits(encoder)?;
            for ((index, avatar), kept) in present(avatars).zip(&saved.avatars) {
                let pieces = solver.pieces(index, avatar)?;
                for (piece, (number, start)) in pieces.iter().zip(kept.places).filter(|pair| pair.0.bytes > 0) {
                    copy(encoder, piece, &saved.buffers[number], start);
                }
            }
            Ok(())
        })
    }
}
