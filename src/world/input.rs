//! What an engine writes on every frame.

use tassel_core::host::avatar::Avatar;
use tassel_model::animator::Playable;
use tassel_model::placement::PlacementExt;

use super::state::World;
use crate::{AvatarId, Placement, PoseMut, Result};

/// All that changes for an avatar from frame to frame. Each value stays until it is written again.
#[derive(Debug)]
pub struct Input<'a>(pub(super) &'a mut Avatar);

impl Input<'_> {
    /// Its local transforms. If the next step finds one that is not finite, it keeps the last good pose and reports
    /// [`Event::PoseRefused`](crate::Event::PoseRefused).
    #[inline]
    pub fn pose_mut(&mut self) -> PoseMut<'_> {
        self.0.pose_mut()
    }

    /// Puts the avatar in the world.
    ///
    /// # Errors
    /// A number is not finite, or the rotation is zero.
    #[inline]
    pub fn set_placement(&mut self, placement: Placement) -> Result<()> {
        placement.check()?;
        self.0.trajectory.set_placement(placement);
        Ok(())
    }

    /// Says that the pose of the next step with time in it does not continue the last one, as when the avatar snaps
    /// into a seat. Chains are carried along with what they hang from, and keep their shape and their velocity.
    /// Nothing is swept or interpolated across the cut, and its hands hit nobody on their way.
    ///
    /// A move of the placement belongs to the cut too, if it is more than twice the last frame's.
    pub fn cut(&mut self) {
        self.0.request_cut();
    }

    /// Says where the lift or vehicle that it rides stands in the world. The carrier's motion adds no inertia.
    /// The avatar's placement stays in the world's space.
    pub fn set_carrier(&mut self, carrier: Option<Placement>) -> Result<()> {
        carrier.as_ref().map_or(Ok(()), Placement::check)?;
        self.0.trajectory.set_carrier(carrier);
        Ok(())
    }

    /// Sets the time of a layer's clip, in seconds. A clip holds its last key; to loop, wrap the time.
    ///
    /// # Errors
    /// The avatar has no such layer, or the time is not finite.
    #[inline]
    pub fn set_layer_time(&mut self, layer: usize, seconds: f32) -> Result<()> {
        self.0.set_controls(|controls| controls.set_time(layer, seconds))
    }

    /// Sets a layer's weight, from 0 to 1.
    #[inline]
    pub fn set_layer_weight(&mut self, layer: usize, weight: f32) -> Result<()> {
        self.0.set_controls(|controls| controls.set_weight(layer, weight))
    }

    /// Sets a playable's weight, from 0 to 1.
    pub fn set_playable_weight(&mut self, playable: Playable, weight: f32) -> Result<()> {
        self.0.set_controls(|controls| controls.set_playable_weight(playable, weight))
    }
}

impl World {
    /// An avatar's input.
    #[inline]
    pub fn input(&mut self, avatar: AvatarId) -> Result<Input<'_>> {
        self.avatar_mut(avatar).map(Input)
    }

    /// Every avatar's input. Each can be sent to another thread.
    pub fn inputs(&mut self) -> impl Iterator<Item = (AvatarId, Input<'_>)> {
        self.avatars.iter_mut().map(|(bits, avatar)| (AvatarId::from_bits(bits), Input(avatar)))
    }

    /// Short for [`Input::pose_mut`].
    #[inline]
    pub fn pose_mut(&mut self, avatar: AvatarId) -> Result<PoseMut<'_>> {
        Ok(self.avatar_mut(avatar)?.pose_mut())
    }

    /// Short for [`Input::set_placement`].
    #[inline]
    pub fn set_placement(&mut self, avatar: AvatarId, placement: Placement) -> Result<()> {
        self.input(avatar)?.set_placement(placement)
    }
}
