//! Poses that go in and come out in bulk.

use tassel::description::{Constraint, ConstraintKind, Description};
use tassel::*;

use super::bench::*;
use crate::common::exact;
use crate::scene::Scene;
use crate::scene::properties::dance_all;
use crate::scene::random::random_rig;

const UNWRITTEN: Transform = Transform { translation: [7.0; 3], rotation: [7.0; 4], scale: [7.0; 3] };

#[track_caller]
fn assert_refused(outcome: Result<()>, cause: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

/// Springs, PhysBones that stretch, and constraints, each with a node that no tick reads.
fn rigs() -> Vec<Description> {
    let rig = |seed: u64| {
        with(random_rig(seed, [0.0, 0.0, 0.6][seed as usize % 3]), |description| {
            let loose = description.add_node("loose", Some(TOP), Transform::IDENTITY);
            if seed.is_multiple_of(5) {
                description.constraints.push(Constraint::new(loose, loose - 2, ConstraintKind::Rotation));
            }
        })
    };
    (0..16).map(rig).collect()
}

#[test]
fn every_way_of_reading_a_pose_gives_the_same(backend: Backend) {
    let rigs = rigs();
    let mut scene = Scene::new(backend, &rigs);
    for (avatar, description) in rigs.iter().enumerate() {
        scene.input(avatar, description.nodes.len() - 1).translation = [0.1, 0.2, 0.3];
        scene.input(avatar, description.nodes.len() - 2).translation[0] += [0.0, 0.01][avatar % 2];
    }
    (0..3).for_each(|_| dance_all(&mut scene));
    let results = scene.world.wait().unwrap();
    for &avatar in &scene.ids {
        let pose: Vec<Transform> = results.pose(avatar).unwrap().collect();
        let mut copy = vec![UNWRITTEN; pose.len()];
        results.copy_pose(avatar, &mut copy).unwrap();
        assert_eq!(copy, pose);

        let mut expected = vec![UNWRITTEN; pose.len()];
        let mut driven = results.driven(avatar).unwrap();
        assert!(driven.len() > 0);
        for left in (0..driven.len()).rev() {
            let (node, local) = driven.next().unwrap();
            assert_eq!((local, driven.len()), (pose[node], left));
            expected[node] = local;
        }
        assert_eq!(driven.next(), None);
        copy.fill(UNWRITTEN);
        results.copy_driven(avatar, &mut copy).unwrap();
        assert_eq!(copy, expected);
    }
}

#[test]
fn every_way_of_writing_a_pose_gives_the_same(backend: Backend) {
    let description = chain(3, |_| {});
    let nodes = [TIP, TOP];
    let locals = [Transform::from_translation([0.0, -0.2, 0.0]), Transform::from_translation([0.03, 0.0, 0.0])];
    let mut whole: Vec<Transform> = description.nodes.iter().map(|node| node.rest).collect();
    [whole[TIP], whole[TOP]] = locals;

    let mut scene = Scene::new(backend, &vec![description; 4]);
    nodes.into_iter().zip(locals).for_each(|(node, local)| *scene.input(0, node) = local);
    scene.world.pose_mut(scene.ids[1]).unwrap().set_nodes(&nodes, &locals).unwrap();
    scene.world.pose_mut(scene.ids[2]).unwrap().set_all(&whole).unwrap();
    scene.step();
    let [indexed, listed, all, unwritten] = [0, 1, 2, 3].map(|avatar| scene.pose(avatar));
    assert!(listed == indexed && all == indexed && unwritten != indexed);
}

#[test]
fn a_slice_that_does_not_fit_is_refused_and_nothing_is_written() {
    let mut bench = Bench::new(Backend::Cpu, exact(), &spring());
    let avatar = bench.avatar;
    let mut pose = bench.world.pose_mut(avatar).unwrap();
    assert_refused(pose.set_nodes(&[TOP, BONE], &[UNWRITTEN]), "1 transforms for 2 nodes");
    assert_refused(pose.set_nodes(&[TOP, 3], &[UNWRITTEN; 2]), "node");
    assert_refused(pose.set_all(&[UNWRITTEN; 2]), "2 nodes and the rig 3");
    assert_eq!(pose[TOP], Transform::IDENTITY);

    let mut room = [UNWRITTEN; 4];
    assert_refused(bench.results().copy_pose(avatar, &mut room), "4 nodes and the rig 3");
    assert_refused(bench.results().copy_driven(avatar, &mut room[..2]), "2 nodes and the rig 3");
    assert_eq!(room, [UNWRITTEN; 4]);
}
