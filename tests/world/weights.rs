//! Weights as input, and reading edits back.

use tassel::description::Shape;
use tassel::{ChainId, Error, Placement, Rig};

use super::bench::*;
use crate::common::exact;
use crate::playground::doll::{HEAD, TAIL, TAIL_TIP, Wardrobe};

/// Under [`sideways_gravity`], in degrees.
const SAG: f64 = 26.565;
const SPRING: ChainId = ChainId::Spring(0);

#[test]
fn the_avatars_weight_multiplies_the_chains_and_shows_without_a_tick(backend: Backend) {
    let mut bench = Bench::new(backend, exact(), &chain(1, sideways_gravity));
    bench.stand(90);
    bench.frame_length = 0.0;
    for (avatar, chain) in [(1.0, 0.5), (0.5, 1.0), (0.5, 0.5), (0.0, 1.0), (1.0, 1.0)] {
        let mut input = bench.world.input(bench.avatar).unwrap();
        input.set_weight(avatar).and(input.set_chain_weight(SPRING, chain)).unwrap();
        assert_near(bench.stand(1), SAG * f64::from(avatar * chain), 0.05);
    }
}

#[test]
fn a_weight_blends_a_physbones_stretch(backend: Backend) {
    let stretchy = physbone(|bone| (bone.max_stretch, bone.stretch_motion) = (1.0.into(), 1.0.into()));
    let [whole, half] = [1.0, 0.5].map(|weight| {
        let mut bench = Bench::new(backend, exact(), &stretchy);
        bench.world.input(bench.avatar).unwrap().set_chain_weight(ChainId::PhysBone(0), weight).unwrap();
        bench.follow(20, |time| Placement::at([0.0, time, 0.0]));
        bench.position(BONE).distance(bench.position(TIP)) - 0.1
    });
    assert!(whole > 0.02);
    assert_near(half, whole / 2.0, 1e-5);
}

#[test]
fn bones_have_the_weight_of_the_alternate_that_moves_them(backend: Backend) {
    let twice = with(chain(1, sideways_gravity), |it| it.springs.push(it.springs[0].clone()));
    let mut bench = Bench::new(backend, exact(), &twice);
    bench.world.input(bench.avatar).unwrap().set_chain_weight(ChainId::Spring(1), 0.5).unwrap();
    assert_near(bench.stand(90), SAG, 0.05);
    bench.edit_spring(|spring| spring.options.enabled = false);
    assert_near(bench.stand(1), SAG / 2.0, 0.05);
}

#[test]
fn weights_and_edits_read_back_from_a_world_and_from_its_snapshot() {
    let (mut world, wardrobe) = (Backend::Cpu.world(exact()), Wardrobe::new());
    let [edited, plain] = [(); 2].map(|()| world.spawn(&wardrobe.dressed, Placement::IDENTITY).unwrap());
    let authored = wardrobe.dressed.description();
    let ball = Shape::Sphere { center: [0.0; 3], radius: 0.2 };
    world.commands().push(move |world| world.input(edited)?.set_weight(0.75)).unwrap();
    world.input(edited).unwrap().set_chain_weight(ChainId::Spring(1), 0.25).unwrap();
    world.edit_spring(edited, 1, |spring| spring.joints[0].drag = spring.options.weight).unwrap();
    world.edit_physbone(edited, TAIL, |tail| tail.options.weight = 0.5).unwrap();
    world.edit_collider(edited, 1, |collider| collider.shape = ball).unwrap();
    world.edit_twist(edited, 0, |twist| twist.enabled = false).unwrap();
    world.step(TICK).unwrap();
    let mut copy = Backend::Cpu.world(exact());
    wardrobe.restore(&mut copy, &world.snapshot().unwrap()).unwrap();

    let spring = with(authored.springs[1].clone(), |it| (it.joints[0].drag, it.options.weight) = (0.25, 0.25));
    for world in [world, copy] {
        assert_eq!([world.weight(edited), world.weight(plain)], [Ok(0.75), Ok(1.0)]);
        assert_eq!(world.chain_weight(edited, ChainId::PhysBone(TAIL)), Ok(0.5));
        assert_eq!(world.edited_physbone(edited, TAIL).unwrap().options.weight, 0.5);
        assert_eq!(world.edited_spring(edited, 1).unwrap(), spring);
        assert_eq!(world.edited_spring(plain, 1).unwrap(), authored.springs[1]);
        assert_eq!(world.edited_collider(edited, 1).unwrap().shape, ball);
        assert!(!world.edited_twist(edited, 0).unwrap().enabled);
    }
}

#[test]
fn a_refused_weight_or_edit_changes_neither() {
    let Bench { mut world, avatar, .. } = Bench::new(Backend::Cpu, exact(), &spring());
    let before = world.snapshot().unwrap();
    let refusals = [
        world.input(avatar).unwrap().set_weight(f32::NAN),
        world.input(avatar).unwrap().set_chain_weight(SPRING, 1.5),
        world.input(avatar).unwrap().set_chain_weight(ChainId::PhysBone(0), 0.5),
        world.edit_spring(avatar, 0, |spring| (spring.options.weight, spring.joints[0].drag) = (-1.0, 0.9)),
        world.edit_spring(avatar, 0, |spring| (spring.options.weight, spring.joints[0].drag) = (0.5, f32::NAN)),
        world.edited_twist(avatar, 0).map(drop),
    ];
    assert!(refusals.iter().all(|refusal| matches!(refusal, Err(Error::Invalid { .. }))), "{refusals:?}");
    assert!(world.snapshot().unwrap() == before);
}

#[test]
fn a_chain_of_either_kind_is_found_by_its_name_or_by_a_node() {
    let named = with(Wardrobe::new().plain.description().clone(), |doll| {
        doll.springs[2].name = "Lock".into();
        doll.physbones[TAIL].name = "Tail".into();
    });
    let rig = Rig::compile(&named).unwrap();
    let tail = Some(ChainId::PhysBone(TAIL));
    assert_eq!(rig.chains().map(|chain| chain.1).collect::<Vec<_>>(), ["", "", "Lock", "Tail"]);
    assert_eq!(["Lock", "Tail", "Ear"].map(|name| rig.find_chain(name)), [Some(ChainId::Spring(2)), tail, None]);
    assert_eq!([TAIL_TIP, HEAD, 999].map(|node| rig.chain_of(node)), [tail, None, None]);
}
