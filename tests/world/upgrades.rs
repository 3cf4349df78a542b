//! Version 1 snapshots of rigs that the release 6cbec7a read or compiled otherwise. It wrote these fixtures.

use glam::DVec3;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tassel::description::{Description, SkinJoint, Spring};
use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel::*;
use tassel_testing::{corpus, testdata};

use super::bench::*;
use super::damage::assert_refused;
use super::identity::lean;
use crate::common::exact;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)).unwrap()
}

fn rig_of(file: PathBuf) -> Rig {
    Rig::compile(&import::load(file).unwrap().description).unwrap()
}

fn points(world: &mut World, avatar: AvatarId) -> Vec<DVec3> {
    let origin = DVec3::from(world.placement(avatar).unwrap().translation);
    let nodes = world.rig(avatar).unwrap().description().nodes.len();
    let results = world.wait().unwrap();
    (0..nodes).map(|node| DVec3::from(results.node_matrix(avatar, node).unwrap().map(|row| row[3])) - origin).collect()
}

/// Checks that a step without time shows every node's translation and rotation as it was saved, but for the nodes in
/// `stilled`, which no longer swing.
#[track_caller]
fn assert_shows(world: &mut World, name: &str, stilled: &[usize]) {
    world.step(0.0).unwrap();
    let avatars: Vec<_> = world.avatars().collect();
    let results = world.wait().unwrap();
    let locals = avatars.iter().flat_map(|&avatar| results.pose(avatar).unwrap());
    let shown: Vec<f32> = locals.flat_map(|local| local.translation.into_iter().chain(local.rotation)).collect();
    let bytes = fixture(&format!("{name}_v1.pose"));
    let saved: Vec<f32> = bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    assert_eq!(shown.len(), saved.len());
    let nodes = (0..world.rig(avatars[0]).unwrap().description().nodes.len()).cycle();
    for (node, (shown, saved)) in
        nodes.zip(shown.chunks(7).zip(saved.chunks(7))).filter(|(node, _)| !stilled.contains(node))
    {
        let is_near = |sign: f32, part: usize| (shown[part] - sign * saved[part]).abs() < 1e-5;
        let has_rotation = [1.0, -1.0].into_iter().any(|sign| (3..7).all(|part| is_near(sign, part)));
        assert!((0..3).all(|part| is_near(1.0, part)) && has_rotation, "{name}, node {node}: {shown:?} {saved:?}");
    }
}

/// The farthest that a node moves in each of some frames, in metres.
fn strides(world: &mut World, avatar: AvatarId, frames: usize) -> Vec<f64> {
    let mut last = points(world, avatar);
    let frame = |_| {
        world.step(TICK).unwrap();
        let before = std::mem::replace(&mut last, points(world, avatar));
        before.iter().zip(&last).map(|(a, b)| a.distance(*b)).max_by(f64::total_cmp).unwrap()
    };
    (0..frames).map(frame).collect()
}

/// Each grab that a world has given an id to, with the joint that it holds.
fn held_joints(world: &World) -> Vec<usize> {
    let ids = (1..4).flat_map(|serial| (0..4).map(move |index| GrabId::from_bits(serial << 32 | index)));
    ids.filter_map(|grab| world.grabbed(grab).ok()).map(|(_, node)| node).collect()
}

/// One avatar swings, one is edited and held by its ear, and one has that ear posed.
#[test]
fn an_avatar_whose_ear_has_changed_owners_opens_whole(backend: Backend) {
    const EAR: usize = 67;
    let rig = rig_of(corpus("unity/himiko_test.prefab"));
    assert_eq!(rig.description().physbones[rig.physbone_of(EAR).unwrap()].root, EAR);
    let mut world = backend.world(exact());
    world.restore_with(&fixture("himiko_v1.snapshot"), std::slice::from_ref(&rig), &[]).unwrap();
    assert_shows(&mut world, "himiko", &[]);
    assert_eq!(held_joints(&world), [EAR]);
    let avatars: Vec<_> = world.avatars().collect();
    for physbone in 0..rig.description().physbones.len() {
        world.edit_physbone(avatars[1], physbone, |bone| assert_eq!(bone.immobile.value, 0.3)).unwrap();
    }
    let held = points(&mut world, avatars[1]);
    let ear_of = |world: &mut World| world.wait().unwrap().pose(avatars[2]).unwrap().nth(EAR).unwrap().rotation;
    let posed = ear_of(&mut world);
    assert!(strides(&mut world, avatars[0], 30).iter().all(|&stride| stride < 0.03));
    assert!(posed.into_iter().zip(ear_of(&mut world)).all(|(before, now)| (before - now).abs() < 1e-5));

    world.restore_avatar(avatars[0], &fixture("himiko_avatar_v1.snapshot")).and(world.step(0.0)).unwrap();
    assert!(points(&mut world, avatars[0]).iter().zip(held).all(|(point, held)| point.distance(held) < 1e-5));
}

#[test]
fn nested_twin_and_global_components_open_whole(backend: Backend) {
    for (name, held) in [("nested_physbones", &[3][..]), ("disabled_twin", &[]), ("global_collider", &[4])] {
        let rig = rig_of(testdata(&format!("faults/{name}.prefab")));
        let mut world = backend.world(exact());
        world.restore_with(&fixture(&format!("{name}_v1.snapshot")), &[rig], &[]).unwrap();
        // The last bone above a nested root is now only a tail.
        assert_shows(&mut world, name, if name == "nested_physbones" { &[2] } else { &[] });
        assert_eq!(held_joints(&world), held);
        let edited = world.avatars().last().unwrap();
        assert!(strides(&mut world, edited, 30).iter().all(|stride| stride.is_finite()));
    }
}

#[test]
fn a_chain_that_is_now_stripped_opens_at_rest(backend: Backend) {
    let rig = rig_of(testdata("faults/editor_only.prefab"));
    let mut world = backend.world(exact());
    world.restore_with(&fixture("editor_only_v1.snapshot"), &[rig], &[]).and(world.step(0.0)).unwrap();
    assert_eq!((world.avatars().count(), held_joints(&world)), (2, vec![]));
    let avatar = world.avatars().next().unwrap();
    assert_eq!(strides(&mut world, avatar, 3), [0.0; 3]);
}

#[test]
fn a_clip_that_is_now_bound_otherwise_opens_whole(backend: Backend) {
    let rig = rig_of(testdata("faults/skeleton.glb"));
    let clip = import::load(testdata("faults/crouch_rests_in_first_frame.glb")).unwrap().clips.remove(0);
    let animation = Animation::compile(&rig, &Animator::new([Layer::new(Playable::Base, clip)])).unwrap();
    let mut world = backend.world(exact());
    world.restore_with(&fixture("crouch_v1.snapshot"), &[], &[animation]).unwrap();
    assert_shows(&mut world, "crouch", &[]);
}

/// Two avatars play clips of one length on one node, and a third wears the same rig with a skin.
#[test]
fn of_lookalikes_an_avatar_gets_what_it_has_now_and_a_toss_up_is_refused(backend: Backend) {
    let mut stick = Description::default();
    stick.add_node("base", None, Transform::IDENTITY);
    for (parent, name) in ["bone", "tip"].into_iter().enumerate() {
        stick.add_node(name, Some(parent), Transform::from_translation([0.0, -0.1, 0.0]));
    }
    stick.springs.push(Spring::through([1, 2]));
    let bind = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];
    let plain = Rig::compile(&stick).unwrap();
    let skinned = Rig::compile(&with(stick.clone(), |it| it.skin_joints.push(SkinJoint::new(1, bind)))).unwrap();
    let leans = [0.6, -0.6].map(|z| {
        let clip = with(lean(z), |clip| clip.skeleton = Arc::new(stick.clone()));
        Animation::compile(&plain, &Animator::new([Layer::new(Playable::Base, clip)])).unwrap()
    });
    let snapshot = fixture("lookalikes_v1.snapshot");

    let mut world = backend.world(exact());
    assert_refused(world.restore_with(&snapshot, std::slice::from_ref(&skinned), &leans[..1]), "different rigs");
    assert_refused(world.restore_with(&snapshot, &[], &leans), "different animations");
    let avatars = [&plain, &plain, &skinned].map(|rig| world.spawn(rig, Placement::IDENTITY).unwrap());
    avatars.iter().zip(&leans).for_each(|(&avatar, lean)| world.set_animation(avatar, Some(lean)).unwrap());
    world.restore(&snapshot).unwrap();
    assert_shows(&mut world, "lookalikes", &[]);
    assert_eq!(avatars.map(|avatar| world.rig(avatar).unwrap().description().skin_joints.len()), [0, 0, 1]);
    avatars[..2].iter().for_each(|&avatar| world.input(avatar).unwrap().set_layer_time(0, 1.0).unwrap());
    world.step(TICK).unwrap();
    let [left, right] = [0, 1].map(|index| points(&mut world, avatars[index])[1].x);
    assert!(left > 0.09 && right < -0.09, "{left} {right}");
}

/// Checks each line of `rig_hashes.txt` that `path_of` has a file for.
fn assert_hashes_hold(path_of: impl Fn(&str) -> Option<PathBuf>) {
    let list = String::from_utf8(fixture("rig_hashes.txt")).unwrap();
    let files = list.lines().map(|line| line.split_once(' ').unwrap());
    // That release left out the PhysBone of this one.
    let files = files.filter(|&(_, file)| file != "faults/ears.prefab");
    let checked: Vec<_> = files.filter_map(|(hash, file)| Some((hash, file, rig_of(path_of(file)?).hash()))).collect();
    let changed = checked.iter().filter(|&&(wanted, _, found)| wanted != format!("{found:016x}"));
    assert_eq!(changed.map(|(_, file, _)| *file).collect::<Vec<_>>(), [""; 0]);
    assert!(checked.len() > 10);
}

fn is_ours(file: &str) -> bool {
    file.starts_with("synthetic/") || file.starts_with("faults/")
}

#[test]
fn our_files_keep_their_hashes() {
    assert_hashes_hold(|file| is_ours(file).then(|| testdata(file)));
}

#[test]
fn the_corpus_keeps_its_hashes() {
    assert_hashes_hold(|file| (!is_ours(file)).then(|| corpus(file)));
}
