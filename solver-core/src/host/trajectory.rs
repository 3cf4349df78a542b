//! An avatar's way through the world: its placement at each tick, carriers and teleports.

use tassel_model::placement::Placement;
use tassel_model::settings::{Settings, Teleport};

use crate::host::space::{AvatarSpace, Rigid};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trajectory {
    /// Whether the engine has changed the placement or the carrier since the last frame.
    pub(crate) moved: bool,
    /// The carrier is another thing than on the last frame.
    pub(crate) boarded: bool,
    /// A teleport that the engine has asked for.
    pub(crate) jump: Option<Teleport>,
    /// Where the engine last put the avatar and its carrier.
    pub placement: Placement,
    pub carrier: Option<Placement>,
    /// On the last frame, on this one, and on the last pass.
    pub(crate) before: AvatarSpace,
    pub(crate) now: AvatarSpace,
    pub last_tick: AvatarSpace,
}

impl Trajectory {
    pub fn new(placement: Placement, carrier: Option<Placement>) -> Self {
        let space = AvatarSpace::new(&placement, carrier.as_ref());
        Self {
            moved: false,
            boarded: false,
            jump: None,
            placement,
            carrier,
            before: space,
            now: space,
            last_tick: space,
        }
    }

    #[inline]
    pub fn set_placement(&mut self, placement: Placement) {
        self.moved |= placement != self.placement;
        self.placement = placement;
    }

    pub fn set_carrier(&mut self, carrier: Option<Placement>) {
        self.boarded |= carrier.is_some() != self.carrier.is_some();
        self.moved |= carrier != self.carrier;
        self.carrier = carrier;
    }

    /// Makes the next frame's move a teleport.
    pub fn request_teleport(&mut self, chains: Teleport) {
        self.jump = Some(chains);
    }

    /// Whether the next frame has a move to take in.
    #[inline]
    pub(crate) fn is_pending(&self) -> bool {
        self.moved || self.jump.is_some()
    }

    /// Starts a frame, and returns the teleport that happens in it.
    #[inline]
    pub(crate) fn begin_frame(&mut self, settings: &Settings) -> Option<Teleport> {
        self.before = self.now;
        if !std::mem::take(&mut self.moved) {
            return self.jump.take();
        }
        self.now = AvatarSpace::new(&self.placement, self.carrier.as_ref());
        if std::mem::take(&mut self.boarded) {
            // The past is restated relative to the new carrier, so that boarding itself adds no motion.
            for space in [&mut self.before, &mut self.last_tick] {
                let world = space.in_world();
                space.local = self.now.carrier.map_or(world, |carrier| carrier.relative(&world));
                space.carrier = self.now.carrier;
            }
        }
        let limit = f64::from(settings.teleport_distance);
        let far = self.now.local.position.distance_squared(self.before.local.position) > limit * limit;
        let jump = self.jump.take().or(far.then_some(settings.teleport));
        if jump.is_some() {
            // The last tick jumps along, so that only the motion from before the jump is left.
            let local = self.now.local.then(&self.before.local.relative(&self.last_tick.local));
            self.last_tick = AvatarSpace { local: Rigid { rotation: local.rotation.normalize(), ..local }, ..self.now };
            self.before = self.now;
        }
        jump
    }
}
