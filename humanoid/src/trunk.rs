//! The hips, spine, chest and neck.

use crate::HumanBone;
use crate::body::Body;
use crate::findings::Findings;
use crate::name::{Kind, Part};
use crate::tree::Tree;

const HIPS_NAMES: &[Part] = &[Part::Hips, Part::Pelvis, Part::Root];
const SPINE_NAMES: &[Part] = &[Part::Spine, Part::Chest, Part::UpperChest];

pub(crate) fn map(tree: &Tree, body: &Body, head: usize, findings: &mut Findings) -> Result<(), String> {
    let hips = find_hips(tree, body);
    let mut column = tree.between(if tree.contains(hips, head) { hips } else { body.base }, head);
    let neck = find_neck(tree, body, &column).and_then(|start| {
        let neck = column.split_off(start);
        // Character Creator's neck is all twist bones.
        neck.iter().copied().find(|&node| tree.label(node).is_bone()).or(neck.first().copied())
    });
    let is_spine = |&node: &usize| tree.label(node).is_bone() && !tree.label(node).is(&[Part::Hips, Part::Pelvis]);
    if column.iter().any(is_spine) {
        column.retain(is_spine);
    }
    let mut choose = |bone, node: usize, names: &[Part], place| {
        findings.choose(bone, node, tree.label(node).part.is_some_and(|part| names.contains(&part)), place);
    };
    let [spine, above @ ..] = &column[..] else {
        return Err(format!("it has no spine bone between {} and the neck", tree.mention(hips)));
    };
    choose(HumanBone::Hips, hips, HIPS_NAMES, "where the legs and the spine meet");
    choose(HumanBone::Spine, *spine, SPINE_NAMES, "the first bone above the hips");
    if let Some(&last) = above.last() {
        let named = above.iter().copied().find(|&node| tree.label(node).is(&[Part::Chest]));
        let chest = named.unwrap_or(column[column.len() / 2]);
        choose(HumanBone::Chest, chest, SPINE_NAMES, "between the spine and the neck");
        if chest != last {
            choose(HumanBone::UpperChest, last, SPINE_NAMES, "the last bone below the neck");
        }
    }
    if let Some(neck) = neck {
        choose(HumanBone::Neck, neck, &[Part::Neck], "the first bone from the chest to the head");
    }
    choose(HumanBone::Head, head, &[Part::Head], "the top of the spine, above the shoulders");
    Ok(())
}

fn find_hips(tree: &Tree, body: &Body) -> usize {
    let distance = |node: usize| tree.position(node).distance(body.pelvis);
    let is_near = |node: usize| node != tree.top() && distance(node) < 0.6 * body.legs.length();
    let is_named = |node: usize, part| tree.label(node).is(&[part]) && tree.label(node).kind == Kind::Bone;
    let base = body.base;
    if !is_near(base) && !is_named(base, Part::Hips) && !is_named(base, Part::Pelvis) {
        // The legs and the spine meet only on the floor, so no bone moves both.
        let spine = tree.between(base, body.arms.fork);
        let legs = (body.legs.fork != base).then_some(body.legs.fork);
        let stand_in = legs.into_iter().chain(spine).find(|&node| is_near(node));
        return stand_in.unwrap_or(if base == tree.top() { body.arms.fork } else { base });
    }
    // A Biped's legs hang from its first spine bone, so the hips can be above the fork.
    let named = |part| tree.upwards(base).take(3).find(|&node| is_named(node, part) && (node == base || is_near(node)));
    let parent = tree.parent(base);
    let parent_is_pelvis = is_near(parent)
        && tree.label(parent).kind == Kind::Bone
        && !is_named(base, Part::Hip)
        && distance(base) > 0.12 * body.height
        && distance(parent) < 0.4 * distance(base);
    named(Part::Hips).or_else(|| named(Part::Pelvis)).unwrap_or(if parent_is_pelvis { parent } else { base })
}

/// Where the neck starts in `column`, which runs from above the hips to below the head.
fn find_neck(tree: &Tree, body: &Body, column: &[usize]) -> Option<usize> {
    let is_above_arms = |&node: &usize| !tree.contains(node, body.arms.fork) && !is_chest(tree, node);
    let named = column.iter().position(|&node| tree.label(node).is(&[Part::Neck]));
    named.or_else(|| column.iter().position(is_above_arms)).or_else(|| {
        // A Biped's arms hang from its neck.
        let &last = column.last().filter(|&&last| column.len() >= 3 && tree.label(last).part.is_none())?;
        ((tree.position(last) - body.shoulders).dot(body.up) > 0.0).then_some(column.len() - 1)
    })
}

fn is_chest(tree: &Tree, node: usize) -> bool {
    tree.label(node).is(&[Part::Chest, Part::UpperChest])
}
