//! An avatar's way through the world: its placement at each tick, carriers and teleports.

use tassel_model::placement::Placement;
use tassel_model::settings::{Settings, Teleport};

use crate::host::space::{AvatarSpace, Rigid};
use crate::host::way::Way;

/// A size that changes by more than this factor in a frame has not grown or shrunk, but jumped.
const SMOOTH_GROWTH: f64 = 2.0;
/// In the frame of a cut, a move or a turn belongs to the cut if it is more than so many times the last frame's.
const SMOOTH_SPEED_UP: f64 = 2.0;
/// A smaller move in metres, or turn in radians, is only rounding.
const LEAST_CUT: f64 = 1e-4;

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
    /// Whether it has jumped since that pass, so that there is no way to sweep.
    pub(crate) jumped: bool,
}

/// What is not smooth about an avatar's move in a frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Break {
    pub teleport: Option<Teleport>,
    /// Whether it was teleported, with its carrier or alone, or was mirrored, hidden or shown.
    pub is_jump: bool,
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
            jumped: false,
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

    /// Makes the next frame's move a teleport, unless it only goes on as the last one did.
    pub(crate) fn cut(&mut self) {
        let next = AvatarSpace::new(&self.placement, self.carrier.as_ref()).local;
        let change = |from: &Rigid, to: &Rigid| {
            [from.position.distance(to.position), 2.0 * from.relative(to).rotation.xyz().length()]
        };
        let mut changes = change(&self.now.local, &next).into_iter().zip(change(&self.before.local, &self.now.local));
        if self.boarded || changes.any(|(next, last)| next > SMOOTH_SPEED_UP * last + LEAST_CUT) {
            self.jump.get_or_insert(Teleport::Keep);
        }
    }

    /// A bit for each of X, Y and Z that all of this frame's ticks have mirrored.
    #[inline(always)]
    pub fn mirrored_axes(&self) -> u32 {
        self.now.mirror.is_negative_bitmask()
    }

    /// Whether the next frame has a move to take in.
    #[inline]
    pub(crate) fn is_pending(&self) -> bool {
        self.moved || self.jump.is_some()
    }

    /// From the last frame to this one.
    #[inline(always)]
    pub fn way(&self) -> Way {
        Way::new(&self.before, &self.now)
    }

    /// Starts a frame.
    #[inline(always)]
    pub(crate) fn begin_frame(&mut self, settings: &Settings) -> Break {
        self.before = self.now;
        if !std::mem::take(&mut self.moved) {
            return Break { teleport: self.jump.take(), is_jump: false };
        }
        self.take_move(settings)
    }

    #[inline]
    fn take_move(&mut self, settings: &Settings) -> Break {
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
        let is_jump = jump.is_some() | self.skip_carriers_jump(limit) | self.skip_jump_in_scale();
        self.jumped |= is_jump;
        Break { teleport: jump, is_jump }
    }

    /// Puts a carrier that moves farther than `limit` at its new place for the whole frame, and says whether it did.
    fn skip_carriers_jump(&mut self, limit: f64) -> bool {
        let (Some(before), Some(now)) = (&mut self.before.carrier, self.now.carrier) else { return false };
        let is_jump = before.position.distance_squared(now.position) > limit * limit;
        if is_jump {
            *before = now;
        }
        is_jump
    }

    /// The same for a new mirror or a very different size.
    fn skip_jump_in_scale(&mut self) -> bool {
        let Self { before, now, .. } = self;
        let is_jump =
            before.mirror != now.mirror || before.size.max(now.size) > SMOOTH_GROWTH * before.size.min(now.size);
        if is_jump {
            before.size = now.size;
            before.mirror = now.mirror;
        }
        is_jump
    }

    /// The space of the last pass as the chains feel it from `space`, if a sweep can follow them from there.
    #[inline]
    pub(crate) fn swept_from(&self, space: &AvatarSpace) -> Option<AvatarSpace> {
        // Tails keep their coordinates through a change of size, so it must not move what is around them either.
        let last = AvatarSpace { size: space.size, mirror: space.mirror, ..self.last_tick };
        (!self.jumped && space.is_smooth_from(&last)).then_some(last)
    }
}
