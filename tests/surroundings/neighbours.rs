//! The CPU leaves out the hands that it finds too far from every joint. The reference tests them all.

use std::collections::BTreeSet;

use glam::{DQuat, DVec3};
use tassel::description::{Collider, Description, Hand, HandCollider, PhysBone, Shape};
use tassel::*;

use super::range::{Backend, contacts, with_events};
use crate::common::F32Backend;
use crate::scene::random::Dice;
use crate::scene::rigs::*;

const AVATARS: u64 = 12;
const BONE_RADIUS: f32 = 0.02;

/// Stiff strands around a body, and arms of any depth with up to two rows of parts each. Returns the arms' nodes too.
fn dancer(seed: u64, bone_radius: f32) -> (Description, Vec<usize>) {
    let dice = &mut Dice::new(seed);
    let mut rig = strand(&[]);
    for _ in 0..1 + dice.below(20) {
        let mut bone = PhysBone::new(add_strand(&mut rig, TOP, dice.vector(0.25), &[dice.vector(0.06); 3])[0]);
        bone.pull = 1.0.into();
        bone.immobile = 1.0.into();
        bone.radius = bone_radius.into();
        bone.allow_collision.others = dice.chance(0.9);
        rig.physbones.push(bone);
    }
    let mut arms = Vec::new();
    let mut parts = Vec::new();
    for hand in [Hand::Left, Hand::Right] {
        let mut nodes = vec![add(&mut rig, TOP, dice.vector(0.35))];
        for _ in 0..dice.below(14) {
            let parent = if dice.chance(0.7) { nodes[nodes.len() - 1] } else { dice.pick(&nodes) };
            nodes.push(add(&mut rig, parent, dice.vector(0.03)));
        }
        for _ in 0..1 + dice.below(12) {
            let (start, end) = (dice.vector(0.01), dice.vector(0.03));
            let shape = match parts.len() % 3 {
                0 => Shape::TaperedCapsule { start, end, start_radius: 0.008, end_radius: 0.02 },
                _ => Shape::Capsule { start, end, radius: 0.015 },
            };
            parts.push(HandCollider::new(hand, dice.pick(&nodes), shape));
        }
        arms.extend(nodes);
    }
    rig.hands = Some(parts);
    for _ in 0..dice.below(12) {
        let mut collider = Collider::new(dice.pick(&arms), sphere(dice.vector(0.02), 0.03));
        collider.global.wearer = dice.chance(0.5);
        collider.global.others = dice.chance(0.7);
        collider.bones_as_spheres = dice.chance(0.3);
        rig.add_collider(collider);
    }
    (rig, arms)
}

/// The contacts of each frame, while the dancers mill about a kilometre from the origin. No contact pushes.
fn contacts_of_a_crowd(backend: Backend, bone_radius: f32) -> BTreeSet<(u32, AvatarId, usize, Touched)> {
    let mut settings = with_events();
    settings.max_contact_push = 1e-7;
    settings.max_neighbours = AVATARS as u32;
    let mut world = backend.world(settings);
    let dancers: Vec<_> = (0..AVATARS).map(|seed| dancer(seed, bone_radius)).collect();
    let spawn = |(rig, _): &(Description, _)| world.spawn(&Rig::compile(rig).unwrap(), Placement::IDENTITY).unwrap();
    let avatars: Vec<AvatarId> = dancers.iter().map(spawn).collect();
    let middle = DVec3::new(1000.0, 0.0, -300.0);
    let dice = &mut Dice::new(0);
    let mut found = BTreeSet::new();
    for frame in 0..100 {
        for (number, (&avatar, (_, arms))) in avatars.iter().zip(&dancers).enumerate() {
            let mut input = world.input(avatar).unwrap();
            let (position, rotation) =
                (DVec3::from(dice.vector(0.6).map(f64::from)), dice.rotation(3.0).map(f64::from));
            let size = [1.0, -1.0, 0.6, 1.3][number % 4];
            let mut placement = Placement::at((middle + position).into()).with_scale([size; 3]);
            placement.rotation = rotation;
            // A third keep their hands still, and a third their place, for some frames.
            if number % 3 != 0 || frame % 8 == 0 {
                input.set_placement(placement).unwrap();
            }
            for &node in arms.iter().filter(|_| number % 3 != 1 || frame % 8 == 0) {
                let local = &mut input.pose_mut()[node];
                local.rotation = dice.rotation(1.0);
                local.scale = [1.0, dice.between(0.8, 1.2), 1.0];
            }
            let mut carrier = Placement::at((middle + DVec3::Y * 0.1 * f64::from(frame)).into());
            carrier.rotation = DQuat::from_rotation_y(f64::from(frame)).to_array();
            input.set_carrier((number >= 8).then_some(carrier)).unwrap();
        }
        // Ticks fall between frames.
        world.step(if frame == 0 { 0.0 } else { 1.37 / 60.0 }).unwrap();
        found.extend(contacts(&mut world).iter().map(|it| (frame, it.avatar, it.node, it.collider)));
    }
    found
}

#[test]
fn no_touch_of_a_hand_or_a_global_collider_is_missed_in_a_milling_crowd(F32Backend(backend): F32Backend) {
    // Rounding may decide a contact that is not the same for a slightly thinner and a slightly thicker bone.
    let expected = [-1e-3, 0.0, 1e-3].map(|more| contacts_of_a_crowd(Backend::Reference, BONE_RADIUS + more));
    let count = |contact: &_| expected.iter().filter(|contacts| contacts.contains(contact)).count();
    let found = contacts_of_a_crowd(backend, BONE_RADIUS);
    let certain: Vec<_> = expected[0].iter().filter(|&contact| count(contact) == expected.len()).collect();
    let missed: Vec<_> = certain.iter().filter(|contact| !found.contains(contact)).collect();
    let invented: Vec<_> = found.iter().filter(|&contact| count(contact) == 0).collect();
    assert!(
        missed.is_empty() && invented.is_empty(),
        "of {}, missed {missed:?}, and invented {invented:?}",
        certain.len()
    );

    let by_others = |is_global: bool| {
        let counts = |&&&(_, avatar, _, collider): &&&(u32, AvatarId, usize, Touched)| match collider {
            Touched::Hand(owner, _) => owner != avatar && !is_global,
            Touched::Global(..) => is_global,
            _ => false,
        };
        certain.iter().filter(counts).count()
    };
    assert!(by_others(false) > 500 && by_others(true) > 100, "{} and {}", by_others(false), by_others(true));
}
