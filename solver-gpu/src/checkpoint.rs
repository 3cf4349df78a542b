//! A checkpoint's share of the device. State goes from buffer to buffer there, so neither way waits for it.

use bytemuck::cast_slice;
use tassel_core::host::avatar::Avatar;
use tassel_core::layout::words;
use tassel_core::math::Affine;
use tassel_core::rig::RigExt;
use tassel_model::error::Result;

use crate::GpuSolver;
use crate::layout::AvatarHeader;
use crate::resident::Resident;
use crate::tables::parts;

#[derive(Default)]
pub struct SavedCrowd {
    buffers: Vec<wgpu::Buffer>,
    /// In the order of the avatars.
    avatars: Vec<SavedAvatar>,
}

struct SavedAvatar {
    /// For each of its [pieces](GpuSolver::pieces), a buffer's number and a byte in that.
    places: [(usize, u64); 3],
    needs_pose: bool,
}

/// A run of bytes that an avatar keeps from frame to frame.
struct Piece<'a> {
    buffer: &'a wgpu::Buffer,
    start: u64,
    bytes: u64,
}

impl<'a> Piece<'a> {
    fn of_words(buffer: &'a wgpu::Buffer, start: usize, count: usize) -> Self {
        Self { buffer, start: 4 * start as u64, bytes: 4 * count as u64 }
    }
}

fn present(avatars: &[Option<Avatar>]) -> impl Iterator<Item = (usize, &Avatar)> + Clone {
    avatars.iter().enumerate().filter_map(|(index, avatar)| Some((index, avatar.as_ref()?)))
}

impl GpuSolver {
    pub(crate) fn save_crowd(&mut self, avatars: &[Option<Avatar>], saved: &mut SavedCrowd) -> Result<()> {
        let sizes = self.lay_out(avatars, saved)?;
        saved.buffers.truncate(sizes.len());
        for (number, bytes) in sizes.into_iter().enumerate() {
            if saved.buffers.get(number).is_none_or(|buffer| buffer.size() < bytes) {
                saved.buffers.truncate(number);
                let size = (bytes + bytes / 4).next_multiple_of(4).min(self.gpu().largest_buffer());
                let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
                saved.buffers.push(self.uploads.create_buffer("tassel checkpoint", size, usage)?);
            }
        }
        self.copy_pieces(avatars, saved, |encoder, piece, buffer, start| {
            encoder.copy_buffer_to_buffer(piece.buffer, piece.start, buffer, start, piece.bytes);
        })
    }

    /// If there is no room for the `avatars`, nothing changes.
    pub(crate) fn restore_crowd(&mut self, avatars: &[Option<Avatar>], saved: &SavedCrowd) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let rooms = self.find_rooms(present(avatars))?;
        for index in 0..self.residents.len() {
            if avatars.get(index).is_none_or(Option::is_none) {
                self.move_out(index);
            }
        }
        for (((index, avatar), room), kept) in present(avatars).zip(rooms).zip(&saved.avatars) {
            let (resident, hands) = self.take_room(index, room);
            let header = resident.header(index, avatar, hands);
            self.pages[resident.page].state.store.edit(resident.state.start, cast_slice(&[header]));
            self.hands.adopt(index, hands);
            self.residents[index] = Some(Resident { needs_pose: kept.needs_pose, ..resident });
        }
        self.copy_pieces(avatars, saved, |encoder, piece, buffer, start| {
            encoder.copy_buffer_to_buffer(buffer, start, piece.buffer, piece.start, piece.bytes);
        })
    }

    /// Gives each piece a place, and returns the bytes that each buffer needs.
    fn lay_out(&self, avatars: &[Option<Avatar>], saved: &mut SavedCrowd) -> Result<Vec<u64>> {
        let largest = self.gpu().largest_buffer();
        let mut sizes = Vec::new();
        saved.avatars.clear();
        for (index, avatar) in present(avatars) {
            let places = self.pieces(index, avatar)?.map(|piece| {
                if sizes.last().is_none_or(|used| used + piece.bytes > largest) {
                    sizes.push(0);
                }
                let number = sizes.len() - 1;
                sizes[number] += piece.bytes;
                (number, sizes[number] - piece.bytes)
            });
            saved.avatars.push(SavedAvatar { places, needs_pose: self.resident(index)?.needs_pose });
        }
        Ok(sizes)
    }

    /// Submits what has changed outside steps, and then a `copy` for each piece, given its buffer and byte in `saved`.
    fn copy_pieces(
        &mut self,
        avatars: &[Option<Avatar>],
        saved: &SavedCrowd,
        copy: impl Fn(&mut wgpu::CommandEncoder, &Piece, &wgpu::Buffer, u64),
    ) -> Result<()> {
        self.submit(|solver, encoder| {
            solver.uploads.reclaim()?;
            solver.flush(encoder)?;
            solver.uploads.close(encoder);
            for ((index, avatar), kept) in present(avatars).zip(&saved.avatars) {
                let pieces = solver.pieces(index, avatar)?;
                for (piece, (number, start)) in pieces.iter().zip(kept.places).filter(|pair| pair.0.bytes > 0) {
                    copy(encoder, piece, &saved.buffers[number], start);
                }
            }
            Ok(())
        })
    }

    /// Its state without its header and scratch memory, its hands, and the matrices that will be the previous ones.
    fn pieces(&self, index: usize, avatar: &Avatar) -> Result<[Piece<'_>; 3]> {
        let resident = self.resident(index)?;
        let page = &self.pages[resident.page];
        let header = words::<AvatarHeader>(1);
        let state = parts(&avatar.rig).transforms as usize - header;
        let hands = self.hands.range(index);
        let matrices = if avatar.keeps_skin() { avatar.rig.program().skin.len() } else { 0 };
        let first_matrix = resident.first_matrix() as usize;
        Ok([
            Piece::of_words(&page.state.store.buffer, resident.state.start as usize + header, state),
            Piece::of_words(&self.hands.store.buffer, hands.start as usize, hands.words()),
            Piece::of_words(&page.skin.store.buffer, words::<Affine>(first_matrix), words::<Affine>(matrices)),
        ])
    }
}
