//! The numbers of a spring's joint that are fitted, and a first guess at them in closed form.

use glam::{DQuat, DVec3};
use tassel_core::rig::tuning::guarded_stiffness;
use tassel_model::check::LARGEST;

use crate::description::{Integration, PhysBone, PhysBoneVersion, SpringJoint};

/// The range of [`Forces::strength`]. At its top, a bone covers 99% of its way in one tick.
pub const STRENGTHS: [f64; 2] = [1e-4, 100.0];
/// Without any drag, a weak spring would ring for ever.
pub const MOST_KEEP: f64 = 0.99;

/// What moves a spring's joint, without units. Where a bone comes to rest depends on `gravity` alone.
#[derive(Clone, Copy, Debug)]
pub struct Forces {
    /// Stiffness and gravity together, in bone lengths a tick.
    pub strength: f64,
    /// One minus the drag.
    pub keep: f64,
    /// The share of the strength that is gravity.
    pub gravity: f64,
    /// Whether gravity points up. It is always vertical: any other way would be wrong once the avatar turns round.
    pub rises: bool,
}

impl Forces {
    /// Gives them to the joint of a bone of this length.
    pub fn write(&self, joint: &mut SpringJoint, length: f64) {
        let speed = (60.0 * self.strength * length).min(LARGEST.into());
        joint.stiffness = (speed * (1.0 - self.gravity)) as f32;
        joint.gravity_power = (speed * self.gravity) as f32;
        joint.gravity_direction = [0.0, if self.rises { 1.0 } else { -1.0 }, 0.0];
        joint.drag = (1.0 - self.keep) as f32;
    }
}

/// What a PhysBone's curves give one of its bones.
#[derive(Clone, Copy, Debug)]
pub struct Numbers {
    pub pull: f64,
    /// The spring if simplified, and the momentum if advanced.
    pub liveliness: f64,
    pub stiffness: f64,
    pub gravity: f64,
    pub falloff: f64,
    pub immobile: f64,
    pub max_stretch: f64,
    pub max_squish: f64,
    pub stretch_motion: f64,
}

/// Guesses the forces of a bone that points along `direction` in the model, and whose parent has sagged by
/// `parent_sag`. It also returns how the bone itself has then turned in the world.
///
/// In a tick a PhysBone's tail goes from `x` to `(1 − pull)·x + keep·v + pull·target`, and a spring's to
/// `x + k·v + strength·target`. Only the direction counts, so the two agree for small swings if `strength` and `k`
/// are `pull` and `keep` over `1 − pull`. Large swings, the advanced stiffness and immobility are left to the search.
pub fn guess(physbone: &PhysBone, numbers: &Numbers, direction: DVec3, parent_sag: DQuat) -> (Forces, DQuat) {
    let is_simplified = physbone.integration == Integration::Simplified;
    let gravity_is_a_force = physbone.version == PhysBoneVersion::V1_0;
    let Numbers { pull, liveliness, stiffness, .. } = *numbers;
    // `free` is the share of the forces that reaches the tail.
    let (keep, free) = if is_simplified {
        (0.99 * liveliness, 1.0 - 0.99 * liveliness)
    } else {
        let free = if gravity_is_a_force { 1.0 / (1.0 + stiffness) } else { 1.0 - guarded_stiffness(stiffness, pull) };
        (liveliness * (1.0 - pull) * free, free)
    };

    let rises = numbers.gravity < 0.0;
    let down = if rises { DVec3::Y } else { DVec3::NEG_Y };
    let rest = parent_sag * direction;
    let mut sag = parent_sag;
    let mut gravity = 0.0;
    let mut share = 0.0;
    let mut target = rest;
    // The falloff makes gravity depend on the sag, so the two are brought to agree.
    for _ in 0..if numbers.gravity * numbers.falloff == 0.0 { 1 } else { 24 } {
        gravity = numbers.gravity.abs() * (1.0 - numbers.falloff * (sag * DVec3::Y).y.clamp(0.0, 1.0));
        share = if gravity_is_a_force { gravity / (pull + gravity).max(1e-9) } else { gravity };
        target = rest.lerp(down, share);
        sag = (DQuat::from_rotation_arc(rest, target.normalize_or(rest)) * parent_sag).normalize();
    }

    // Stiffness and gravity that oppose each other leave a short sum, which takes more of both.
    let reach = target.length().max(0.3);
    let force = free * if gravity_is_a_force { pull + gravity } else { pull / reach };
    let covered = if gravity_is_a_force && !is_simplified { free * pull } else { force * reach };
    let inertia = (1.0 - covered).max(0.01);
    let strength = (force / inertia).clamp(STRENGTHS[0], STRENGTHS[1]);
    (Forces { strength, keep: (keep / inertia).min(MOST_KEEP), gravity: share, rises }, sag)
}
