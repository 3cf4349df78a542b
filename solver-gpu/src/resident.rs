//! What an avatar holds on its page.

use tassel_core::host::avatar::Avatar;
use tassel_core::layout::{NONE, words};
use tassel_core::math::Affine;
use tassel_core::rig::RigExt;
use tassel_model::error::Result;
use tassel_model::transform::Transform;

use crate::arena::Block;
use crate::constants::Lease;
use crate::effort::Allowance;
use crate::layout::{AvatarHeader, Status};
use crate::page::Page;
use crate::uploads::Uploads;

pub struct Resident {
    pub page: usize,
    pub state: Block,
    pub lease: Lease,
    /// Its skinning matrices, and how many sets of them there are.
    pub skin: Option<(Block, usize)>,
    pub computes_pose: bool,
    /// It has become staged since the last step, so its staged pose is still to be made.
    pub needs_pose: bool,
    /// Whether it always needs the kernel with extras.
    pub extras: bool,
    /// The words of its output, without and with its bones.
    pub output_words: [usize; 2],
}

/// Where an avatar is being put.
pub struct Site<'a> {
    pub page: &'a mut Page,
    pub number: usize,
    pub uploads: &'a mut Uploads,
    pub allowance: Allowance,
}

impl Site<'_> {
    /// Takes a range of `state_words`, and all else that the avatar needs. `None` if the page has no room.
    pub fn admit(&mut self, avatar: &Avatar, state_words: usize) -> Result<Option<Resident>> {
        if self.page.is_full() {
            return Ok(None);
        }
        let Some(state) = self.page.state.allocate(self.uploads, state_words)? else { return Ok(None) };
        let resident = self.furnish(avatar, state, None);
        match resident {
            Ok(Some(_)) => self.page.avatars += 1,
            _ => self.page.state.free(state),
        }
        resident
    }

    /// Follows a change of tuning, playback or options. Returns false, with nothing changed, if the page has no room.
    pub fn refit(&mut self, avatar: &Avatar, resident: &mut Resident) -> Result<bool> {
        let kept = resident.skin.filter(|&(_, sets)| sets == avatar.skin_sets());
        let Some(mut new) = self.furnish(avatar, resident.state, kept)? else { return Ok(false) };
        new.needs_pose = new.computes_pose && (resident.needs_pose || !resident.computes_pose);
        let old = std::mem::replace(resident, new);
        self.page.constants.release(old.lease);
        old.skin.filter(|_| kept.is_none()).inspect(|&(block, _)| self.page.skin.free(block));
        Ok(true)
    }

    fn furnish(&mut self, avatar: &Avatar, state: Block, skin: Option<(Block, usize)>) -> Result<Option<Resident>> {
        let (program, layout, sets) = (avatar.rig.program(), avatar.rig.state_layout(), avatar.skin_sets());
        let Some(lease) = self.page.constants.lease(self.uploads, avatar)? else { return Ok(None) };
        let mut found = self.allowance.admit(lease.effort).map(|()| skin);
        if found.is_ok() && sets > 0 && skin.is_none() {
            let block = self.page.skin.allocate(self.uploads, words::<Affine>(sets * program.skin.len()));
            found = block.map(|block| block.map(|block| (block, sets)));
        }
        let skin = match found {
            Ok(skin) if skin.is_some() || sets == 0 => skin,
            failure => {
                self.page.constants.release(lease);
                return failure.map(|_| None);
            }
        };
        let (computes_pose, status) =
            (avatar.computes_pose(), words::<Status>(1) + layout.angles - layout.parameter_values);
        let animated = if computes_pose { words::<Transform>(program.slots.nodes.len()) } else { 0 };
        Ok(Some(Resident {
            page: self.number,
            state,
            lease,
            skin,
            computes_pose,
            needs_pose: false,
            extras: program.spring_rows < program.rows.len() || avatar.tuning.any.continuous != 0,
            output_words: [status, status + layout.output_words + animated],
        }))
    }
}

impl Resident {
    pub fn header(&self, index: usize, avatar: &Avatar) -> AvatarHeader {
        let [rig, tuning, layers] = self.lease.starts;
        AvatarHeader {
            index: index as u32,
            rig,
            tuning,
            layers,
            control_words: avatar.playback.as_ref().map_or(0, |playback| playback.controls.words().len() as u32),
            computes_pose: self.computes_pose.into(),
            source: avatar.device_pose.map_or(NONE, |pose| pose.first),
            skin: self.first_matrix(),
            skin_sets: self.skin.map_or(0, |(_, sets)| sets as u32),
        }
    }

    pub fn first_matrix(&self) -> u32 {
        self.skin.map_or(0, |(block, _)| block.start / words::<Affine>(1) as u32)
    }

    pub fn leave(self, page: &mut Page) {
        page.avatars -= 1;
        page.state.free(self.state);
        page.constants.release(self.lease);
        self.skin.inspect(|&(block, _)| page.skin.free(block));
    }
}
