//! The corpus's skeletons renamed, stripped of names, turned round and in A-pose.

use glam::{DQuat, DVec3};
use tassel_core::description::{BoneMap, HumanBone};
use tassel_humanoid::{Humanoid, Joint, NotHumanoid, Stance, detect};
use tassel_import::load;

use super::maps::humanoids;
use super::support::{model, world};

#[derive(Clone)]
struct Rig {
    file: &'static str,
    names: Vec<String>,
    parents: Vec<Option<usize>>,
    positions: Vec<DVec3>,
    skinned: Vec<bool>,
    is_nameless: bool,
}

impl Rig {
    fn load(file: &'static str) -> Self {
        let skeleton = load(model(file)).unwrap().description;
        let nodes = 0..skeleton.nodes.len();
        Self {
            file,
            names: skeleton.nodes.iter().map(|node| node.name.clone()).collect(),
            parents: skeleton.nodes.iter().map(|node| node.parent).collect(),
            positions: nodes.clone().map(|node| world(&skeleton, node).translation).collect(),
            skinned: nodes.map(|node| skeleton.skin_joints.iter().any(|joint| joint.node == node)).collect(),
            is_nameless: false,
        }
    }

    fn detect(&self) -> Result<Humanoid, NotHumanoid> {
        let joint = |node: usize| {
            let mut joint = Joint::new(&self.names[node], self.parents[node], self.positions[node].into());
            joint.skinned = self.skinned[node];
            joint
        };
        detect(&(0..self.names.len()).map(joint).collect::<Vec<_>>())
    }

    fn renamed(&self, rename: impl Fn(usize, &str) -> String) -> Self {
        Self { names: self.names.iter().enumerate().map(|(node, name)| rename(node, name)).collect(), ..self.clone() }
    }

    fn nameless(&self, label: impl Fn(usize) -> String) -> Self {
        Self { is_nameless: true, ..self.renamed(|node, _| label(node)) }
    }

    fn turned(&self, turn: DQuat) -> Self {
        let positions = self.positions.iter().map(|&position| turn * position * 100.0 + DVec3::new(30.0, -7.0, 11.0));
        Self { positions: positions.collect(), ..self.clone() }
    }

    /// With each arm straight from shoulder to wrist, 45° below level.
    fn a_posed(&self, humanoid: &Humanoid) -> Self {
        use HumanBone::*;
        let [up, forward] = [humanoid.up, humanoid.facing].map(|axis| DVec3::from(axis.map(f64::from)));
        let mut rig = self.clone();
        for (side, arm) in
            [(1.0, [LeftUpperArm, LeftLowerArm, LeftHand]), (-1.0, [RightUpperArm, RightLowerArm, RightHand])]
        {
            for bone in arm.map(|bone| humanoid.bones.get(bone).unwrap()).windows(2) {
                let pivot = rig.positions[bone[0]];
                let along = (rig.positions[bone[1]] - pivot).normalize();
                let turn = DQuat::from_rotation_arc(along, (up.cross(forward) * side - up).normalize());
                for (node, position) in rig.positions.iter_mut().enumerate() {
                    if std::iter::successors(Some(node), |&node| self.parents[node]).any(|above| above == bone[0]) {
                        *position = pivot + turn * (*position - pivot);
                    }
                }
            }
        }
        rig
    }

    /// The bones among `compared` that are not mapped as in `expected`.
    fn faults(&self, expected: &BoneMap, compared: impl Fn(HumanBone) -> bool) -> Vec<String> {
        let found = match self.detect() {
            Ok(humanoid) => humanoid.bones,
            Err(refusal) => return vec![format!("{}: {refusal}", self.file)],
        };
        let place = |bones: &BoneMap, bone| bones.get(bone).map(|node| self.positions[node]);
        // Without names, nothing tells a Biped's `Hips` from the `Pelvis` in the same place.
        let is_either = |bone| bone == HumanBone::Hips && place(&found, bone) == place(expected, bone);
        let is_wrong = |bone| found.get(bone) != expected.get(bone) && !(self.is_nameless && is_either(bone));
        let wrong = HumanBone::ALL.iter().filter(|&&bone| compared(bone) && is_wrong(bone));
        wrong
            .map(|&bone| format!("{}: {bone:?} is {:?}, not {:?}", self.file, found.get(bone), expected.get(bone)))
            .collect()
    }
}

#[track_caller]
fn assert_no_faults(faults: impl Fn(&Rig, &Humanoid) -> Vec<String>) {
    let rigs = humanoids().map(Rig::load);
    let faults: Vec<String> = rigs.flat_map(|rig| faults(&rig, &rig.detect().unwrap())).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn turns() -> [DQuat; 4] {
    let about = |axis: DVec3, degrees: f64| DQuat::from_axis_angle(axis.normalize(), degrees.to_radians());
    [about(DVec3::Y, 180.0), about(DVec3::Y, 90.0), about(DVec3::X, 90.0), about(DVec3::ONE, 77.0)]
}

/// A nameless joint in the face could as well be an ear's, and the last of three fingers either ring or little.
fn is_told_by_place(bones: &BoneMap) -> impl Fn(HumanBone) -> bool {
    let ends_at_ring =
        bones.get(HumanBone::LeftRingProximal).is_some() && bones.get(HumanBone::LeftLittleProximal).is_none();
    let doubtful: &[&str] = if ends_at_ring { &["Eye", "jaw", "Ring", "Little"] } else { &["Eye", "jaw"] };
    |bone| doubtful.iter().all(|word| !bone.name().contains(word))
}

#[test(long)]
fn prefixes_suffixes_case_and_separators_do_not_matter() {
    let renamings: [fn(usize, &str) -> String; 7] = [
        |_, name| format!("mixamorig:{name}"),
        |_, name| format!("cheese_{name}"),
        |node, name| format!("{name}_{node:02}"),
        |_, name| format!("Armature|{name}.001"),
        |_, name| name.to_uppercase(),
        |_, name| name.to_lowercase(),
        |_, name| name.replace(['_', '.', '-'], " "),
    ];
    for rename in renamings {
        assert_no_faults(|rig, plain| rig.renamed(rename).faults(&plain.bones, |_| true));
    }
}

#[test(long)]
fn facing_up_axis_unit_and_origin_do_not_matter() {
    for turn in turns() {
        assert_no_faults(|rig, plain| {
            let facing = DVec3::from(rig.turned(turn).detect().unwrap().facing.map(f64::from));
            assert!(facing.distance(turn * DVec3::from(plain.facing.map(f64::from))) < 1e-5, "{}", rig.file);
            rig.turned(turn).faults(&plain.bones, |_| true)
        });
    }
}

#[test]
fn an_a_pose_is_recognised_and_mapped_alike() {
    assert_no_faults(|rig, plain| {
        assert_eq!(rig.a_posed(plain).detect().unwrap().stance, Stance::APose, "{}", rig.file);
        rig.a_posed(plain).faults(&plain.bones, |_| true)
    });
}

#[test]
fn stripped_of_names_the_bones_are_the_same() {
    assert_no_faults(|rig, plain| rig.nameless(|_| String::new()).faults(&plain.bones, is_told_by_place(&plain.bones)));
}

#[test(long)]
fn numbered_turned_and_in_a_pose_at_once_the_bones_are_the_same() {
    for turn in turns() {
        assert_no_faults(|rig, plain| {
            let disguised = rig.a_posed(plain).turned(turn).nameless(|node| format!("Bone.{node:03}"));
            disguised.faults(&plain.bones, is_told_by_place(&plain.bones))
        });
    }
}

#[test]
fn no_disguise_makes_a_humanoid_of_the_fox_or_the_platformer() {
    for rig in ["rigs/nonhumanoid_fox.glb", "rigs/kenney_platformer.glb"].into_iter().map(Rig::load) {
        for turn in turns() {
            assert!(rig.turned(turn).detect().is_err(), "{}", rig.file);
            assert!(rig.turned(turn).renamed(|_, _| String::new()).detect().is_err(), "{}", rig.file);
        }
    }
}
