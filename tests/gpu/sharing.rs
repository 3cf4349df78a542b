//! Rigs whose lanes pass more to each other than their workgroup memory holds, or pass it in unusual ways.

use tassel::Transform;
use tassel::description::{Collider, Description, PhysBone};

use crate::common::{Backend, exact, shared_gpu};
use crate::scene::properties::assert_agreement;
use crate::scene::rigs::*;

/// A tree that forks at every node, with a collider on each leaf and a spring under it that tests them all.
fn thicket(levels: u32, continuous: bool) -> Description {
    let mut description = Description::default();
    let mut leaves = vec![description.add_node("top", None, Transform::IDENTITY)];
    for level in 0..levels {
        let offset = |side: f32| [side * 0.2 / (1 << (level / 2)) as f32, 0.01, 0.013 * level as f32];
        leaves =
            leaves.iter().flat_map(|&node| [-1.0, 1.0].map(|side| add(&mut description, node, offset(side)))).collect();
    }
    description.colliders = leaves.iter().map(|&node| Collider::new(node, sphere([0.02, -0.09, 0.01], 0.03))).collect();
    for (number, &leaf) in leaves.iter().enumerate() {
        let mut spring = spring_through(add_strand(&mut description, leaf, [0.0; 3], &[DOWN, DOWN]), |_| {});
        spring.colliders = (0..leaves.len()).map(|collider| (collider + number) % leaves.len()).collect();
        spring.options.continuous = continuous;
        description.springs.push(spring);
    }
    description
}

#[test]
fn what_does_not_fit_in_workgroup_memory_goes_through_the_state() {
    shared_gpu();
    let rigs = [thicket(2, false), thicket(6, false), thicket(3, true), thicket(5, true), thicket(1, false)];
    assert_agreement(Backend::Gpu, &rigs, exact(), 4, |_, _| {});
}

#[test]
fn a_stretch_moves_only_the_first_of_the_nodes_below_it() {
    shared_gpu();
    let mut description = physbone(&[DOWN], |bone| {
        (bone.max_stretch, bone.max_squish, bone.stretch_motion) = (0.5.into(), 0.5.into(), 1.0.into());
    });
    let below = add_strand(&mut description, ROOT, [0.1, -0.1, 0.0], &[LEVEL, LEVEL]);
    description.physbones[0].ignored.push(below[0]);
    description.colliders.push(Collider::new(below[2], sphere([0.0; 3], 0.15)));
    let pushed = add_strand(&mut description, TOP, [0.35, 0.12, 0.0], &[DOWN, DOWN]);
    let mut bone = PhysBone::new(pushed[0]);
    (bone.colliders, bone.radius) = (vec![0], 0.02.into());
    description.physbones.push(bone);
    assert_agreement(Backend::Gpu, &[description], exact(), 30, |_, _| {});
}
