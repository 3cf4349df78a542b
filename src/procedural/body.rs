//! The skeleton and its colliders.

use crate::Transform;
use crate::description::HumanBone::{
    *, {self},
};
use crate::description::{Collider, Description, Shape};

pub(super) const ROOT: usize = 0;
pub(super) const HIP_HEIGHT: f32 = 0.92;

/// The left side's bones, and the trunk's, each from its parent. The right side mirrors them.
const OFFSETS: &[(HumanBone, [f32; 3])] = &[
    (Hips, [0.0, HIP_HEIGHT, 0.0]),
    (Spine, [0.0, 0.08, 0.0]),
    (Chest, [0.0, 0.11, 0.0]),
    (UpperChest, [0.0, 0.11, 0.0]),
    (Neck, [0.0, 0.15, -0.01]),
    (Head, [0.0, 0.08, 0.01]),
    (LeftEye, [0.03, 0.08, 0.07]),
    (LeftUpperLeg, [0.08, -0.05, 0.0]),
    (LeftLowerLeg, [0.0, -0.39, 0.0]),
    (LeftFoot, [0.0, -0.4, 0.0]),
    (LeftToes, [0.0, -0.06, 0.12]),
    (LeftShoulder, [0.03, 0.1, -0.01]),
    (LeftUpperArm, [0.12, 0.0, 0.0]),
    (LeftLowerArm, [0.25, 0.0, 0.0]),
    (LeftHand, [0.23, 0.0, 0.0]),
    (LeftThumbMetacarpal, [0.015, -0.01, 0.02]),
    (LeftThumbProximal, [0.025, 0.0, 0.025]),
    (LeftThumbDistal, [0.02, 0.0, 0.02]),
    (LeftIndexProximal, [0.08, 0.0, 0.025]),
    (LeftIndexIntermediate, [0.035, 0.0, 0.0]),
    (LeftIndexDistal, [0.022, 0.0, 0.0]),
    (LeftMiddleProximal, [0.082, 0.0, 0.007]),
    (LeftMiddleIntermediate, [0.038, 0.0, 0.0]),
    (LeftMiddleDistal, [0.024, 0.0, 0.0]),
    (LeftRingProximal, [0.078, 0.0, -0.011]),
    (LeftRingIntermediate, [0.035, 0.0, 0.0]),
    (LeftRingDistal, [0.022, 0.0, 0.0]),
    (LeftLittleProximal, [0.072, 0.0, -0.028]),
    (LeftLittleIntermediate, [0.028, 0.0, 0.0]),
    (LeftLittleDistal, [0.018, 0.0, 0.0]),
];

/// The colliders that chains choose from, by index.
#[derive(Default)]
pub(super) struct Colliders {
    pub head: Vec<usize>,
    pub torso: Vec<usize>,
    pub hips: Vec<usize>,
    pub arms: Vec<usize>,
    pub legs: Vec<usize>,
}

/// `bone` with the sign of its X, and then the same of its twin on the right, if it has one.
pub(super) fn both_sides(bone: HumanBone) -> impl Iterator<Item = (HumanBone, f32)> {
    let twin = bone.name().strip_prefix("left").and_then(|part| HumanBone::from_name(&format!("right{part}")));
    [(bone, 1.0)].into_iter().chain(twin.map(|twin| (twin, -1.0)))
}

pub(super) fn node_of(body: &Description, bone: HumanBone) -> usize {
    body.humanoid.get(bone).expect("the body has every bone but the jaw")
}

/// The nodes and the bone map.
pub(super) fn skeleton() -> Description {
    let mut body = Description::default();
    body.add_node("Root", None, Transform::IDENTITY);
    for &(left, [x, y, z]) in OFFSETS {
        for (bone, side) in both_sides(left) {
            let parent = bone.parent().map_or(ROOT, |parent| node_of(&body, parent));
            let node = body.add_node(bone.name(), Some(parent), Transform::from_translation([side * x, y, z]));
            body.humanoid.insert(bone, node);
        }
    }
    body
}

pub(super) fn add_colliders(body: &mut Description) -> Colliders {
    let mut add = |group: &mut Vec<usize>, left: HumanBone, radius: f32, start: [f32; 3], end: [f32; 3]| {
        for (bone, side) in both_sides(left) {
            let [start, end] = [start, end].map(|[x, y, z]| [side * x, y, z]);
            let shape = if start == end {
                Shape::Sphere { center: start, radius }
            } else {
                Shape::Capsule { start, end, radius }
            };
            let mut collider = Collider::new(node_of(body, bone), shape);
            collider.name = bone.name().into();
            group.push(body.add_collider(collider));
        }
    };
    let mut all = Colliders::default();
    add(&mut all.head, Head, 0.095, [0.0, 0.09, 0.0], [0.0, 0.09, 0.0]);
    add(&mut all.head, Neck, 0.04, [0.0; 3], [0.0, 0.06, 0.0]);
    add(&mut all.torso, Spine, 0.095, [0.0; 3], [0.0, 0.14, 0.0]);
    add(&mut all.torso, UpperChest, 0.085, [-0.05, 0.04, 0.0], [0.05, 0.04, 0.0]);
    add(&mut all.hips, Hips, 0.11, [0.0, -0.03, 0.0], [0.0, -0.03, 0.0]);
    add(&mut all.arms, LeftUpperArm, 0.042, [0.0; 3], [0.23, 0.0, 0.0]);
    add(&mut all.arms, LeftLowerArm, 0.032, [0.0; 3], [0.22, 0.0, 0.0]);
    add(&mut all.legs, LeftUpperLeg, 0.068, [0.0, -0.03, 0.0], [0.0, -0.36, 0.0]);
    add(&mut all.legs, LeftLowerLeg, 0.05, [0.0; 3], [0.0, -0.37, 0.0]);
    all
}
