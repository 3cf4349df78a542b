//! Palm and finger colliders, sized from a humanoid's skeleton.

use glam::DVec3;
use tassel_model::description::{Description, Hand, HandCollider, HumanBone, Shape};

use super::tree::Tree;

/// The rig's hand colliders: all of the left hand's, then the right's, each with its palm first.
pub(super) fn hand_colliders(description: &Description, tree: &Tree) -> Vec<HandCollider> {
    let of_hand = |hand: Hand| match &description.hands {
        Some(given) => given.iter().filter(|part| part.hand == hand).copied().collect(),
        None => from_skeleton(description, tree, hand).unwrap_or_default(),
    };
    [of_hand(Hand::Left), of_hand(Hand::Right)].concat()
}

fn from_skeleton(description: &Description, tree: &Tree, hand: Hand) -> Option<Vec<HandCollider>> {
    use HumanBone::*;
    let (wrist, elbow, first_finger) = match hand {
        Hand::Left => (LeftHand, LeftLowerArm, LeftThumbMetacarpal),
        Hand::Right => (RightHand, RightLowerArm, RightThumbMetacarpal),
    };
    let map = &description.humanoid;
    let wrist = map.get(wrist)?;
    let position = |node: usize| tree.rest[node].translation;
    let local = |node: usize, point: DVec3| {
        let local = tree.rest[node].inverse().transform_point3(point).as_vec3();
        local.is_finite().then(|| local.to_array())
    };
    // A hand has five fingers of three bones each, which follow each other in the list of bones.
    let fingers: Vec<Vec<usize>> = HumanBone::ALL[first_finger as usize..][..15]
        .chunks(3)
        .map(|bones| bones.iter().filter_map(|&bone| map.get(bone)).collect())
        .collect();
    let knuckles: Vec<DVec3> =
        fingers[1..].iter().filter_map(|finger| finger.first()).map(|&node| position(node)).collect();
    // Without fingers, a palm is about a third of the forearm.
    let palm = match knuckles.len() {
        0 => (position(wrist) - position(map.get(elbow)?)) / 3.0,
        count => knuckles.iter().sum::<DVec3>() / count as f64 - position(wrist),
    };
    let center = local(wrist, position(wrist) + palm * 0.6)?;
    let mut parts =
        vec![HandCollider::new(hand, wrist, Shape::Sphere { center, radius: (palm.length() * 0.45) as f32 })];
    for finger in &fingers {
        // One capsule covers the last two bones, whose tip the skeleton does not mark.
        let (node, to_tip) = match finger[..] {
            [.., before, last] => (before, (position(last) - position(before)) * 1.8),
            [only] => (only, palm * 0.7),
            [] => continue,
        };
        if let Some(end) = local(node, position(node) + to_tip) {
            let shape = Shape::Capsule { start: [0.0; 3], end, radius: (palm.length() * 0.12) as f32 };
            parts.push(HandCollider::new(hand, node, shape));
        }
    }
    Some(parts)
}
