//! Springs that are fitted to PhysBones.

#[cfg(feature = "import")]
mod avatars;
mod colliders;
mod motion;
mod structure;
mod table;

use std::collections::BTreeSet;

use glam::{DVec3, Vec3};
use tassel::Rig;
use tassel::description::Description;
use tassel::fit::{self, Fitted};

use crate::scene::*;

/// Fits a description, and checks what must hold of every result.
#[track_caller]
fn fitted(description: &Description) -> Fitted {
    let fitted = fit::springs(description).unwrap();
    let result = &fitted.description;
    assert!(result.physbones.is_empty() && result.sheets.is_empty());
    assert_eq!(result.nodes, description.nodes);

    let mut listed = BTreeSet::new();
    for joint in result.springs.iter().flat_map(|spring| &spring.joints) {
        assert!(listed.insert(joint.node), "node {} is in two springs", joint.node);
        assert!(joint.stiffness >= 0.0 && joint.gravity_power >= 0.0 && joint.hit_radius >= 0.0, "{joint:?}");
        assert!((0.0..=1.0).contains(&joint.drag), "{joint:?}");
    }
    assert!(fitted.chains.iter().all(|chain| (0.0..=std::f32::consts::PI).contains(&chain.angle)));

    let [before, after] = [description, result].map(joints);
    assert_eq!(before.len(), after.len(), "the same nodes swing");
    for ((node, tail), (twin, twin_tail)) in before.into_iter().zip(after) {
        assert_eq!(node, twin, "the same nodes swing");
        assert_at(twin_tail, tail, 1e-5 * tail.length());
    }
    fitted
}

/// Each node that swings, with its tail in its own space.
fn joints(description: &Description) -> Vec<(usize, DVec3)> {
    let rig = Rig::compile(description).unwrap();
    let mut joints = Vec::from_iter(rig.joints().map(|(node, tail)| (node, Vec3::from(tail).as_dvec3())));
    joints.sort_by_key(|joint| joint.0);
    joints
}

/// The angle between each bone of a scene's first avatar and the same bone of its second, in degrees.
fn angles_apart(scene: &mut Scene, joints: &[(usize, DVec3)]) -> Vec<f64> {
    let angle = |&(node, tail): &(usize, DVec3)| {
        let [own, twin] = [0, 1].map(|avatar| scene.matrix(avatar, node).transform_vector3(tail));
        angle_between(own, twin)
    };
    joints.iter().map(angle).collect()
}

fn rms(values: &[f64]) -> f64 {
    (values.iter().map(|value| value * value).sum::<f64>() / values.len() as f64).sqrt()
}

/// The one loss that has these words.
#[track_caller]
fn loss<'a>(fitted: &'a Fitted, words: &str) -> &'a str {
    let found: Vec<&String> = fitted.losses.iter().filter(|loss| loss.contains(words)).collect();
    assert_eq!(found.len(), 1, "{words:?} in {:#?}", fitted.losses);
    found[0]
}
