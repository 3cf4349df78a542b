//! Taking an avatar onto the device in two moves: finding room, which can fail, and moving in, which cannot.

use bytemuck::cast_slice;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::motion::Motion;
use tassel_core::host::solver::Arrival;
use tassel_model::error::{Error, Result};
use tassel_shaders::Kernel;

use crate::GpuSolver;
use crate::image::{hands_image, state_images};
use crate::layout::quads_of_records;
use crate::page::{Page, Request};
use crate::resident::{Resident, Seat};

/// Memory that is set aside for an avatar.
pub enum Room {
    /// It shares blocks with the resident that has the avatar's index now.
    Renewed(Resident),
    New(Resident),
}

/// An avatar that needs room: its index, and whether its motion needs an annex.
pub type Applicant<'a> = (usize, &'a Avatar, bool);

impl GpuSolver {
    /// Changes nothing that a step reads.
    pub(crate) fn find_room(&mut self, (index, avatar, uses_annex): Applicant) -> Result<Room> {
        self.check()?;
        self.residents.resize_with(self.residents.len().max(index + 1), || None);
        self.seats.resize(self.residents.len(), Seat::default());
        // An avatar that is restored stays where it is, and so keeps the offset of its matrices.
        if let Some(resident) = self.residents[index].as_ref().filter(|resident| resident.lease.has_rig(avatar)) {
            let request = self.request(avatar, uses_annex, resident.page);
            if let Some(renewed) = self.pages[resident.page].renew(&mut self.uploads, request, resident)? {
                return Ok(Room::Renewed(renewed));
            }
        }
        self.admit(avatar, uses_annex).map(Room::New)
    }

    /// Finds room for all or for none. None is given up yet, so an avatar that moves briefly takes twice its memory.
    pub(crate) fn find_rooms<'a>(&mut self, avatars: impl Iterator<Item = Applicant<'a>>) -> Result<Vec<Room>> {
        self.check()?;
        let mut rooms = Vec::new();
        for applicant in avatars {
            match self.find_room(applicant) {
                Ok(room) => rooms.push((applicant.0, room)),
                Err(error) => {
                    rooms.into_iter().rev().for_each(|(index, room)| self.give_up(index, room));
                    return Err(error);
                }
            }
        }
        Ok(rooms.into_iter().map(|(_, room)| room).collect())
    }

    /// Undoes [`Self::find_room`].
    fn give_up(&mut self, index: usize, room: Room) {
        match (room, &self.residents[index]) {
            (Room::Renewed(renewed), Some(resident)) => self.pages[renewed.page].release_unshared(renewed, resident),
            (Room::Renewed(new) | Room::New(new), _) => self.pages[new.page].release(new),
        }
    }

    /// Gives an avatar the room that was found for it, and its header there. Whatever has its index gives up its share.
    pub(crate) fn take_room(&mut self, index: usize, avatar: &Avatar, room: Room) {
        let resident = match room {
            Room::Renewed(renewed) => {
                let old = self.residents[index].take();
                old.into_iter().for_each(|old| self.pages[old.page].release_unshared(old, &renewed));
                renewed
            }
            Room::New(new) => {
                self.move_out(index);
                new
            }
        };
        self.pages[resident.page].state.store.edit(resident.state.start, &resident.header(index, avatar));
        self.seats[index] = resident.seat(avatar);
        self.residents[index] = Some(resident);
        self.is_arranged = false;
        // A restored avatar may bring one.
        self.expects_warm_ups = true;

        for kernel in [Kernel::Pose, Kernel::Finish].into_iter().chain(self.seats[index].list.kernel()) {
            self.gpu().kernels().expect(kernel);
        }
    }

    /// Puts an avatar in the room that was found for it, in place of whatever had its index.
    pub(crate) fn move_in(&mut self, Arrival { index, avatar, motion }: Arrival, room: Room) {
        let (Room::Renewed(resident) | Room::New(resident)) = &room;
        let page = &mut self.pages[resident.page];
        let [block, annex] = state_images(avatar, motion, resident.lease.blocks(), resident.uses_annex);
        page.state.store.edit(resident.state.start, &block);
        resident.used_annex().into_iter().for_each(|block| page.state.store.edit(block.start, &annex));
        resident.hands.into_iter().for_each(|block| page.hands.store.edit(block.start, &hands_image(avatar, motion)));
        resident.skin.into_iter().for_each(|block| page.skin.store.edit(block.start, cast_slice(&motion.skin)));
        self.take_room(index, avatar, room);
    }

    /// Gives an avatar what its new tuning, playback or options need. Its motion stays.
    pub(crate) fn renew(&mut self, index: usize, avatar: &Avatar) -> Result<()> {
        let Some(resident) = &self.residents[index] else { return Ok(()) };
        let request = self.request(avatar, resident.uses_annex, resident.page);
        let page = &mut self.pages[resident.page];
        let Some(renewed) = page.renew(&mut self.uploads, request, resident)? else {
            return Err(Error::Gpu("the avatar's page has no room for its new settings, clips or matrices".into()));
        };
        if let Some(hands) = renewed.hands.filter(|_| renewed.hands != resident.hands) {
            page.hands.store.edit(hands.start, &hands_image(avatar, &Motion::default()));
        }
        self.take_room(index, avatar, Room::Renewed(renewed));
        Ok(())
    }

    /// Gives an annex to an avatar whose job is to fill it.
    pub(crate) fn open_annex(&mut self, index: usize) -> Result<()> {
        let resident = self.residents[index].as_mut().ok_or(Error::StaleId("avatar"))?;
        let page = &mut self.pages[resident.page];
        page.open_annex(&mut self.uploads, resident)?;
        page.state.store.edit(resident.state.start, &quads_of_records(&[resident.annex_parts()]));
        Ok(())
    }

    pub(crate) fn move_out(&mut self, index: usize) {
        if let Some(resident) = self.residents[index].take() {
            self.pages[resident.page].release(resident);
            self.is_arranged = false;
        }
    }

    fn request<'a>(&self, avatar: &'a Avatar, uses_annex: bool, page: usize) -> Request<'a> {
        let others = self.pages.iter().enumerate().filter(|&(number, _)| number != page);
        Request {
            avatar,
            uses_annex,
            limit: self.loop_limit,
            other_hands: others.map(|(_, other)| other.hands.end()).sum(),
        }
    }

    /// Puts an avatar on the first page that has room, or on a new one.
    fn admit(&mut self, avatar: &Avatar, uses_annex: bool) -> Result<Resident> {
        for number in 0..usize::from(u16::MAX) {
            if number == self.pages.len() {
                self.pages.push(Page::new(&mut self.uploads, number, self.options.page_bytes)?);
                self.is_arranged = false;
            }
            let request = self.request(avatar, uses_annex, number);
            if let Some(resident) = self.pages[number].admit(&mut self.uploads, request)? {
                return Ok(resident);
            }
            if self.pages[number].avatars == 0 {
                break;
            }
        }
        let most = self.options.page_bytes;
        Err(Error::Gpu(format!(
            "the avatar does not fit in a page of {most} bytes, with its matrices and clips, or the crowd's hands do \
             not fit in one buffer"
        )))
    }
}
