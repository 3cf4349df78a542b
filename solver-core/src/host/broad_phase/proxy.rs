//! What other avatars need to know of one in a frame.

use std::sync::Arc;

use tassel_model::settings::Settings;

use super::lookback::{ByLookback, Lookback};
use crate::host::avatar::Avatar;
use crate::host::options::Filter;
use crate::host::presence::Whereabouts;
use crate::host::space::AvatarSpace;
use crate::host::trail::{Moment, Trail};
use crate::host::way::Ball;
use crate::layout::{PLAN_DISTURBED, PLAN_FRESH, PLAN_FRESH_HANDS, PLAN_HANDS, PLAN_MOVED, PLAN_REFRESH, TRAIL_TICKS};
use crate::rig::{Bounds, GlobalCollider};

/// An avatar as the broad phase sees it.
#[derive(Clone, Debug)]
pub struct Proxy {
    pub before: AvatarSpace,
    pub now: AvatarSpace,
    trail: Trail<Whereabouts>,
    pub(super) lookback: Lookback,
    /// In the world: all that its chains pass through within its lookback.
    pub(super) chains: Ball,
    /// The same for its hands and global colliders, where those can touch other avatars.
    pub(super) hands: ByLookback<Option<Ball>>,
    /// The farthest that its pose has carried it from its placement in this frame, in its own units.
    pub(super) travel: f64,
    pub key: u64,
    pub filter: Filter,
    /// Whether it has parts in this frame, and which they are, as in its tuning's hands.
    pub publishes: bool,
    pub second_hand: u32,
    pub first_global: u32,
    pub globals: Option<Arc<[GlobalCollider]>>,

    /// Since the last frame.
    pub hands_moved: bool,
    /// Whether its hands may have come some way since the world's last tick: up to the last frame, and up to this one.
    pub(super) stirred: [bool; 2],
    /// Whether the next frame's proxy is the same, unless something disturbs the avatar.
    pub is_settled: bool,
}

impl Proxy {
    /// Brings the last frame's proxy up to date, once the avatar has been located.
    #[inline(always)]
    pub(crate) fn update(proxy: &mut Option<Self>, avatar: &Avatar, settings: &Settings) {
        let publishes = avatar.flags & PLAN_HANDS != 0;
        let quiet = avatar.flags & (PLAN_DISTURBED | PLAN_REFRESH) == 0;
        // A stride goes on shortening for some ticks after the change of detail that disturbed the avatar.
        let has_lookback = |last: &Self| last.lookback != Lookback::Stride || Lookback::of(avatar) == Lookback::Stride;
        if quiet
            && proxy.as_ref().is_some_and(|last| last.is_settled && last.publishes == publishes && has_lookback(last))
        {
            return;
        }
        let mut trail = proxy.take().map(|last| last.trail).unwrap_or_default();
        trail.copy_from(&avatar.presence.trail);
        *proxy = Some(Self::new(avatar, trail, settings));
    }

    #[inline(always)]
    fn new(avatar: &Avatar, trail: Trail<Whereabouts>, settings: &Settings) -> Self {
        let Avatar { trajectory, presence, tuning, flags, .. } = avatar;
        let now = Whereabouts { space: trajectory.now, bounds: presence.now };
        let before = Whereabouts { space: trajectory.before, bounds: presence.before };
        let mut sweep = SweptBounds::new(&now, settings);
        sweep.include(&before, settings);
        let lookback = Lookback::of(avatar);
        let mut chains = Ball { center: sweep.bounds.center, radius: sweep.bounds.chains };
        let mut hands = [sweep.hands(); _];
        for each in Lookback::ALL.into_iter().filter(|each| !trail.latest(each.ticks()).is_empty()) {
            sweep.include_all(trail.latest(each.ticks()), settings);
            hands[each as usize] = sweep.hands();
            if each == lookback {
                chains.radius = sweep.bounds.chains;
            }
        }

        let publishes = flags & PLAN_HANDS != 0;
        let hands_moved = flags & (PLAN_MOVED | PLAN_FRESH_HANDS) != 0 || trajectory.before != trajectory.now;
        let was_placed = trail.get(0).is_some_and(|place| place.space != before.space);
        let had_stirred = was_placed || u32::from(avatar.history.hand_trail_ticks) == TRAIL_TICKS;
        let has_hands = publishes && tuning.hands.touch_others() && !now.space.is_vanished();
        Self {
            before: before.space,
            now: now.space,
            trail,
            lookback,
            chains,
            hands: if has_hands { hands } else { [None; _] },
            travel: presence.now.travel.length_squared().max(presence.before.travel.length_squared()).sqrt(),
            key: avatar.key(),
            filter: avatar.options.filter,
            publishes,
            second_hand: tuning.hands.second_hand as u32,
            first_global: tuning.hands.first_global as u32,
            globals: tuning.hands.globals.clone(),
            hands_moved,
            stirred: [had_stirred, had_stirred || (hands_moved && flags & PLAN_FRESH == 0)],
            is_settled: avatar.history.settled && !hands_moved && !had_stirred,
        }
    }

    #[inline]
    pub(super) fn space_at(&self, moment: Moment) -> AvatarSpace {
        match moment {
            Moment::InFrame(time) => self.before.towards(&self.now, time),
            Moment::Past(entry) => self.trail.get(entry).map_or(self.before, |place| place.space),
        }
    }
}

/// An avatar's bounds in the world, over some time.
#[derive(Clone, Copy)]
struct SweptBounds {
    bounds: Bounds,
    /// Holds all that the settings let its hands touch of others.
    allowed: Ball,
}

impl SweptBounds {
    #[inline(always)]
    fn new(Whereabouts { space, bounds }: &Whereabouts, settings: &Settings) -> Self {
        let center = space.point_in_world(bounds.center);
        Self {
            bounds: Bounds { center, chains: bounds.chains * space.size, hands: bounds.hands * space.size, ..*bounds },
            allowed: Ball { center: space.point_in_world(bounds.travel), radius: space.hand_reach(settings) },
        }
    }

    #[inline(always)]
    fn include(&mut self, place: &Whereabouts, settings: &Settings) {
        let Self { bounds, allowed } = Self::new(place, settings);
        self.bounds = self.bounds.around(&bounds);
        self.allowed.radius = self.allowed.radius.max(allowed.radius + allowed.center.distance(self.allowed.center));
    }

    #[inline(never)]
    fn include_all(&mut self, places: &[Whereabouts], settings: &Settings) {
        places.iter().for_each(|place| self.include(place, settings));
    }

    /// A ball that holds its hands where they are allowed, and nothing where they are not.
    #[inline(always)]
    fn hands(&self) -> Option<Ball> {
        let Bounds { center, hands: radius, .. } = self.bounds;
        let apart = center.distance(self.allowed.center);
        if apart + radius <= self.allowed.radius {
            return Some(Ball { center, radius });
        }
        (apart - radius < self.allowed.radius).then_some(self.allowed)
    }
}
