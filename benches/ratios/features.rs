//! What features cost.

use std::sync::Arc;

use tassel::clip::{Interpolation, Property, Track};
use tassel::description::{HumanBone, Twist};
use tassel::pose::{Animation, Animator, BodyPart, Layer, Mask, Playable};
use tassel::procedural::Chains;
use tassel::{CpuOptions, Detail, Settings, Skinning, Threads, World};

use crate::crowd::{Crowd, Drive, Model, awake, one_thread, testdata};
use crate::{Cost, Row, dancer, each_joint};

pub const ROWS: &[Row] = &[
    Row { name: "With limits, against without", unit: "a joint", target: "≤ 1.35", sides: limits },
    Row { name: "Every joint animated, against none", unit: "a joint", target: "≤ 1.5", sides: animated },
    Row { name: "Under an uneven scale, against an even one", unit: "a joint", target: "≤ 1.5", sides: uneven },
    Row { name: "Asleep, against awake", unit: "a joint", target: "< 0.05", sides: sleep },
    Row { name: "PhysBones, against springs", unit: "a joint", target: "≤ 2", sides: || physbones(false) },
    Row { name: "PhysBones that hands touch, against springs", unit: "a joint", target: "", sides: || physbones(true) },
    Row {
        name: "Springs with two masked layers and four twists, against alone",
        unit: "a joint",
        target: "≤ 2",
        sides: stage,
    },
    Row { name: "With skinning matrices, against without", unit: "a joint", target: "", sides: skinning },
    Row {
        name: "Skinned and paused, standing still, against awake",
        unit: "a joint",
        target: "≤ 0.33",
        sides: || paused(Drive::Still),
    },
    Row {
        name: "Skinned and paused, with its pose written, against awake",
        unit: "a joint",
        target: "≤ 0.33",
        sides: || paused(Drive::Poses),
    },
    Row {
        name: "Skinned and paused, with its clip playing, against awake",
        unit: "a joint",
        target: "≤ 0.33",
        sides: || paused(Drive::Layers(1)),
    },
    Row { name: "Reading every driven node as well, against not", unit: "a joint", target: "", sides: reading },
    Row { name: "Eight lanes, against the widest", unit: "a joint", target: "", sides: || lanes(8) },
    Row { name: "Four lanes, against the widest", unit: "a joint", target: "", sides: || lanes(4) },
];

fn against_dancer(crowd: Crowd) -> [Cost; 2] {
    [each_joint(crowd), each_joint(Crowd::of(&dancer(), 100))]
}

fn limits() -> [Cost; 2] {
    against_dancer(Crowd::of(&Model::load(&testdata("synthetic/dancer_limits.vrm")), 100))
}

fn animated() -> [Cost; 2] {
    let plain = dancer();
    let description = plain.rig.description();
    let mut clip = plain.clip.clone();
    let times = vec![0.0, 0.5 * clip.duration(), clip.duration()];
    for (node, _) in plain.rig.joints() {
        let rest = glam::Quat::from_array(description.nodes[node].rest.rotation);
        let keys = [-0.05, 0.05, -0.05].map(|angle| (rest * glam::Quat::from_rotation_x(angle)).to_array());
        clip.tracks.push(Track::new(node, Property::Rotation, Interpolation::Linear, times.clone(), keys.into()));
    }
    flexible(&Model::new(description, &clip))
}

/// The hips are stretched, and so is all that hangs from them.
fn uneven() -> [Cost; 2] {
    let plain = dancer();
    let mut description = plain.rig.description().clone();
    let hips = description.humanoid.get(HumanBone::Hips).expect("the dancer has hips");
    description.nodes[hips].rest.scale = [1.0, 1.1, 1.0];
    flexible(&Model::new(&description, &plain.clip))
}

fn flexible(model: &Arc<Model>) -> [Cost; 2] {
    let mut crowd = Crowd::of(model, 100).warmed(2);
    assert_eq!(crowd.world.wait().expect("it has results").statistics().flexible_avatars, 100);
    against_dancer(crowd)
}

fn sleep() -> [Cost; 2] {
    let mut crowd = Crowd::new(one_thread(Settings::default()), &[dancer()], 100, 2.0);
    crowd.drive = Drive::Still;
    let mut crowd = crowd.warmed(3000);
    assert_eq!(crowd.world.wait().expect("it has results").statistics().awake_avatars, 0);
    against_dancer(crowd)
}

fn physbones(hands: bool) -> [Cost; 2] {
    let model = Model::built_in(Chains::PhysBones);
    let mut description = model.rig.description().clone();
    description.physbones.iter_mut().for_each(|bone| bone.allow_collision = hands.into());

    [Model::new(&description, &model.clip), Model::built_in(Chains::Springs)]
        .map(|model| each_joint(Crowd::of(&model, 100)))
}

/// The dance on the lower body and on the upper, and a twist in each limb.
fn stage() -> [Cost; 2] {
    use BodyPart::*;
    use HumanBone::{
        LeftFoot, LeftHand, LeftUpperArm, LeftUpperLeg, RightFoot, RightHand, RightUpperArm, RightUpperLeg,
    };
    let plain = dancer();
    let mut description = plain.rig.description().clone();
    for (root, end) in
        [(LeftUpperArm, LeftHand), (RightUpperArm, RightHand), (LeftUpperLeg, LeftFoot), (RightUpperLeg, RightFoot)]
    {
        let [root, end] = [root, end].map(|bone| description.humanoid.get(bone).expect("the dancer has limbs"));
        let mut twist = Twist::new(root, end);
        twist.extend_end = true;
        description.twists.push(twist);
    }
    let (model, clip) = (Model::new(&description, &plain.clip), Arc::new(plain.clip.clone()));
    let animator = Animator::new([
        Layer::new(Playable::Base, clip.clone()).with_mask(Mask::new([Root, Body, LeftLeg, RightLeg])),
        Layer::new(Playable::Gesture, clip).with_mask(Mask::new([Head, LeftArm, RightArm])),
    ]);
    let animation = Animation::compile(&model.rig, &animator).expect("it compiles");
    let mut crowd = Crowd::of(&model, 100);
    crowd.members.iter().for_each(|(id, ..)| crowd.world.set_animation(*id, Some(&animation)).expect("it fits"));
    crowd.drive = Drive::Layers(2);
    against_dancer(crowd)
}

fn skinned_dancers() -> Crowd {
    let mut crowd = Crowd::of(&dancer(), 100);
    let mut options = tassel::AvatarOptions::default();
    options.skinning = Skinning::Current;
    crowd.members.iter().for_each(|(id, ..)| crowd.world.set_options(*id, options).expect("it is there"));
    crowd
}

fn skinning() -> [Cost; 2] {
    against_dancer(skinned_dancers())
}

fn paused(drive: Drive) -> [Cost; 2] {
    [Detail::PAUSED, Detail::FULL].map(|detail| {
        let mut crowd = skinned_dancers();
        let model = &crowd.members[0].1;
        let animator = Animator::new([Layer::new(Playable::Base, model.clip.clone())]);
        let animation = Animation::compile(&model.rig, &animator).expect("it compiles");
        for &(id, ..) in &crowd.members {
            crowd.world.set_animation(id, Some(&animation).filter(|_| drive == Drive::Layers(1))).expect("it fits");
            crowd.world.set_detail(id, detail).expect("it is there");
        }
        crowd.drive = drive;
        each_joint(crowd)
    })
}

fn reading() -> [Cost; 2] {
    let mut crowd = Crowd::of(&dancer(), 100);
    crowd.copy = Some(vec![tassel::Transform::IDENTITY; crowd.members[0].1.rig.description().nodes.len()]);
    against_dancer(crowd)
}

fn lanes(lanes: usize) -> [Cost; 2] {
    let mut options = CpuOptions::on(Threads::Caller);
    options.max_lanes = lanes;
    against_dancer(Crowd::new(
        World::on_cpu(awake(), options).expect("the settings are in range"),
        &[dancer()],
        100,
        2.0,
    ))
}
