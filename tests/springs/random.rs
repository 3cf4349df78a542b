//! Random branching rigs, with uneven and mirrored scales among them.

use glam::DQuat;
use tassel::description::Description;

use crate::common::{F32Backend, exact};
use crate::scene::properties::*;
use crate::scene::random::{Scales, random_rig};
use crate::scene::*;

fn rigs(count: u64) -> Vec<Description> {
    (0..count).map(|seed| random_rig(seed, 0.0)).collect()
}

#[test]
fn random_springs_stay_finite_and_keep_their_lengths_and_limits(backend: Backend) {
    let rigs = rigs(48);
    let mut scene = Scene::unstarted(backend.world(exact()), &rigs);
    dance_all(&mut scene);
    scene.record(1.0, |scene| {
        dance_all(scene);
        (0..rigs.len()).for_each(|avatar| check(scene, avatar, &rigs[avatar]));
    });
}

fn check(scene: &mut Scene, avatar: usize, description: &Description) {
    let pose = scene.pose(avatar);
    let input: Vec<_> = (0..pose.len()).map(|node| *scene.input(avatar, node)).collect();
    assert_unit_rotations(&pose);
    assert!(pose.iter().zip(&input).all(|(shown, given)| shown.with_rotation(given.rotation) == *given));
    // An uneven scale bends angles, so there is no one frame to measure them in.
    if Scales::of_seed(avatar as u64) == Scales::Uneven {
        return;
    }
    for (node, tail) in scene.world.rig(scene.ids[avatar]).unwrap().joints() {
        let (spring, index) =
            description.springs.iter().find_map(|spring| Some((spring, swung(spring, node)?))).unwrap();
        let (joint, next) = (&spring.joints[index], spring.joints.get(index + 1));
        let skips = next.is_some_and(|next| description.nodes[next.node].parent != Some(node));
        let animated = input[node].rotation != description.nodes[node].rest.rotation;
        if spring.options.enabled && !(skips && animated) {
            let turn = DQuat::from_array(joint.limit_rotation.map(f64::from));
            let past = past_limit(joint.limit, turn, tail, &input[node], &pose[node]);
            assert!(past < 1e-4, "node {node} of avatar {avatar} is {past} past {:?}", joint.limit);
        }
    }
}

/// Where `node` is among the joints of `spring` that have a tail.
fn swung(spring: &tassel::description::Spring, node: usize) -> Option<usize> {
    let index = spring.joints.iter().position(|joint| joint.node == node)?;
    (spring.end.is_some() || index + 1 < spring.joints.len()).then_some(index)
}

#[test]
fn back_ends_agree_over_a_tick_of_random_springs(F32Backend(backend): F32Backend) {
    assert_agreement(backend, &rigs(48), exact(), 50, |_, _| {});
}

#[test(quick)]
fn back_ends_agree_at_another_rate_in_wind_with_soft_contacts(F32Backend(backend): F32Backend) {
    let mut settings = exact();
    (settings.tick_rate, settings.wind, settings.gust_strength) = (45.0, [0.3, 0.1, -0.5], 1.0);
    (settings.contact_correction, settings.contact_slop, settings.max_contact_push) = (0.7, 0.002, 0.02);
    settings.contact_passes = 2;
    assert_agreement(backend, &rigs(24), settings, 30, |_, _| {});
}

#[test]
fn random_springs_do_not_depend_on_neighbours_or_threads(backend: Backend) {
    assert_independence(backend, &rigs(24), 30);
}
