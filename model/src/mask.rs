//! What a layer may move.

use tassel_humanoid::HumanBone;

/// A group of humanoid bones that a [`Mask`] allows or blocks as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum BodyPart {
    /// The hips' translation.
    Root,
    /// The hips' rotation, the spine and the chest.
    Body,
    /// The neck, head, eyes and jaw.
    Head,
    /// From the left thigh to its toes.
    LeftLeg,
    /// From the right thigh to its toes.
    RightLeg,
    /// From the left shoulder to its hand.
    LeftArm,
    /// From the right shoulder to its hand.
    RightArm,
    /// The left hand's fingers.
    LeftFingers,
    /// The right hand's fingers.
    RightFingers,
}

impl BodyPart {
    /// Every part, in the order of a Unity mask's `m_Mask`.
    pub const ALL: &[Self] = &[
        Self::Root,
        Self::Body,
        Self::Head,
        Self::LeftLeg,
        Self::RightLeg,
        Self::LeftArm,
        Self::RightArm,
        Self::LeftFingers,
        Self::RightFingers,
    ];

    /// Its name in a setup file, such as `left_arm`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Root => "root",
            Self::Body => "body",
            Self::Head => "head",
            Self::LeftLeg => "left_leg",
            Self::RightLeg => "right_leg",
            Self::LeftArm => "left_arm",
            Self::RightArm => "right_arm",
            Self::LeftFingers => "left_fingers",
            Self::RightFingers => "right_fingers",
        }
    }

    /// The part with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|part| part.name() == name)
    }

    /// The part that governs `bone`'s rotation.
    pub fn of(bone: HumanBone) -> Self {
        use HumanBone::*;
        match bone {
            Hips | Spine | Chest | UpperChest => Self::Body,
            Neck | Head | LeftEye | RightEye | Jaw => Self::Head,
            LeftUpperLeg | LeftLowerLeg | LeftFoot | LeftToes => Self::LeftLeg,
            RightUpperLeg | RightLowerLeg | RightFoot | RightToes => Self::RightLeg,
            LeftShoulder | LeftUpperArm | LeftLowerArm | LeftHand => Self::LeftArm,
            RightShoulder | RightUpperArm | RightLowerArm | RightHand => Self::RightArm,
            finger if finger.name().starts_with("left") => Self::LeftFingers,
            _ => Self::RightFingers,
        }
    }
}

/// Limits what a layer moves. The default allows every body part and node.
///
/// A humanoid bone obeys its body part, and any node can be disabled. Every mask blocks the avatar's own transform:
/// the one top node of a skeleton, unless that is a humanoid bone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mask {
    /// The body parts that are allowed.
    pub body: Vec<BodyPart>,
    /// Nodes that are blocked, each without its children. A path such as `Hips/Tail` starts at the top of the
    /// skeleton or just below it. Failing that, it names every node whose own path ends so, and may be a single name.
    pub disabled: Vec<String>,
}

impl Mask {
    /// Allows these body parts, and every node that is no humanoid bone.
    pub fn new(body: impl IntoIterator<Item = BodyPart>) -> Self {
        Self { body: body.into_iter().collect(), disabled: Vec::new() }
    }

    /// This mask, with the node at `path` blocked too.
    pub fn disable(mut self, path: impl Into<String>) -> Self {
        self.disabled.push(path.into());
        self
    }
}

impl Default for Mask {
    fn default() -> Self {
        Self::new(BodyPart::ALL.iter().copied())
    }
}
