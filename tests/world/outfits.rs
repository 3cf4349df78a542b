//! What becomes of edits and weights in a change of outfit.

use tassel::description::{Collider, Description, PhysBone, Shape};
use tassel::{AvatarId, ChainId, Placement, Rig, World};

use super::bench::*;
use crate::common::exact;
use crate::playground::doll::{HEAD, TAIL, Wardrobe};

/// The dressed doll, edited, and then in an outfit that is its own after `tailor`.
fn swapped(edit: impl FnOnce(&mut World, AvatarId), tailor: impl FnOnce(&mut Description)) -> (World, AvatarId) {
    let (mut world, rig) = (Backend::Cpu.world(exact()), Wardrobe::new().dressed);
    let avatar = world.spawn(&rig, Placement::IDENTITY).unwrap();
    edit(&mut world, avatar);
    world.swap_rig(avatar, &Rig::compile(&with(rig.description().clone(), tailor)).unwrap()).unwrap();
    (world, avatar)
}

#[test]
fn an_edit_and_a_weight_go_on_acting_in_a_new_outfit(backend: Backend) {
    let mut bench = Bench::new(backend, exact(), &spring());
    bench.edit_spring(|spring| sideways_gravity(&mut spring.joints[0]));
    bench.world.input(bench.avatar).unwrap().set_chain_weight(ChainId::Spring(0), 0.5).unwrap();
    bench.world.swap_rig(bench.avatar, &Rig::compile(&chain(1, |joint| joint.stiffness = 0.5)).unwrap()).unwrap();
    // Gravity is now as strong as the stiffness.
    assert_near(bench.stand(120), 45.0 / 2.0, 0.05);
}

#[test]
fn only_the_edited_fields_follow_a_chain_to_its_new_index() {
    let edit = |world: &mut World, avatar| {
        world.input(avatar).unwrap().set_weight(0.5).unwrap();
        world.edit_spring(avatar, 0, |spring| spring.joints[1].drag = 0.9).unwrap();
        world.edit_spring(avatar, 1, |spring| spring.options.enabled = false).unwrap();
        world.edit_physbone(avatar, TAIL, |tail| tail.pull.value = 0.7).unwrap();
        world.edit_twist(avatar, 0, |twist| twist.enabled = false).unwrap();
    };
    let (world, avatar) = swapped(edit, |outfit| {
        outfit.springs[0].joints[1].stiffness = 3.0;
        outfit.springs[0].options.weight = 0.8;
        outfit.springs.swap_remove(1);
        outfit.springs.reverse();
        outfit.physbones[TAIL].gravity.value = 0.1;
        outfit.physbones.reverse();
    });
    let authored = world.rig(avatar).unwrap().description();
    let spring = with(authored.springs[1].clone(), |spring| spring.joints[1].drag = 0.9);
    let tail = with(authored.physbones[1].clone(), |tail| tail.pull.value = 0.7);
    assert_eq!([0, 1].map(|index| world.edited_spring(avatar, index).unwrap()), [authored.springs[0].clone(), spring]);
    assert_eq!(
        [0, 1].map(|index| world.edited_physbone(avatar, index).unwrap()),
        [authored.physbones[0].clone(), tail]
    );
    assert!(world.weight(avatar) == Ok(0.5) && !world.edited_twist(avatar, 0).unwrap().enabled);
}

#[test]
fn a_colliders_edit_stays_with_it_and_a_new_radius_keeps_the_new_centre() {
    let sphere = |height, radius| Shape::Sphere { center: [0.0, height, 0.0], radius };
    let edit = |world: &mut World, avatar| world.edit_collider(avatar, 0, |it| it.shape = sphere(0.0, 0.2)).unwrap();
    let (world, avatar) = swapped(edit, |outfit| outfit.colliders[0].shape = sphere(0.1, 0.09));
    assert_eq!(world.edited_collider(avatar, 0).unwrap().shape, sphere(0.1, 0.2));

    let hat = Collider::new(HEAD, sphere(0.1, 0.05));
    let (world, avatar) = swapped(edit, |outfit| outfit.colliders.insert(0, hat.clone()));
    assert_eq!([0, 1].map(|index| world.edited_collider(avatar, index).unwrap().shape), [hat.shape, sphere(0.0, 0.2)]);
}

#[test]
fn a_spring_that_becomes_a_physbone_keeps_its_weight() {
    let edit = |world: &mut World, avatar| world.edit_spring(avatar, 2, |it| it.options.weight = 0.3).unwrap();
    let (world, avatar) = swapped(edit, |outfit| {
        let lock = outfit.springs.remove(2);
        outfit.physbones.push(PhysBone::new(lock.joints[0].node));
    });
    assert_eq!([1, 2].map(|index| world.chain_weight(avatar, ChainId::PhysBone(index))), [Ok(1.0), Ok(0.3)]);
}
