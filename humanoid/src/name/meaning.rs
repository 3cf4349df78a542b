//! What a name can mean.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Finger {
    Thumb,
    Index,
    Middle,
    Ring,
    Little,
}

/// A part of the body. Within the trunk, an arm or a leg, parts are in their order from the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Root,
    Hips,
    /// Without a side. With one it is a thigh.
    Hip,
    Pelvis,
    Spine,
    Chest,
    UpperChest,
    Neck,
    Head,
    Skull,
    Eye,
    Jaw,
    Clavicle,
    /// The clavicle in most rigs, and the upper arm in some.
    Shoulder,
    UpperArm,
    /// Any bone of an arm.
    Arm,
    LowerArm,
    Wrist,
    Hand,
    Palm,
    Finger,
    UpperLeg,
    /// Any bone of a leg.
    Leg,
    LowerLeg,
    Foot,
    Ball,
    Toes,
}

/// What a joint is for. Where a name has words of several kinds, the last kind here wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    #[default]
    Bone,
    /// Part of an animator's control rig, which often copies the whole skeleton.
    Control,
    /// An end marker, or the last bone of a finger.
    Tip,
    End,
    /// A twist or corrective bone.
    Helper,
    Accessory,
}
