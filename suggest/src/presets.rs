//! How each kind moves, and how that becomes a PhysBone's numbers for a strand of any length.

use glam::DVec3;
use tassel_model::description::{LimitType, MultiChild, PhysBone};

use crate::groups::Group;
use crate::kind::Kind;
use crate::numbers::rounded;
use crate::strand::Strand;

/// The seconds in the tick that a PhysBone's numbers are given for.
const TICK: f64 = 1.0 / 60.0;
/// How far gravity may take a tip from where it was modelled, at rest.
const SAG: f64 = 0.004;

pub struct Preset {
    /// For a strand of three bones, 30 cm long.
    pull: f64,
    spring: f64,
    gravity: f64,
    /// How far it trails behind a body that moves at a metre a second, in degrees, were there no limit.
    trail: f64,
    /// For a strand of one bone, in degrees.
    limit: Option<f64>,
    /// The least, the one without a mesh, and the most.
    pub radii: [f64; 3],
}

impl Preset {
    pub fn of(kind: Kind) -> Self {
        let (pull, spring, gravity, trail, limit, radii) = match kind {
            Kind::Hair => (0.18, 0.8, 0.9, 42.0, Some(70.0), [0.005, 0.02, 0.035]),
            Kind::ShortHair => (0.18, 0.72, 0.4, 30.0, Some(22.0), [0.002, 0.008, 0.012]),
            Kind::Tuft => (0.2, 0.8, 0.0, 26.0, Some(25.0), [0.002, 0.008, 0.02]),
            Kind::Skirt => (0.18, 0.65, 0.5, 24.0, None, [0.014, 0.014, 0.014]),
            Kind::Cape => (0.14, 0.6, 0.7, 35.0, None, [0.012, 0.025, 0.025]),
            Kind::Sleeve => (0.14, 0.6, 0.8, 25.0, None, [0.005, 0.015, 0.02]),
            Kind::Tail => (0.19, 0.8, 0.2, 44.0, Some(70.0), [0.01, 0.035, 0.07]),
            Kind::Ear => (0.22, 0.82, 0.0, 24.0, Some(25.0), [0.002, 0.01, 0.02]),
            Kind::Ribbon => (0.13, 0.7, 0.6, 42.0, Some(50.0), [0.003, 0.01, 0.015]),
            Kind::Bow => (0.22, 0.75, 0.0, 22.0, Some(18.0), [0.002, 0.008, 0.01]),
            Kind::Accessory => (0.12, 0.8, 0.6, 45.0, Some(45.0), [0.002, 0.008, 0.02]),
            Kind::Wing => (0.28, 0.7, 0.0, 10.0, Some(18.0), [0.005, 0.02, 0.03]),
        };
        Self { pull, spring, gravity, trail, limit, radii }
    }

    /// The forces and the limit for the strands of `group`, on a body of this `size`.
    pub fn physbone(&self, group: &Group, size: f64) -> PhysBone {
        let typical = group.typical();
        let share = |value: f64| (rounded(value, 0.01) as f32).into();
        let bones = typical.depth as f64;
        // A longer pendulum is slower, and each further bone adds its own give.
        let pull = (self.pull * (0.3 * size / typical.length * bones / 3.0).sqrt()).clamp(0.08, 0.5);

        let mut bone = PhysBone::new(typical.root);
        bone.pull = share(pull);
        bone.spring = share(self.spring.min(calmest_spring(pull, bones)));
        bone.immobile = share(self.immobile(typical, pull, size));
        if self.gravity > 0.0 {
            bone.gravity = share(self.gravity);
            bone.gravity_falloff =
                share(group.strands.iter().map(|strand| self.falloff(strand, size)).fold(0.0, f64::max));
        }
        if let Some(limit) = self.limit {
            bone.limit_type = LimitType::Angle;
            // Bends add up along a strand, so each of many bones needs less.
            bone.max_angle_x = (rounded(limit / bones.min(16.0).sqrt().sqrt(), 1.0) as f32).to_radians().into();
        }
        bone
    }

    /// At a steady speed v a tail lags by v·tick/pull, less the immobile share. That turns its bone by the lag over the
    /// bone's length, and all below turns with it: for n equal bones the tip moves by (n + 1)·n/2 lags.
    fn immobile(&self, strand: &Strand, pull: f64, size: f64) -> f64 {
        let bones = strand.depth as f64;
        let free_trail = (bones + 1.0) * bones / 2.0 * (size * TICK / pull) / strand.length;
        (1.0 - self.trail.to_radians() / free_trail).clamp(0.0, 0.95)
    }

    /// A shape is modelled under gravity already. So at rest a strand keeps only what does not show: more, the
    /// straighter it hangs. Gravity g turns a bone by about g/(1 − g) times the sine of its angle from straight down.
    fn falloff(&self, strand: &Strand, size: f64) -> f64 {
        let mut swings = vec![0.0; strand.depth];
        for bone in &strand.bones {
            let sine = (bone.tail - bone.head).normalize().cross(DVec3::Y).length();
            swings[bone.depth] = f64::max(swings[bone.depth], sine * bone.reach);
        }
        let kept = SAG * size / (SAG * size + swings.iter().sum::<f64>()) / self.gravity;
        1.0 - (kept.min(0.5) * 20.0).floor() / 20.0
    }
}

/// The most spring that does not whip. A bone's damping ratio is √((1 − spring) / pull) / 2. Below 0.7 it swings farther
/// than its parent at some rate, and a long strand multiplies that from bone to bone.
fn calmest_spring(pull: f64, bones: f64) -> f64 {
    let damping_ratio = (0.2 + 0.05 * bones).min(0.7);
    (1.0 - 4.0 * damping_ratio * damping_ratio * pull).max(0.2)
}

/// What a fork aims at.
pub fn multi_child(strand: &Strand) -> MultiChild {
    if strand.is_forked { MultiChild::Average } else { MultiChild::Ignore }
}
