//! Taking an avatar onto the device in two moves: finding room, which can fail, and moving in, which cannot.

use bytemuck::{cast_slice, cast_slice_mut};
use tassel_core::host::avatar::Avatar;
use tassel_core::host::solver::Arrival;
use tassel_model::error::{Error, Result};

use crate::GpuSolver;
use crate::hands::HandRange;
use crate::image::image_of;
use crate::page::Page;
use crate::resident::Resident;
use crate::tables::parts;

/// Memory that is set aside for an avatar.
pub struct Room {
    page: PageRoom,
    hands: HandRange,
}

enum PageRoom {
    /// It shares a range of state with the resident that has the avatar's index now.
    Renewed(Resident),
    New(Resident),
}

impl GpuSolver {
    /// Changes nothing that a step reads.
    pub(crate) fn find_room(&mut self, index: usize, avatar: &Avatar) -> Result<Room> {
        self.gpu().check()?;
        let hands = self.hands.allocate(&mut self.uploads, avatar)?;
        let page = self.find_page_room(index, avatar).inspect_err(|_| self.hands.give_back(hands))?;
        Ok(Room { page, hands })
    }

    /// Finds room for all or for none. None is given up yet, so for a moment an avatar that moves takes twice its memory.
    pub(crate) fn find_rooms<'a>(
        &mut self,
        avatars: impl Iterator<Item = (usize, &'a Avatar)> + Clone,
    ) -> Result<Vec<Room>> {
        self.gpu().check()?;
        let mut rooms = Vec::new();
        for (index, avatar) in avatars.clone() {
            match self.find_room(index, avatar) {
                Ok(room) => rooms.push(room),
                Err(error) => {
                    avatars.zip(rooms).for_each(|((index, _), room)| self.give_up(index, room));
                    return Err(error);
                }
            }
        }
        Ok(rooms)
    }

    fn find_page_room(&mut self, index: usize, avatar: &Avatar) -> Result<PageRoom> {
        self.residents.resize_with(self.residents.len().max(index + 1), || None);
        // An avatar that is restored stays where it is, and so keeps the offset of its matrices.
        if let Some(resident) = self.residents[index].as_ref().filter(|resident| resident.lease.has_rig(&avatar.rig))
            && let Some(renewed) =
                self.pages[resident.page].renew(&mut self.uploads, self.loop_limit, avatar, resident)?
        {
            return Ok(PageRoom::Renewed(renewed));
        }
        self.admit(avatar).map(PageRoom::New)
    }

    /// Undoes [`Self::find_room`].
    fn give_up(&mut self, index: usize, room: Room) {
        self.hands.give_back(room.hands);
        match (room.page, &self.residents[index]) {
            (PageRoom::Renewed(renewed), Some(resident)) => {
                self.pages[renewed.page].release_unshared(renewed, resident)
            }
            (PageRoom::Renewed(new) | PageRoom::New(new), _) => self.pages[new.page].release(new),
        }
    }

    /// Clears the way for the avatar that `room` was found for: whatever has its index gives up its share of the page.
    pub(crate) fn take_room(&mut self, index: usize, room: Room) -> (Resident, HandRange) {
        let resident = match room.page {
            PageRoom::Renewed(renewed) => {
                let old = self.residents[index].take();
                old.into_iter().for_each(|old| self.pages[old.page].release_unshared(old, &renewed));
                renewed
            }
            PageRoom::New(new) => {
                self.move_out(index);
                new
            }
        };
        (resident, room.hands)
    }

    /// Puts an avatar in the room that was found for it, in place of whatever had its index.
    pub(crate) fn move_in(&mut self, Arrival { index, avatar, motion }: Arrival, room: Room) {
        let (resident, hands) = self.take_room(index, room);
        let mut image = image_of(avatar, motion, &parts(&avatar.rig));
        let image = cast_slice_mut::<_, u32>(&mut image);
        let header = [resident.header(index, avatar, hands)];
        image[..size_of_val(&header) / 4].copy_from_slice(cast_slice(&header));
        let page = &mut self.pages[resident.page];
        page.state.store.edit(resident.state.start, image);
        if let Some(skin) = resident.skin.filter(|_| !motion.skin.is_empty()) {
            page.skin.store.edit(skin.block.start, cast_slice(&motion.skin));
        }
        self.hands.assign(index, hands, motion);
        self.residents[index] = Some(resident);
    }

    pub(crate) fn move_out(&mut self, index: usize) {
        self.hands.remove(index);
        if let Some(resident) = self.residents[index].take() {
            self.pages[resident.page].release(resident);
        }
    }

    /// Puts an avatar on the first page that has room, or on a new one.
    fn admit(&mut self, avatar: &Avatar) -> Result<Resident> {
        let state_words = parts(&avatar.rig).end as usize;
        for number in 0..usize::from(u16::MAX) {
            if number == self.pages.len() {
                self.pages.push(Page::new(&mut self.uploads, number, self.options.page_bytes)?);
            }
            if let Some(resident) = self.pages[number].admit(&mut self.uploads, self.loop_limit, avatar, state_words)? {
                return Ok(resident);
            }
            if self.pages[number].avatars == 0 {
                break;
            }
        }
        let needed = 4 * state_words;
        let most = self.options.page_bytes;
        Err(Error::Gpu(format!(
            "the avatar does not fit in a page of {most} bytes: its state needs {needed}, beside its matrices and clips"
        )))
    }
}
