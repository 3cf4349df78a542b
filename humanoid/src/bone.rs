//! The humanoid bones of VRM 1.0.

macro_rules! human_bones {
    ($($variant:ident $name:literal,)*) => {
        /// A humanoid bone, as VRM 1.0 names it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum HumanBone {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl HumanBone {
            /// Every bone, parents before their children.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The VRM 1.0 name, such as `leftUpperArm`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

human_bones! {
    Hips "hips",
    Spine "spine",
    Chest "chest",
    UpperChest "upperChest",
    Neck "neck",
    Head "head",
    LeftEye "leftEye",
    RightEye "rightEye",
    Jaw "jaw",
    LeftUpperLeg "leftUpperLeg",
    LeftLowerLeg "leftLowerLeg",
    LeftFoot "leftFoot",
    LeftToes "leftToes",
    RightUpperLeg "rightUpperLeg",
    RightLowerLeg "rightLowerLeg",
    RightFoot "rightFoot",
    RightToes "rightToes",
    LeftShoulder "leftShoulder",
    LeftUpperArm "leftUpperArm",
    LeftLowerArm "leftLowerArm",
    LeftHand "leftHand",
    RightShoulder "rightShoulder",
    RightUpperArm "rightUpperArm",
    RightLowerArm "rightLowerArm",
    RightHand "rightHand",
    LeftThumbMetacarpal "leftThumbMetacarpal",
    LeftThumbProximal "leftThumbProximal",
    LeftThumbDistal "leftThumbDistal",
    LeftIndexProximal "leftIndexProximal",
    LeftIndexIntermediate "leftIndexIntermediate",
    LeftIndexDistal "leftIndexDistal",
    LeftMiddleProximal "leftMiddleProximal",
    LeftMiddleIntermediate "leftMiddleIntermediate",
    LeftMiddleDistal "leftMiddleDistal",
    LeftRingProximal "leftRingProximal",
    LeftRingIntermediate "leftRingIntermediate",
    LeftRingDistal "leftRingDistal",
    LeftLittleProximal "leftLittleProximal",
    LeftLittleIntermediate "leftLittleIntermediate",
    LeftLittleDistal "leftLittleDistal",
    RightThumbMetacarpal "rightThumbMetacarpal",
    RightThumbProximal "rightThumbProximal",
    RightThumbDistal "rightThumbDistal",
    RightIndexProximal "rightIndexProximal",
    RightIndexIntermediate "rightIndexIntermediate",
    RightIndexDistal "rightIndexDistal",
    RightMiddleProximal "rightMiddleProximal",
    RightMiddleIntermediate "rightMiddleIntermediate",
    RightMiddleDistal "rightMiddleDistal",
    RightRingProximal "rightRingProximal",
    RightRingIntermediate "rightRingIntermediate",
    RightRingDistal "rightRingDistal",
    RightLittleProximal "rightLittleProximal",
    RightLittleIntermediate "rightLittleIntermediate",
    RightLittleDistal "rightLittleDistal",
}

impl HumanBone {
    /// The bone with this VRM 1.0 name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|bone| bone.name() == name)
    }

    /// Whether VRM 1.0 requires it of every humanoid.
    pub fn is_required(self) -> bool {
        use HumanBone::*;
        let is_leg = matches!(self, LeftUpperLeg | LeftLowerLeg | LeftFoot | RightUpperLeg | RightLowerLeg | RightFoot);
        let is_arm = matches!(self, LeftUpperArm | LeftLowerArm | LeftHand | RightUpperArm | RightLowerArm | RightHand);
        is_leg || is_arm || matches!(self, Hips | Spine | Head)
    }

    /// The bone above it in a skeleton that has every bone. `None` for the hips.
    pub fn parent(self) -> Option<Self> {
        use HumanBone::*;
        let after_fingers_start = (self as usize).checked_sub(LeftThumbMetacarpal as usize);
        let starts_finger = after_fingers_start.is_some_and(|index| index % 3 == 0);
        Some(match self {
            Hips => return None,
            LeftEye | RightEye | Jaw => Head,
            LeftUpperLeg | RightUpperLeg => Hips,
            LeftShoulder | RightShoulder => UpperChest,
            _ if starts_finger && self < RightThumbMetacarpal => LeftHand,
            _ if starts_finger => RightHand,
            _ => Self::ALL[self as usize - 1],
        })
    }
}
