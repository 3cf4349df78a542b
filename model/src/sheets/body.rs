//! The wearer at rest: which way is up, how large it is, and where its legs are.

use glam::{DVec2, DVec3};

use super::tree::Tree;
use crate::description::{Description, HumanBone};

/// From hip joint to ankle, in metres. The search's lengths are given for this standard body, and scaled to others.
pub const STANDARD_LEG: f64 = 0.8;
/// The cosine of the most that a body may lean and still stand along one of the space's axes.
const UPRIGHT: f64 = 0.95;

/// An upright line that strands hang round.
#[derive(Clone, Copy)]
pub struct Axis {
    pub origin: DVec3,
    pub up: DVec3,
    pub forward: DVec3,
    /// The wearer's size, as a multiple of the standard body's.
    pub size: f64,
}

impl Axis {
    /// Where `point` lies, seen from above: forwards, and to the side.
    pub fn flat(&self, point: DVec3) -> DVec2 {
        let offset = point - self.origin;
        DVec2::new(offset.dot(self.forward), offset.dot(self.up.cross(self.forward)))
    }

    /// From the axis straight out to `point`.
    pub fn outwards(&self, point: DVec3) -> DVec3 {
        (point - self.origin).reject_from_normalized(self.up)
    }

    pub fn radius(&self, point: DVec3) -> f64 {
        self.flat(point).length()
    }

    pub fn height(&self, point: DVec3) -> f64 {
        (point - self.origin).dot(self.up)
    }
}

/// A thigh or a shin.
#[derive(Clone, Copy)]
pub struct Limb {
    pub bone: HumanBone,
    pub node: usize,
    pub start: DVec3,
    pub end: DVec3,
}

pub struct Body {
    /// Through the point between the hip joints, from which its heights count.
    pub axis: Axis,
    pub thighs: [Limb; 2],
    pub shins: [Limb; 2],
    /// The base of the neck.
    neck: DVec3,
    /// The height of the head's joint.
    pub head_height: f64,
}

impl Body {
    /// `None` unless the bone map has two legs with knees, side by side.
    pub fn new(description: &Description, tree: &Tree) -> Option<Self> {
        use HumanBone::*;
        let position = |bone| description.humanoid.get(bone).map(|node| tree.position(node));
        let leg = |upper, lower, foot| {
            let (hip, knee) = position(upper).zip(position(lower))?;
            let ankle = position(foot).unwrap_or(2.0 * knee - hip);
            let thigh = Limb { bone: upper, node: description.humanoid.get(upper)?, start: hip, end: knee };
            Some((thigh, Limb { bone: lower, node: description.humanoid.get(lower)?, start: knee, end: ankle }))
        };
        let left = leg(LeftUpperLeg, LeftLowerLeg, LeftFoot)?;
        let right = leg(RightUpperLeg, RightLowerLeg, RightFoot)?;
        let (thighs, shins) = ([left.0, right.0], [left.1, right.1]);

        let origin = left.0.start.midpoint(right.0.start);
        let legs: f64 = thighs.iter().chain(&shins).map(|limb| limb.start.distance(limb.end)).sum();
        let size = legs / (2.0 * STANDARD_LEG);
        let head = position(Head).or(position(Neck));
        // Legs may be bent at rest, so the trunk says which way is up.
        let up = head.map_or(origin - left.1.end.midpoint(right.1.end), |head| head - origin).try_normalize()?;
        let axes = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let up = axes.into_iter().find(|axis| axis.dot(up) > UPRIGHT).unwrap_or(up);
        let handedness =
            tree.rest[left.0.node].matrix3.determinant().max(tree.rest[right.0.node].matrix3.determinant());
        let forward = ((left.0.start - right.0.start).cross(up) * handedness.signum()).try_normalize()?;
        let axis = Axis { origin, up, forward, size };

        let neck = position(Neck).or(head).unwrap_or(origin + up * 0.5 * size);
        let head_height = head.map_or(0.6 * size, |head| axis.height(head));
        (size > 1e-4 && axis.height(neck) > 0.0).then_some(Self { axis, thighs, shins, neck, head_height })
    }

    /// How far up the trunk `point` is, from 0 at the hip joints to 1 at the neck.
    pub fn share_of_trunk(&self, point: DVec3) -> f64 {
        self.axis.height(point) / self.axis.height(self.neck)
    }

    /// The axis, moved to the middle of the trunk at the height of `point`.
    pub fn axis_at(&self, point: DVec3) -> Axis {
        let lean = self.axis.outwards(self.neck) * self.share_of_trunk(point).clamp(0.0, 1.0);
        Axis { origin: self.axis.origin + lean, ..self.axis }
    }

    /// The mean length of the thighs.
    pub fn thigh_length(&self) -> f64 {
        self.thighs.iter().map(|thigh| thigh.start.distance(thigh.end)).sum::<f64>() / 2.0
    }

    /// From the axis to a hip joint.
    pub fn half_width(&self) -> f64 {
        self.axis.radius(self.thighs[0].start)
    }
}

/// The parts of a body that sheets tell apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Region {
    Trunk,
    Shoulder,
    Neck,
    Head,
    Arm,
    Thigh,
    Shin,
    Foot,
}

impl Region {
    pub fn of(bone: HumanBone) -> Self {
        use HumanBone::*;
        match bone {
            Hips | Spine | Chest | UpperChest => Self::Trunk,
            LeftShoulder | RightShoulder => Self::Shoulder,
            Neck => Self::Neck,
            Head | LeftEye | RightEye | Jaw => Self::Head,
            LeftUpperLeg | RightUpperLeg => Self::Thigh,
            LeftLowerLeg | RightLowerLeg => Self::Shin,
            LeftFoot | LeftToes | RightFoot | RightToes => Self::Foot,
            _ => Self::Arm,
        }
    }
}
