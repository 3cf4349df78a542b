//! One strand, taken out of its avatar and brought to a standard size and bearing.

use glam::{DMat3, DVec3};

use super::bones::{Bone, Bones};
use super::forces::Forces;
use super::strands::Strand;
use crate::Rig;
use crate::description::{Immobile, Integration, Limit, PhysBoneVersion};

/// The most bones of a strand that are run. The others continue the last one's correction.
pub const MAX_BONES: usize = 64;
/// The most bones above a strand that are run with it.
const MAX_ABOVE: usize = 8;
/// A line is scaled so that its mean bone, or a quarter of its length if that is more, has this length in metres.
pub const UNIT: f64 = 0.05;
const NEARLY_IMMOBILE: f64 = 0.85;
/// Lines are equal if all their numbers agree to this.
const GRAIN: f64 = 1e-3;

/// A strand's bones, after those that it hangs from. The first head is at the origin.
pub struct Line {
    pub bones: Vec<Bone>,
    /// How many of the bones are above the strand. They have been fitted already.
    pub above: usize,
    pub version: PhysBoneVersion,
    pub integration: Integration,
    pub immobile_type: Immobile,
    pub may_have_center: bool,
}

impl Line {
    pub fn new(rig: &Rig, strand: &Strand, all: &Bones) -> Self {
        let physbone = &rig.description().physbones[strand.physbone];
        let parent = |bone: &&Bone| bone.parent.map(|parent| &all[&parent]);
        let upwards = std::iter::successors(Some(&all[&strand.nodes[0]]), parent);
        let mut bones: Vec<Bone> = upwards.skip(1).take(MAX_ABOVE).cloned().collect();
        bones.reverse();
        let above = bones.len();
        bones.extend(strand.nodes.iter().take(MAX_BONES).map(|node| all[node].clone()));
        let is_immobile = bones[above..].iter().any(|bone| bone.numbers.immobile > 0.0);
        let mut line = Self {
            bones,
            above,
            version: physbone.version,
            integration: physbone.integration,
            immobile_type: physbone.immobile_type,
            may_have_center: is_immobile && strand.center(rig).is_some(),
        };
        line.standardize();
        line
    }

    /// The strand's own bones.
    pub fn own(&self) -> &[Bone] {
        &self.bones[self.above..]
    }

    /// Whether its author has taken the avatar's travel away. Games travel far faster than a fit's motions do, so only a
    /// centre will do for that, though it takes the avatar's turns away too.
    pub fn ignores_travel(&self) -> bool {
        self.immobile_type == Immobile::World && self.own().iter().all(|bone| bone.numbers.immobile >= NEARLY_IMMOBILE)
    }

    /// Neither model cares for size, for a turn about the vertical or for a mirror. Without those, the strands round
    /// a skirt are equal, and so are a left and a right pigtail.
    fn standardize(&mut self) {
        let origin = self.bones[0].head;
        let length: f64 = self.own().iter().map(|bone| bone.vector.length()).sum();
        let scale = UNIT * self.own().len().min(4) as f64 / length;
        for bone in &mut self.bones {
            // A bone that dwarfs the strand must not leave the range of the solver's numbers.
            bone.head = ((bone.head - origin) * scale).clamp_length_max(1e3);
            bone.vector = (bone.vector * scale).clamp_length_max(1e3);
        }

        let features = |bone: &Bone| [bone.vector / UNIT, bone.head / UNIT, bone.limit_center];
        let features: Vec<DVec3> = self.bones.iter().flat_map(features).collect();
        let level = features.iter().map(|feature| feature.with_y(0.0)).find(|level| level.length() > 10.0 * GRAIN);
        let forward = level.map_or(DVec3::Z, DVec3::normalize);
        let side = DVec3::Y.cross(forward);
        let lean = features.iter().map(|feature| feature.dot(side)).find(|lean| lean.abs() > 10.0 * GRAIN);
        let turn = DMat3::from_cols(side * lean.map_or(1.0, f64::signum), DVec3::Y, forward).transpose();
        for bone in &mut self.bones {
            for vector in [&mut bone.head, &mut bone.vector, &mut bone.limit_center, &mut bone.limit_axis] {
                *vector = turn * *vector;
            }
        }
    }

    /// The same for lines that need only one fit.
    pub fn key(&self) -> Vec<i64> {
        let kinds = [self.version as u8, self.integration as u8, self.immobile_type as u8, self.may_have_center.into()];
        let mut numbers = Vec::from(kinds.map(f64::from));
        numbers.push(self.above as f64);
        for bone in &self.bones {
            let own = &bone.numbers;
            numbers.extend([own.pull, own.liveliness, own.stiffness, own.gravity, own.falloff, own.immobile]);
            numbers.extend([own.max_stretch, own.max_squish, own.stretch_motion]);
            let Forces { strength, keep, gravity, .. } = bone.forces;
            numbers.extend([strength, keep, gravity, u8::from(bone.has_center).into()]);
            numbers.extend([bone.head / UNIT, bone.vector / UNIT].iter().flat_map(DVec3::to_array));
            // The axis of a pitch has no sign, and these products have none either.
            let axis = bone.limit_axis;
            let unsigned = [axis * axis, axis * DVec3::new(axis.y, axis.z, axis.x)];
            let (angles, axes) = match bone.joint.limit {
                Limit::Cone { angle } => ([angle, -1.0], [DVec3::ZERO; 2]),
                Limit::Hinge { angle } => ([angle, 0.0], unsigned),
                Limit::Spherical { pitch, yaw } => ([pitch, yaw], unsigned),
                _ => ([-1.0; 2], [DVec3::ZERO; 2]),
            };
            numbers.extend(angles.map(f64::from));
            numbers.extend([bone.limit_center, axes[0], axes[1]].iter().flat_map(DVec3::to_array));
        }
        numbers.iter().map(|number| (number / GRAIN).round() as i64).collect()
    }
}
