//! Random branching rigs, over the whole range of every setting.

use glam::DQuat;
use tassel::description::{Curved, Description, Limit, LimitType, PhysBone, PhysBoneVersion};
use tassel::{Event, Grabber};

use crate::common::{F32Backend, exact};
use crate::scene::properties::*;
use crate::scene::random::{Dice, Scales, dance, random_rig};
use crate::scene::rigs::edited;
use crate::scene::*;

fn rigs(count: u64, physbones: f64) -> Vec<Description> {
    (0..count).map(|seed| random_rig(seed, physbones)).collect()
}

/// A joint, with the component that it belongs to and where it reads that one's curves.
struct Bone<'a> {
    node: usize,
    tail: [f32; 3],
    settings: &'a PhysBone,
    along: f64,
}

fn bones_of(rig: &Description) -> Vec<Bone<'_>> {
    let depth_in = |bone: &PhysBone, node: usize| {
        let upwards = std::iter::successors(Some(node), |&node| rig.nodes[node].parent);
        upwards.take_while(|node| *node == bone.root || !bone.ignored.contains(node)).position(|node| node == bone.root)
    };
    let has_tail = |bone: &PhysBone, node: usize| {
        let is_child = |child: usize| rig.nodes[child].parent == Some(node) && !bone.ignored.contains(&child);
        bone.endpoint != [0.0; 3] || (0..rig.nodes.len()).any(is_child)
    };
    let bone = |(node, tail)| {
        let (settings, depth) = rig
            .physbones
            .iter()
            .find_map(|bone| Some((bone, depth_in(bone, node).filter(|_| has_tail(bone, node))?)))
            .unwrap();
        let deepest = (0..rig.nodes.len()).filter_map(|node| depth_in(settings, node)).max().unwrap();
        let last = deepest - usize::from(settings.endpoint == [0.0; 3]);
        Bone { node, tail, settings, along: depth as f64 / last.max(1) as f64 }
    };
    tassel::Rig::compile(rig).unwrap().joints().map(bone).collect()
}

fn check(scene: &mut Scene, avatar: usize, rig: &Description, bones: &[Bone]) {
    let pose = scene.pose(avatar);
    assert_unit_rotations(&pose);
    for &Bone { node, tail, settings, along } in bones {
        let (least, most) = (1.0 - settings.max_squish.at(along), 1.0 + settings.max_stretch.at(along));
        let (least, most) = if settings.version == PhysBoneVersion::V1_1 { (least, most) } else { (1.0, 1.0) };
        for (child, shown) in rig.nodes.iter().zip(&pose).filter(|(child, _)| child.parent == Some(node)) {
            let stretch = wide(shown.translation).length() / wide(child.rest.translation).length();
            assert!((least - 1e-5..most + 1e-5).contains(&stretch), "node {node} of avatar {avatar}: {stretch}");
        }
        let (angle, yaw) = (settings.max_angle_x.at(along) as f32, settings.max_angle_z.at(along) as f32);
        let limit = match settings.limit_type {
            // An uneven scale bends angles, so there is no one frame to measure them in.
            _ if !settings.options.enabled || Scales::of_seed(avatar as u64) == Scales::Uneven => Limit::None,
            LimitType::Angle => Limit::Cone { angle },
            LimitType::Hinge => Limit::Hinge { angle },
            LimitType::Polar => Limit::Spherical { pitch: angle, yaw },
            _ => Limit::None,
        };
        let [x, y, z] = settings.limit_rotation.each_ref().map(|angle| angle.at(along));
        let turn = DQuat::from_rotation_z(z) * DQuat::from_rotation_y(y) * DQuat::from_rotation_x(x);
        let input = if settings.is_animated { *scene.input(avatar, node) } else { rig.nodes[node].rest };
        let past = past_limit(limit, turn, tail, &input, &pose[node]);
        assert!(past < 1e-4, "node {node} of avatar {avatar} is {past} past {limit:?}");
    }
    for found in scene.world.wait().unwrap().parameters(scene.ids[avatar]).unwrap() {
        assert!([found.angle, found.stretch, found.squish].iter().all(|value| (0.0..=1.0).contains(value)));
    }
}

#[test]
fn random_physbones_stay_finite_and_within_their_lengths_and_limits(backend: Backend) {
    let rigs = rigs(48, 1.0);
    let bones: Vec<_> = rigs.iter().map(bones_of).collect();
    for tick_rate in [60.0, 10.0] {
        let mut settings = exact();
        settings.tick_rate = tick_rate;
        let mut scene = Scene::unstarted(backend.world(settings), &rigs);
        scene.frames = vec![1.0 / f64::from(tick_rate)];
        for _ in 0..30 {
            dance_all(&mut scene);
            (0..rigs.len()).for_each(|avatar| check(&mut scene, avatar, &rigs[avatar], &bones[avatar]));
        }
    }
}

/// These seeds' rigs at the end of a short dance.
///
/// Pull is at least 0.05, and spring and momentum at most 0.9. Colliders, limits and the rest are anything.
fn after_a_dance(backend: Backend, seeds: &[u64]) -> Scene {
    let tame = |bone: &mut PhysBone| {
        let within = |number: &Curved, least: f32, most: f32| Curved::from(number.value.clamp(least, most));
        (bone.pull, bone.spring) = (within(&bone.pull, 0.05, 1.0), within(&bone.spring, 0.0, 0.9));
        bone.momentum = within(&bone.momentum, 0.0, 0.9);
    };
    let rigs: Vec<_> = seeds
        .iter()
        .map(|&seed| edited(random_rig(seed, 1.0), |rig| rig.physbones.iter_mut().for_each(tame)))
        .collect();
    let mut scene = Scene::unstarted(backend.world(exact()), &rigs);
    scene.record(0.3, |scene| {
        scene.step_with(|scene, time| {
            seeds.iter().enumerate().for_each(|(avatar, &seed)| dance(scene, avatar, seed, time))
        });
    });
    scene
}

#[test]
fn random_physbones_settle_among_their_colliders_within_twenty_seconds(backend: Backend) {
    // A software GPU takes over a second for each rig.
    let rigs = if matches!(backend, Backend::Reference | Backend::Cpu) { 64 } else { 32 };
    let mut scene = after_a_dance(backend, &Vec::from_iter(0..rigs));
    scene.wait_long(19.6);
    assert_settled(scene.unrest(0.2));

    let mut settings = exact();
    settings.contact_events = true;
    scene.world.set_settings(settings).unwrap();
    scene.step();
    let is_contact = |event: &&Event| matches!(event, Event::Contact(_));
    let contacts = scene.world.wait().unwrap().events().iter().filter(is_contact).count();
    assert!(contacts >= scene.ids.len(), "only {contacts} bones rest on a collider");
}

#[test(long)]
fn hundreds_of_random_physbones_settle_within_twenty_seconds() {
    // One of this rig's bones balances on a sphere. In f32 it slides off and back every 20 s, as `docs/tuning.md` says.
    const KNOWN_TO_TWITCH: u64 = 482;
    let mut scene = after_a_dance(Backend::Cpu, &Vec::from_iter((64..512).filter(|&seed| seed != KNOWN_TO_TWITCH)));
    scene.wait_long(19.6);
    assert_settled(scene.unrest(0.2));
}

#[test]
fn back_ends_agree_over_a_tick_of_random_physbones(F32Backend(backend): F32Backend) {
    assert_agreement(backend, &rigs(48, 1.0), exact(), 50, |_, _| {});
}

#[test(quick)]
fn back_ends_agree_on_mixed_rigs_at_another_rate_in_wind(F32Backend(backend): F32Backend) {
    let mut settings = exact();
    (settings.tick_rate, settings.wind, settings.contact_passes) = (24.0, [0.3, 0.1, -0.5], 2);
    assert_agreement(backend, &rigs(24, 0.6), settings, 30, |_, _| {});
}

#[test(quick)]
fn back_ends_agree_on_random_grabs_and_poses(F32Backend(backend): F32Backend) {
    assert_agreement(backend, &rigs(24, 1.0), exact(), 30, |scene, tick| {
        let mut dice = Dice::new(tick as u64);
        for id in scene.ids.clone().into_iter().filter(|_| tick % 6 == 1) {
            let joints: Vec<usize> = scene.world.rig(id).unwrap().joints().map(|(node, _)| node).collect();
            let hand = Grabber::point(dice.vector(0.3).map(f64::from)).snapping();
            let grab = scene.world.grab_node(hand, id, dice.pick(&joints)).unwrap();
            if let Some(grab) = grab.filter(|_| dice.chance(0.2)) {
                scene.world.release_posed(grab).unwrap();
            }
        }
    });
}

#[test]
fn random_physbones_do_not_depend_on_neighbours_or_threads(backend: Backend) {
    assert_independence(backend, &rigs(24, 0.7), 30);
}
