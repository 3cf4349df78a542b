//! Poses that are written after the step, and shown without one.

use glam::DVec3;
use tassel::description::{Constraint, ConstraintKind, Description, HumanBone, Twist};
use tassel::pose::{Animation, Animator, BodyPart, Layer, Mask, Playable};
use tassel::procedural::{self, Chains};
use tassel::*;

use super::skinning::*;
use crate::common::Backend;
use crate::scene::{Scene, TICK, rigs, turn, turn_between};

/// The built-in avatar, and the same with layers, twist, and constraints before and after the chains.
const PLAIN: usize = 0;
const STAGED: usize = 1;

fn bone(bone: HumanBone) -> usize {
    procedural::avatar(0, Chains::PhysBones).humanoid.get(bone).unwrap()
}

fn staged() -> Description {
    let mut avatar = procedural::avatar(0, Chains::PhysBones);
    let tail = avatar.find_node("Tail1").unwrap();
    let [follower, watcher] =
        [bone(HumanBone::Hips), bone(HumanBone::Head)].map(|at| rigs::add(&mut avatar, at, rigs::LEVEL));
    avatar.constraints.push(Constraint::new(follower, bone(HumanBone::Head), ConstraintKind::Rotation));
    avatar.constraints.push(Constraint::new(watcher, tail, ConstraintKind::Aim(description::Axis::PositiveX)));
    let mut twist = Twist::new(bone(HumanBone::Spine), bone(HumanBone::Head));
    (twist.extend_end, twist.follow_through) = (true, true);
    avatar.twists.push(twist);
    avatar
}

fn pair(world: World) -> Scene {
    let mut scene = skinned_scene(world, &[procedural::avatar(0, Chains::PhysBones), staged()], Skinning::WithPrevious);
    let limbs = Mask::new([BodyPart::LeftArm, BodyPart::RightArm, BodyPart::LeftLeg, BodyPart::RightLeg]);
    let animator = Animator::new([Layer::new(Playable::Base, procedural::dance()).with_mask(limbs)]);
    let animation = Animation::compile(scene.world.rig(scene.ids[STAGED]).unwrap(), &animator).unwrap();
    scene.world.set_animation(scene.ids[STAGED], Some(&animation)).unwrap();
    scene
}

/// Turns both heads, and sets the clip's time.
fn write(scene: &mut Scene, degrees: f64, seconds: f64) {
    let head = bone(HumanBone::Head);
    [PLAIN, STAGED].into_iter().for_each(|avatar| scene.input(avatar, head).rotation = turn(DVec3::Y, degrees));
    scene.world.input(scene.ids[STAGED]).unwrap().set_layer_time(0, seconds as f32).unwrap();
}

fn run(scene: &mut Scene, frames: usize) {
    (0..frames).for_each(|_| scene.step_with(|scene, time| write(scene, 200.0 * time, time)));
}

fn show(scene: &mut Scene) -> Result<()> {
    scene.world.show_late_poses(scene.ids.iter().copied())
}

fn poses(scene: &mut Scene) -> Vec<Vec<Transform>> {
    (0..scene.ids.len()).map(|avatar| scene.pose(avatar)).collect()
}

/// This frame's matrices and the previous ones.
fn sets(scene: &mut Scene, avatar: usize) -> [Vec<Matrix>; 2] {
    let mut current = matrices(scene, avatar);
    let previous = current.split_off(current.len() / 2);
    [current, previous]
}

#[test]
fn a_late_pose_goes_through_layers_constraints_and_twist_while_chains_keep_their_rotations(backend: Backend) {
    let [mut scene, mut on_time] = [(); 2].map(|()| pair(reading_matrices(backend)));
    run(&mut scene, 8);
    run(&mut on_time, 8);
    let stepped = poses(&mut scene);
    let statistics = scene.world.wait().unwrap().statistics();
    write(&mut scene, 70.0, 1.0);
    show(&mut scene).unwrap();
    on_time.step_with(|scene, _| write(scene, 70.0, 1.0));

    assert_eq!(scene.world.wait().unwrap().statistics(), statistics);
    for avatar in [PLAIN, STAGED] {
        let (shown, expected) = (scene.pose(avatar), on_time.pose(avatar));
        let rig = scene.world.rig(scene.ids[avatar]).unwrap().clone();
        let watcher = (avatar == STAGED).then_some(shown.len() - 1);
        for node in (0..shown.len()).filter(|&node| Some(node) != watcher) {
            let swings = rig.joints().any(|(joint, _)| joint == node);
            let expected = if swings { stepped[avatar][node] } else { expected[node] };
            assert!(turn_between(&shown[node], &expected) < 1e-3, "avatar {avatar}, node {node}");
        }
        assert!(turn_between(&shown[bone(HumanBone::Head)], &stepped[avatar][bone(HumanBone::Head)]) > 5.0);
        assert_matrices_fit_the_pose(&mut scene, avatar);
        let mut driven = scene.world.wait().unwrap().driven(scene.ids[avatar]).unwrap();
        assert!(driven.all(|(node, local)| local == shown[node]));
    }
    let (tail, watcher) = (staged().find_node("Tail1").unwrap(), staged().nodes.len() - 1);
    let to_tail = (scene.position(STAGED, tail) - scene.position(STAGED, watcher)).normalize();
    assert!(scene.matrix(STAGED, watcher).transform_vector3(DVec3::X).distance(to_tail) < 1e-4);
}

#[test]
fn late_poses_leave_later_ticks_bit_for_bit_unchanged(backend: Backend) {
    let mut descriptions = Vec::from_iter((0..8).map(skinned_rig));
    descriptions.push(staged());
    let [mut scene, mut twin] =
        [(); 2].map(|()| skinned_scene(backend.world(Settings::default()), &descriptions, Skinning::Current));
    let head = bone(HumanBone::Head);
    for frame in 0..18 {
        for scene in [&mut scene, &mut twin] {
            scene.frames = vec![1.0 / 90.0, 1.0 / 40.0, 0.0];
            scene.world.set_detail(scene.ids[1], if frame / 6 == 1 { Detail::PAUSED } else { Detail::FULL }).unwrap();
            // Now and then the late pose is left for the next step to take in.
            scene.step_with(|scene, time| {
                if frame % 4 != 3 {
                    dance_all(scene, time);
                }
            });
        }
        assert_eq!(poses(&mut scene), poses(&mut twin), "frame {frame}");
        assert!((0..9).all(|avatar| matrices(&mut scene, avatar) == matrices(&mut twin, avatar)), "frame {frame}");
        assert!(scene.world.snapshot().unwrap() == twin.world.snapshot().unwrap(), "frame {frame}");
        // A twist that followed these would be left a whole turn on.
        for degrees in [120.0, 240.0, 360.0] {
            for scene in [&mut scene, &mut twin] {
                dance_all(scene, scene.time + degrees);
                scene.input(8, head).rotation = turn(DVec3::Y, degrees);
            }
            show(&mut scene).unwrap();
        }
        assert_ne!(poses(&mut scene), poses(&mut twin));
        (0..9).for_each(|avatar| assert_matrices_fit_the_pose(&mut scene, avatar));
    }
}

#[test]
fn the_previous_matrices_are_those_that_were_shown_even_after_a_rollback(backend: Backend) {
    let mut scene = pair(backend.world(Settings::default()));
    write(&mut scene, 10.0, 0.5);
    show(&mut scene).unwrap();
    for avatar in [PLAIN, STAGED] {
        let [current, previous] = sets(&mut scene, avatar);
        assert_eq!(current, previous, "a first frame has no motion");
    }
    run(&mut scene, 3);
    let stepped = [PLAIN, STAGED].map(|avatar| sets(&mut scene, avatar));
    write(&mut scene, 50.0, 1.0);
    show(&mut scene).unwrap();
    let shown = [PLAIN, STAGED].map(|avatar| sets(&mut scene, avatar));
    assert!(shown.iter().zip(&stepped).all(|(shown, stepped)| shown[0] != stepped[0] && shown[1] == stepped[1]));

    let (snapshot, mut checkpoint) = (scene.world.snapshot().unwrap(), Checkpoint::new());
    scene.world.save_checkpoint(&mut checkpoint).unwrap();
    let next_frame = |scene: &mut Scene| {
        scene.world.step(TICK).unwrap();
        [PLAIN, STAGED].map(|avatar| sets(scene, avatar))
    };
    let next = next_frame(&mut scene);
    assert!(next.iter().zip(&shown).all(|(next, shown)| next[1] == shown[0]));
    write(&mut scene, -50.0, 2.0);
    show(&mut scene).unwrap();
    scene.world.restore_checkpoint(&checkpoint).unwrap();
    assert!(next_frame(&mut scene) == next);
    scene.world.restore(&snapshot).unwrap();
    assert!(next_frame(&mut scene) == next);
}

#[test]
fn a_sleeper_shows_a_late_pose_and_sleeps_on_if_that_is_written_back(backend: Backend) {
    let mut scene = skinned_scene(backend.world(Settings::default()), &[rigs::pendulum()], Skinning::WithPrevious);
    let is_asleep = |scene: &mut Scene| scene.world.wait().unwrap().is_asleep(scene.ids[0]).unwrap();
    scene.wait_long(2.0);
    assert!(is_asleep(&mut scene));
    let [rested, _] = sets(&mut scene, 0);
    scene.input(0, rigs::TOP).translation = [1.0, 0.0, 0.0];
    show(&mut scene).unwrap();
    let [shown, _] = sets(&mut scene, 0);
    assert!(is_asleep(&mut scene) && shown[2][0][3] == 1.0 && scene.position(0, 2).x == 1.0);

    scene.input(0, rigs::TOP).translation = [0.0; 3];
    for previous in [shown, rested.clone()] {
        scene.step();
        assert!(is_asleep(&mut scene) && scene.position(0, 2).x == 0.0);
        assert_eq!(sets(&mut scene, 0), [rested.clone(), previous]);
    }
    scene.input(0, rigs::TOP).translation = [0.01, 0.0, 0.0];
    show(&mut scene).unwrap();
    scene.step();
    assert!(!is_asleep(&mut scene));
}

#[test]
fn an_unusable_late_pose_is_refused_and_the_others_are_shown(backend: Backend) {
    let mut scene = pair(backend.world(Settings::default()));
    let head = bone(HumanBone::Head);
    run(&mut scene, 2);
    for (degrees, bad) in [(20.0, [f32::NAN; 4]), (40.0, [0.0; 4])] {
        write(&mut scene, degrees, 0.0);
        show(&mut scene).unwrap();
        let (before, skin) = (poses(&mut scene), matrices(&mut scene, PLAIN));
        write(&mut scene, degrees + 10.0, 0.0);
        scene.input(PLAIN, head).rotation = bad;
        let error = show(&mut scene).unwrap_err().to_string();
        assert!(error.contains(&format!("avatar {}, node {head}:", scene.ids[PLAIN].to_bits())), "{error}");
        assert!(scene.pose(PLAIN) == before[PLAIN] && matrices(&mut scene, PLAIN) == skin);
        assert_ne!(scene.pose(STAGED), before[STAGED]);
    }
    scene.step();
    let events = scene.world.wait().unwrap().events();
    assert!(matches!(*events, [Event::PoseRefused { avatar, node, .. }] if avatar == scene.ids[PLAIN] && node == head));
    assert_matrices_fit_the_pose(&mut scene, PLAIN);
}

#[test]
fn only_the_avatars_that_are_named_and_have_results_are_shown(backend: Backend) {
    let mut scene = Scene::new(backend, &[rigs::pendulum(), rigs::pendulum()]);
    let rig = scene.world.rig(scene.ids[0]).unwrap().clone();
    let [new, gone] = [(); 2].map(|()| scene.world.spawn(&rig, Placement::IDENTITY).unwrap());
    scene.world.despawn(gone).unwrap();
    (0..2).for_each(|avatar| scene.input(avatar, rigs::TOP).translation = [1.0, 0.0, 0.0]);
    let tips = |scene: &mut Scene| [0, 1].map(|avatar| scene.position(avatar, 2).x);

    assert_eq!(scene.world.show_late_poses([scene.ids[1], gone]), Err(Error::StaleId("avatar")));
    assert_eq!(tips(&mut scene), [0.0, 0.0]);
    scene.world.show_late_poses([scene.ids[1], new, scene.ids[1]]).unwrap();
    assert_eq!(tips(&mut scene), [0.0, 1.0]);
    assert!(matches!(scene.world.wait().unwrap().is_asleep(new), Err(Error::NoResults)));
}

#[test]
fn showing_late_poses_on_every_frame_allocates_nothing() {
    let mut scene = pair(Backend::Cpu.world(Settings::default()));
    for frame in 0..4 {
        run(&mut scene, 1);
        write(&mut scene, 30.0, 1.0);
        let allocations = allocation_counter::measure(|| show(&mut scene).unwrap());
        assert!(frame == 0 || allocations.count_total == 0);
    }
}
