//! Everything that changes an avatar between steps, but for its pose and its placement.
//!
//! A change that needs memory on a device takes an `admit` function, which shows the changed avatar to its back end.
//! If that refuses, the avatar is left as it was.

use std::sync::Arc;

use tassel_animation::bind::Controls;
use tassel_model::check;
use tassel_model::description::Spring;
use tassel_model::error::{Result, invalid};
use tassel_model::settings::within;

use super::grab::Grab;
use super::playback::Playback;
use super::record::{Avatar, History};
use super::requests::{Change, MAX_WARM_UP};
use crate::host::options::{AvatarOptions, Detail, DevicePose, check_options};
use crate::rig::{Animation, AnimationExt, Chain, Edit, Edits, Patch, RigExt, Tuning};

impl Avatar {
    /// A `key` of `None` keeps the one that it has.
    pub fn set_options(&mut self, options: AvatarOptions, admit: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        check_options(&options)?;
        let old = self.options;
        self.options = AvatarOptions { key: options.key.or(old.key), ..options };
        if self.options.skinning != old.skinning {
            admit(self).inspect_err(|_| self.options = old)?;
            self.requests.note(Change::Skinning);
        }
        // Only a budget reads these two.
        if self.options != (AvatarOptions { priority: options.priority, keeps_detail: options.keeps_detail, ..old }) {
            self.requests.note(Change::Options);
        }
        Ok(())
    }

    /// Refuses an animation that was compiled for another rig.
    pub fn set_animation(
        &mut self,
        animation: Option<&Animation>,
        admit: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        if animation.is_some_and(|animation| !animation.fits(&self.rig)) {
            return Err(invalid("animation", "it was compiled for another rig than the avatar's"));
        }
        let old = std::mem::replace(&mut self.playback, animation.map(Playback::new));
        admit(self).inspect_err(|_| self.playback = old)?;
        self.requests.note(Change::PoseSource);
        Ok(())
    }

    pub fn set_device_pose(&mut self, pose: Option<DevicePose>, admit: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        let old = std::mem::replace(&mut self.device_pose, pose);
        admit(self).inspect_err(|_| self.device_pose = old)?;
        self.requests.note(Change::PoseSource);
        Ok(())
    }

    /// `tuning` must have been compiled from `edits`.
    pub(crate) fn set_tuning(
        &mut self,
        tuning: Arc<Tuning>,
        edits: Arc<Edits>,
        admit: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        let old_tuning = std::mem::replace(&mut self.tuning, tuning);
        let old_edits = std::mem::replace(&mut self.edits, edits);
        if let Err(error) = admit(self) {
            self.tuning = old_tuning;
            self.edits = old_edits;
            return Err(error);
        }
        self.requests.note(Change::Tuning);
        if old_edits.twists != self.edits.twists {
            self.requests.note(Change::Twists);
        }
        if old_tuning.any.continuous == 0 && self.tuning.any.continuous != 0 {
            self.requests.note(Change::SweepsBegan);
        }
        let is_inside = |index: usize| self.rig.program().is_inside_sheet(index);
        let mut colliders = old_tuning.colliders.iter().zip(&self.tuning.colliders).enumerate();
        if colliders
            .any(|(at, (old, new))| (new.local.is_swept() && !old.local.is_swept()) || (old != new && is_inside(at)))
        {
            self.requests.note(Change::ColliderAppeared);
        }
        let [old, new] = [&old_tuning, &self.tuning].map(|tuning| &tuning.hands);
        if old.parts != new.parts || old.tapers != new.tapers || old.globals != new.globals {
            self.requests.note(Change::GlobalColliders);
        }
        if old.globals != new.globals {
            // What its back end has published is of other parts.
            self.history = History { published_hands: false, hand_trail: false, ..self.history };
        }
        Ok(())
    }

    /// Whether nothing else holds its tuning: no other avatar, and no checkpoint.
    pub(crate) fn owns_tuning(&self) -> bool {
        self.tuning.is_private && Arc::strong_count(&self.tuning) == 1
    }

    /// Makes an edit of a spring's forces alone in place, if it can. Otherwise it does nothing, and returns false.
    #[inline]
    pub(crate) fn patch_forces(&mut self, index: usize, new: &Spring) -> bool {
        let (Some(tuning), Some(edits)) = (Arc::get_mut(&mut self.tuning), Arc::get_mut(&mut self.edits)) else {
            return false;
        };
        let is_patched = tuning.is_private && tuning.patch_forces(&self.rig, edits, index, new);
        if is_patched {
            self.requests.note(Change::Tuning);
        }
        is_patched
    }

    /// Makes a checked edit in place. It must own its tuning.
    pub(crate) fn patch(&mut self, edit: Edit, patch: Patch) {
        let tuning = Arc::get_mut(&mut self.tuning).expect("it owns its tuning");
        let was_swept = tuning.any.continuous != 0;
        Arc::make_mut(&mut self.edits).apply(&self.rig, edit);
        if tuning.patch(&self.rig, &self.edits, patch) {
            self.requests.note(Change::ColliderAppeared);
        }
        if !was_swept && tuning.any.continuous != 0 {
            self.requests.note(Change::SweepsBegan);
        }
        self.requests.note(Change::Tuning);
    }

    /// Refuses a weight that is not from 0 to 1.
    #[inline]
    pub fn set_weight(&mut self, weight: f32) -> Result<()> {
        check::weight(weight).map_err(|cause| invalid("avatar", cause))?;
        if std::mem::replace(&mut self.weights.avatar, weight) != weight {
            self.requests.note(Change::Weight);
        }
        Ok(())
    }

    /// The same for one of its rig's chains.
    #[inline]
    pub fn set_chain_weight(&mut self, chain: Chain, weight: f32) -> Result<()> {
        self.check_chain_weight(chain, weight)?;
        if self.weights.set(&self.rig, chain, weight) {
            self.requests.note(Change::Weight);
        }
        Ok(())
    }

    #[inline]
    pub fn check_chain_weight(&self, chain: Chain, weight: f32) -> Result<()> {
        check::weight(weight).map_err(|cause| invalid(chain.name(self.rig.description()), cause))
    }

    /// Its tuning must have rates for the stride.
    pub fn set_detail(&mut self, detail: Detail) {
        debug_assert!((1..=self.tuning.strides).contains(&detail.stride));
        if std::mem::replace(&mut self.schedule.detail, detail) != detail {
            self.requests.note(Change::Detail);
        }
    }

    /// Makes its stride no longer than `stride`. It does not wake, since chains rest alike at every stride.
    pub fn shorten_stride(&mut self, stride: u32) {
        self.schedule.detail.stride = self.schedule.detail.stride.min(stride);
    }

    /// `set` says whether it changed anything.
    #[inline]
    pub fn set_controls(&mut self, set: impl FnOnce(&mut Controls) -> Result<bool>) -> Result<()> {
        let playback = self.playback.as_mut().ok_or_else(|| invalid("layers", "the avatar has no animation"))?;
        if set(&mut playback.controls)? {
            self.requests.note(Change::LayerControls);
        }
        Ok(())
    }

    /// Ends the grabs that `ends` picks, and shows each to `ended`.
    pub fn end_grabs(&mut self, ends: impl Fn(&Grab) -> bool, mut ended: impl FnMut(Grab)) {
        for grab in self.grabs.extract_if(.., |grab| ends(grab)) {
            ended(grab);
            self.released.extend((grab.lead > 0.0).then_some(grab));
            self.requests.note(Change::GrabEnded);
        }
    }

    /// Tells it that it now lives under other settings.
    pub fn note_new_settings(&mut self) {
        self.requests.note(Change::WorldSettings);
    }

    pub fn request_wake(&mut self) {
        self.requests.wake = true;
    }

    pub fn request_cut(&mut self) {
        self.requests.cut = true;
    }

    pub fn request_reset(&mut self) {
        self.requests.reset = true;
    }

    /// `ticks` must have passed [`check_warm_up`].
    pub fn request_warm_up(&mut self, ticks: u32) {
        debug_assert!(ticks <= MAX_WARM_UP);
        self.requests.warm_up = ticks;
    }
}

/// Refuses more ticks than a step should run.
pub fn check_warm_up(ticks: u32) -> Result<()> {
    within("warm-up", ticks, 0..=MAX_WARM_UP)
}

#[cfg(test)]
mod tests {
    use tassel_model::animator::Animator;
    use tassel_model::error::Error;

    use super::*;
    use crate::host::fixtures::avatar;
    use crate::host::options::Skinning;

    #[test]
    fn a_change_that_the_back_end_refuses_leaves_the_avatar_as_it_was() {
        let mut avatar = avatar();
        let before = format!("{avatar:?}");
        let refuse = |_: &Avatar| Err(Error::Gpu("full".into()));
        let animation = Animation::compile(&avatar.rig, &Animator::default()).unwrap();
        let mut edits = Edits::default();
        let mut spring = avatar.rig.description().springs[0].clone();
        spring.options.continuous = true;
        edits.apply(&avatar.rig, Edit::Spring(0, &spring));
        let tuning = Arc::new(Tuning::new(&avatar.rig, &edits, 1.0, 1));

        assert!(avatar.set_options(AvatarOptions { skinning: Skinning::Current, ..avatar.options }, refuse).is_err());
        assert!(avatar.set_animation(Some(&animation), refuse).is_err());
        assert!(avatar.set_device_pose(Some(DevicePose::at(0)), refuse).is_err());
        assert!(avatar.set_tuning(tuning, edits.into(), refuse).is_err());
        assert_eq!(format!("{avatar:?}"), before);
    }

    #[test]
    fn setting_the_same_again_asks_nothing_of_the_next_step() {
        let mut avatar = avatar();
        let before = avatar.requests;
        avatar.set_options(avatar.options, |_| unreachable!("its memory is the same")).unwrap();
        avatar.set_detail(Detail::FULL);
        avatar.end_grabs(|_| true, |_| unreachable!("it has no grabs"));
        assert_eq!(avatar.requests, before);
        avatar.set_detail(Detail::PAUSED);
        assert!(avatar.requests.wake);
    }
}
