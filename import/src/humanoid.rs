//! Gives a skeleton that stores no bone map a detected one.

use tassel_humanoid::{Humanoid, Joint, NotHumanoid};
use tassel_model::clip::{Track, rests_in_a_frame};
use tassel_model::description::Description;

use crate::hierarchy::{Hierarchy, label};
use crate::{Options, Result};

/// Replaces `description.humanoid`, and returns the explanation.
pub(crate) fn detect(
    description: &mut Description,
    animations: &[(String, Vec<Track>)],
    options: &Options,
    warnings: &mut Vec<String>,
) -> Result<std::result::Result<Humanoid, NotHumanoid>> {
    let nodes = &description.nodes;
    let worlds = Hierarchy::new(nodes, |node| label(nodes, node))?.rest_worlds(nodes);
    let placed = nodes.iter().zip(worlds);
    let mut joints: Vec<Joint> =
        placed.map(|(node, world)| Joint::new(&node.name, node.parent, world.translation.into())).collect();
    for skin_joint in &description.skin_joints {
        joints[skin_joint.node].skinned = true;
    }
    let is_posed = || animations.iter().any(|(_, tracks)| rests_in_a_frame(nodes, tracks));
    let detection = tassel_humanoid::detect(&joints).or_else(|refusal| {
        // Someone who crawls in the frame that was saved looks like a beast.
        is_posed().then(|| tassel_humanoid::detect_posed(&joints).ok()).flatten().ok_or(refusal)
    });
    // A file with dynamics of its own may well be a hat or a tail, and no humanoid is expected of it.
    let is_expected = options.detect || description.springs.is_empty() && description.physbones.is_empty();
    match &detection {
        Ok(humanoid) => warnings.extend_from_slice(&humanoid.warnings),
        Err(refusal) if is_expected => warnings.push(refusal.to_string()),
        Err(_) => {}
    }
    description.humanoid = detection.as_ref().map(|humanoid| humanoid.bones.clone()).unwrap_or_default();
    Ok(detection)
}
