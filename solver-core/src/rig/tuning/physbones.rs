//! The constants of a PhysBone's joint.

use glam::{DQuat, Vec3};
use tassel_model::description::{Curved, PhysBone};
use tassel_model::exhaustive::{Exhaustive, Immobile, Integration, Limit, LimitType, PhysBoneVersion};

use super::lane::LaneWriter;
use super::limits::write_limit;
use super::rates::{TickFactors, share_over};
use crate::layout::{NONE, write_lane};
use crate::math::Quaternion;
use crate::rig::program::Program;

/// The most that a bone stretches, as a multiple of its length.
pub const MAX_STRETCH: f64 = 1e4;
/// The least of its length that a squished bone keeps, so that it still has a direction.
pub const MIN_STRETCH: f64 = 1e-4;
/// The share of a bone's slack, and of how hard it is pressed, that is left after a sixtieth of a second.
pub const STRAIN_KEEP: f64 = 0.9;
/// A bone that keeps more than this share of its velocity in a sixtieth of a second can amplify its head's tremors.
pub const RINGING_KEEP: f64 = 0.25;

/// The share of its speed that the guard lets a swing keep in a sixtieth of a second. It is never less than the
/// `liveliness`, which is the share that the spring or the momentum asks for.
///
/// At 0.95 the guard stays clear of the measured springs, which go up to 0.55. With higher ones every bone of a chain
/// rings, and each amplifies the one before, so they get less.
pub fn most_swing_keep(liveliness: f64) -> f64 {
    (1.25 - 0.5 * liveliness).clamp(0.9, 0.95).max(liveliness)
}

/// The stiffness that an advanced bone of version 1.1 uses.
///
/// Such a bone covers `pull·(1 − stiffness)` of its way in a sixtieth of a second. Below a hundredth it would creep on
/// for minutes, so its stiffness is lowered. That leaves alone any stiffness up to 0.8, which is as high as was
/// measured. It fades out for a pull under 0.05, and for a stiffness of 1, which both ask for a bone that stays.
pub fn guarded_stiffness(stiffness: f64, pull: f64) -> f64 {
    let least_freedom = (0.01 / pull).min(4.0 * pull).min(100.0 * (1.0 - stiffness));
    stiffness.min(1.0 - least_freedom)
}

/// For each involved node, the direction in its own space that is down in the model at rest. Empty without PhysBones.
pub fn rest_downs(program: &Program) -> Vec<Vec3> {
    if program.rows.len() == program.spring_rows {
        return Vec::new();
    }
    let mut downs: Vec<Vec3> = Vec::with_capacity(program.involved.len());
    for (involved, node) in program.involved.iter().zip(&program.rest_rigid_nodes) {
        let in_parent = if involved.parent == NONE { Vec3::NEG_Y } else { downs[involved.parent as usize] };
        downs.push((Quaternion(node.link.rotation).inverse() * in_parent).normalize());
    }
    // So far they are in rigid axes, which see a mirrored node's own space negated.
    downs.iter().zip(&program.rest_rigid_nodes).map(|(&down, node)| down * node.handedness).collect()
}

/// Where a joint reads its PhysBone's curves, from 0 at the root to 1 at the farthest tip.
#[derive(Clone, Copy)]
pub struct CurvePositions {
    /// For all but radii. The last bone reads the curve's end.
    bone: f64,
    head: f64,
    tail: f64,
}

impl CurvePositions {
    pub fn new(depth: usize, longest_path: usize) -> Self {
        let depth = depth as f64;
        let bones = longest_path as f64;
        Self { bone: depth / (bones - 1.0).max(1.0), head: depth / bones, tail: (depth + 1.0) / bones }
    }

    fn share(self, number: &Curved) -> f64 {
        number.at(self.bone).clamp(0.0, 1.0)
    }
}

/// Writes the joint of `physbone` that lies `at` these positions.
pub fn write(writer: &mut LaneWriter, physbone: &PhysBone, at: CurvePositions, posed: bool) {
    let lane = writer.lane;
    let enabled = physbone.options.enabled;
    let swings = enabled && !posed;
    writer.write_options(&physbone.options, swings);
    writer.masks.holds |= writer.bit(if enabled { posed } else { !physbone.reset_when_disabled });
    writer.masks.own_hands |= writer.bit(swings && physbone.allow_collision.wearer);
    writer.masks.other_hands |= writer.bit(swings && physbone.allow_collision.others);
    writer.settings.radius.0[lane] = physbone.radius.at(at.tail).max(0.0) as f32;
    writer.settings.head_radius.0[lane] = physbone.radius.at(at.head).max(0.0) as f32;
    write_limit(writer, limit(physbone, at), limit_rotation(physbone, at));
    write_immobility(writer, physbone, at);
    write_stretch(writer, physbone, at);
    write_forces(writer, physbone, at);
}

fn limit(physbone: &PhysBone, at: CurvePositions) -> Limit {
    let angle = physbone.max_angle_x.at(at.bone) as f32;
    match physbone.limit_type.exhaustive() {
        LimitType::None => Limit::None,
        LimitType::Angle => Limit::Cone { angle },
        LimitType::Hinge => Limit::Hinge { angle },
        LimitType::Polar => Limit::Spherical { pitch: angle, yaw: physbone.max_angle_z.at(at.bone) as f32 },
    }
}

fn limit_rotation(physbone: &PhysBone, at: CurvePositions) -> DQuat {
    let [x, y, z] = physbone.limit_rotation.each_ref().map(|angle| angle.at(at.bone));
    DQuat::from_rotation_z(z) * DQuat::from_rotation_y(y) * DQuat::from_rotation_x(x)
}

fn write_immobility(writer: &mut LaneWriter, physbone: &PhysBone, at: CurvePositions) {
    let immobility = at.share(&physbone.immobile);
    writer.settings.immobility.0[writer.lane] = immobility as f32;
    let bit = writer.bit(immobility > 0.0);
    match physbone.immobile_type.exhaustive() {
        Immobile::AllMotion => writer.masks.follows_center |= bit,
        Immobile::World => writer.masks.follows_avatar |= bit,
    }
}

/// The least and most stretch.
pub fn stretch_range(physbone: &PhysBone, at: CurvePositions) -> [f32; 2] {
    let Curved { value, curve, .. } = &physbone.max_stretch;
    let gain = (f64::from(*value).min(MAX_STRETCH) * curve.at(at.bone)).clamp(0.0, MAX_STRETCH);
    [(1.0 - at.share(&physbone.max_squish)).max(MIN_STRETCH) as f32, (1.0 + gain) as f32]
}

fn write_stretch(writer: &mut LaneWriter, physbone: &PhysBone, at: CurvePositions) {
    let range = stretch_range(physbone, at);
    write_lane(&mut writer.settings.stretch_range, writer.lane, range);
    writer.masks.elastic |= match physbone.version.exhaustive() {
        // In version 1.0 only a grab stretches a bone.
        PhysBoneVersion::V1_0 => 0,
        PhysBoneVersion::V1_1 => writer.bit(range != [1.0; 2]),
    };
}

/// The one form that both integrations of both versions take at 60 Hz.
///
/// A tail at `x`, whose last displacement was `v`, moves by
///
/// ```text
/// keep·v + pull·(target − x) + stiffness·(last − x) + fall·length·down
/// ```
///
/// where `last` is where the bone's last direction leads from the head's new position. For a simplified bone, `v` is
/// measured before the length is restored, and only the part of `down` that is across the bone counts.
struct Coefficients {
    keep: f64,
    pull: f64,
    stiffness: f64,
    fall: f64,
    /// The share of velocity that the author asked for: the spring's or the momentum's.
    liveliness: f64,
}

impl Coefficients {
    /// `fall` is the gravity that displaces the tail.
    fn new(physbone: &PhysBone, at: CurvePositions, fall: f64) -> Self {
        let pull = at.share(&physbone.pull);
        match physbone.integration.exhaustive() {
            // The displacement is a blend from the forces to the last displacement.
            Integration::Simplified => {
                let keep = 0.99 * at.share(&physbone.spring);
                Self { keep, pull: (1.0 - keep) * pull, stiffness: 0.0, fall: (1.0 - keep) * fall, liveliness: keep }
            }
            // Momentum is blended towards the target by the pull, and all of that towards `last` by the stiffness.
            Integration::Advanced => {
                let stiffness = at.share(&physbone.stiffness);
                let stiffness = match physbone.version.exhaustive() {
                    // It adds that many lengths of the last direction, which turns the bone just as this blend does.
                    PhysBoneVersion::V1_0 => stiffness / (1.0 + stiffness),
                    PhysBoneVersion::V1_1 => guarded_stiffness(stiffness, pull),
                };
                let momentum = at.share(&physbone.momentum);
                let free = 1.0 - stiffness;
                let keep = momentum * (1.0 - pull) * free;
                Self { keep, pull: free * pull, stiffness, fall: free * fall, liveliness: momentum }
            }
        }
    }
}

/// Converts the [`Coefficients`] to each tick length.
///
/// Let `rigid` be where the tail would be had it only moved with the head. Then `rigid − x` is the head's movement,
/// and taking it out of the two distances gives
///
/// ```text
/// keep·v + (pull + stiffness)·(rigid − x) + pull·(target − rigid) + stiffness·(last − rigid) + fall·length·down
/// ```
///
/// The second term grows with the tick by itself and the later ones do not, so they take different [`TickFactors`].
///
/// A long tick could make the forces overshoot their goal and grow without bound, so their factor is capped. They
/// balance the *drag*, the share of the head's movement that a tail loses in each tick. That is weakened as much as
/// they are, which keeps the lag.
fn write_forces(writer: &mut LaneWriter, physbone: &PhysBone, at: CurvePositions) {
    let lane = writer.lane;
    let gravity = physbone.gravity.at(at.bone).clamp(-1.0, 1.0);
    // Version 1.0 displaces the tail downwards, and version 1.1 turns the target downwards.
    let (fall, target_share) = match physbone.version.exhaustive() {
        PhysBoneVersion::V1_0 => (gravity, 0.0),
        PhysBoneVersion::V1_1 => (0.0, gravity),
    };
    let falloff = if gravity == 0.0 { 0.0 } else { at.share(&physbone.gravity_falloff) };
    let simplified = matches!(physbone.integration.exhaustive(), Integration::Simplified);
    writer.settings.gravity_turn.0[lane] = target_share as f32;
    writer.settings.gravity_falloff.0[lane] = falloff as f32;
    writer.masks.simplified |= writer.bit(simplified);
    writer.masks.falls |= writer.bit(fall != 0.0);
    writer.masks.falloff |= writer.bit(falloff > 0.0);

    let Coefficients { keep, pull, stiffness, fall, liveliness } = Coefficients::new(physbone, at, fall);
    writer.masks.rings |= writer.bit(keep > RINGING_KEEP);
    let drag = 1.0 - keep - pull - stiffness;
    // Gravity across a bone can overshoot as the pull can. Gravity that also lengthens it cannot.
    let most_force = (1.0 / (pull + if simplified { fall.abs() } else { 0.0 })).max(1.0);
    for (rates, length) in writer.strides() {
        let factors = TickFactors::new(keep, length);
        let force = factors.force.min(most_force);
        rates.keep.0[lane] = factors.keep as f32;
        rates.follow.0[lane] = (1.0 - factors.keep - drag * force / length) as f32;
        rates.pull.0[lane] = (force * pull) as f32;
        rates.stiffness.0[lane] = (force * stiffness).min(1.0 - force * pull) as f32;
        rates.gravity.0[lane] = (force * fall) as f32;
        // Each of these is a share that is kept in a sixtieth of a second, or one minus such a share.
        rates.stretch_motion.0[lane] = share_over(at.share(&physbone.stretch_motion), length) as f32;
        rates.grab_movement.0[lane] = (1.0 - share_over(1.0 - at.share(&physbone.grab_movement), length)) as f32;
        rates.strain_keep.0[lane] = share_over(STRAIN_KEEP, length) as f32;
        rates.least_free_length.0[lane] = share_over(keep / most_swing_keep(liveliness), length) as f32;
    }
}
