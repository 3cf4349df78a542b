//! Skeletons as importers change them, against the file that they come from.

use glam::{DAffine3, DQuat, DVec3};
use tassel::Transform;
use tassel::description::{Description, HumanBone, SkinJoint};
use tassel::procedural::{self, Chains};

use super::bones::{Bone, Bones};
use super::hierarchy::Hierarchy;
use super::matching::match_bones;
use super::spaces::Spaces;
use crate::convert::matrix_of;

fn hierarchy(description: &Description) -> Hierarchy {
    Hierarchy::new(description.nodes.iter().map(|node| node.parent).collect())
}

fn bone(name: &str, parent: Option<usize>, rest: DAffine3) -> Bone {
    Bone { name: name.into(), parent, rest: rest.as_affine3a(), is_enabled: true }
}

/// Each is a name and a parent. Nodes whose names start with `-` are no skin's joints.
fn matched(nodes: &[(&str, Option<usize>)], bones: &[(&str, Option<usize>)]) -> Vec<Option<usize>> {
    let mut description = Description::default();
    for &(name, parent) in nodes {
        let node = description.add_node(name.trim_start_matches('-'), parent, Transform::IDENTITY);
        description.skin_joints.extend((!name.starts_with('-')).then(|| SkinJoint::new(node, [[0.0; 4]; 3])));
    }
    let bones = Bones(bones.iter().map(|&(name, parent)| bone(name, parent, DAffine3::IDENTITY)).collect());
    match_bones(&description, &hierarchy(&description), &bones)
}

#[test]
fn a_numbered_repeat_does_not_take_the_node_that_had_that_name() {
    let nodes = [("a:b", None), ("Hair", Some(0)), ("Hair", Some(0)), ("Hair_2", Some(0))];
    let bones = [("a_b", None), ("Hair", Some(0)), ("Hair_2", Some(0)), ("Hair_2_2", Some(0))];
    assert_eq!(matched(&nodes, &bones), [0, 1, 2, 3].map(Some));
}

#[test]
fn nodes_without_names_are_matched_by_their_order_and_meshes_are_passed_over() {
    let nodes = [("-", None), ("", Some(0)), ("-", Some(1)), ("", Some(1)), ("", Some(1)), ("", Some(3))];
    let bones = [("bone", None), ("bone_2", Some(0)), ("bone_3", Some(1)), ("bone_4", Some(0))];
    assert_eq!(matched(&nodes, &bones), [None, Some(0), None, Some(1), Some(3), Some(2)]);
}

#[test]
fn a_profile_may_give_a_bone_the_name_of_another() {
    let nodes = [("pelvis", None), ("Spine1", Some(0)), ("Chest", Some(1)), ("hair", Some(2))];
    let bones = [("Root", None), ("Hips", Some(0)), ("Chest", Some(1)), ("UpperChest", Some(2)), ("hair", Some(3))];
    assert_eq!(matched(&nodes, &bones), [1, 2, 3, 4].map(Some));
}

#[test]
fn a_bone_that_hangs_elsewhere_is_no_match() {
    let nodes = [("hips", None), ("head", Some(0)), ("hair", Some(1))];
    assert_eq!(matched(&nodes, &[("hips", None), ("head", Some(0)), ("hair", Some(0))]), [Some(0), Some(1), None]);
    assert_eq!(matched(&nodes, &[("wheel", None), ("axle", Some(0))]), [None; 3]);
}

fn some_turn(seed: usize) -> DQuat {
    let part = |step: usize| (((seed + 1) * step) as f64).sin();
    DQuat::from_xyzw(part(3), part(5), part(7), part(11)).normalize()
}

/// Makes bones of `file` as retargeting does: in the space `whole`, with other axes and the profile's names, and with
/// the pose `at_rest` as their rest. Then, in another pose, each node must be where the file has it.
fn assert_nodes_follow_their_bones(file: &Description, whole: DAffine3, at_rest: impl Fn(usize) -> DQuat) {
    let nodes = hierarchy(file);
    let posed = |turn: &dyn Fn(usize) -> DQuat| {
        nodes.globals(|node| matrix_of(&file.nodes[node].rest) * DAffine3::from_quat(turn(node)))
    };
    let as_bones = |globals: Vec<DAffine3>| {
        let global = |node: usize| {
            let (_, rotation, position) = (whole * globals[node]).to_scale_rotation_translation();
            DAffine3::from_rotation_translation(rotation * some_turn(node), position)
        };
        let local = |node: usize| nodes.parents[node].map_or(DAffine3::IDENTITY, global).inverse() * global(node);
        (0..globals.len()).map(local).collect::<Vec<_>>()
    };
    let name = |node: usize| match file.humanoid.bone_of(node) {
        Some(human) => human.name()[..1].to_uppercase() + &human.name()[1..],
        None => file.nodes[node].name.clone(),
    };
    let rests = as_bones(posed(&at_rest));
    let bones = Bones((0..rests.len()).map(|node| bone(&name(node), nodes.parents[node], rests[node])).collect());
    let bone_of = match_bones(file, &nodes, &bones);
    assert_eq!(bone_of, (0..rests.len()).map(Some).collect::<Vec<_>>());

    let spaces = Spaces::new(file, &nodes, &bones, &bone_of);
    let wanted = posed(&|node| some_turn(node + 1000));
    let poses = as_bones(wanted.clone());
    let found = nodes.globals(|node| {
        let space = spaces.nodes[node].as_ref().unwrap();
        space.bones.iter().fold(space.before, |above, &bone| above * poses[bone]) * DAffine3::from_mat3(space.axes)
    });
    for (node, (found, wanted)) in found.iter().zip(wanted).enumerate() {
        let (found, wanted) = (spaces.to_skeleton * *found, whole * wanted);
        let tolerance = 1e-3 * wanted.matrix3.x_axis.length();
        assert!(found.abs_diff_eq(wanted, tolerance), "{}: {found} is not {wanted}", file.nodes[node].name);
    }
}

#[test]
fn nodes_keep_their_axes_in_a_skeleton_that_was_turned_scaled_and_given_others() {
    let file = procedural::avatar(0, Chains::Springs);
    for (scale, rotation) in
        [(1.0, DQuat::IDENTITY), (1.0, DQuat::from_rotation_y(std::f64::consts::PI)), (100.0, some_turn(9))]
    {
        let whole = DAffine3::from_scale_rotation_translation(DVec3::splat(scale), rotation, DVec3::X);
        assert_nodes_follow_their_bones(&file, whole, |_| DQuat::IDENTITY);
    }
}

#[test]
fn nodes_keep_their_axes_where_the_silhouette_was_fixed() {
    let file = procedural::avatar(0, Chains::Springs);
    let [arm, elbow] = [HumanBone::LeftUpperArm, HumanBone::LeftLowerArm].map(|bone| file.humanoid.get(bone).unwrap());
    let along = DVec3::from(file.nodes[elbow].rest.translation.map(f64::from)).normalize();
    let raised = DQuat::from_rotation_arc(along, DVec3::new(0.6, 0.64, 0.48));
    assert_nodes_follow_their_bones(
        &file,
        DAffine3::IDENTITY,
        |node| if node == arm { raised } else { DQuat::IDENTITY },
    );
}

#[test]
fn an_untouched_skeleton_is_read_as_it_is_under_any_armature() {
    let mut file = Description::default();
    let armature = Transform { scale: [-0.01, 0.02, 0.01], ..Transform::from_translation([1.0, 2.0, 3.0]) };
    let top = file.add_node("armature", None, armature.with_rotation(some_turn(1).as_quat().into()));
    let rests =
        [[0.0, 90.0, 0.0], [0.0, -5.0, -10.0], [0.0, 0.0, 0.0], [3.0, 0.0, -10.0]].map(Transform::from_translation);
    let mut bones = Bones::default();
    for (index, rest) in rests.into_iter().enumerate() {
        let rest = rest.with_rotation(some_turn(index).as_quat().into());
        file.add_node(format!("b{index}"), Some(top + index), rest);
        bones.0.push(bone(&format!("b{index}"), index.checked_sub(1), matrix_of(&rest)));
    }
    let nodes = hierarchy(&file);
    let spaces = Spaces::new(&file, &nodes, &bones, &match_bones(&file, &nodes, &bones));
    assert!((spaces.to_skeleton * matrix_of(&file.nodes[top].rest)).abs_diff_eq(DAffine3::IDENTITY, 1e-5));
    for space in spaces.nodes[1..].iter().map(|space| space.as_ref().unwrap()) {
        assert!(space.before.abs_diff_eq(DAffine3::IDENTITY, 1e-5) && space.axes == glam::DMat3::IDENTITY);
    }
}
