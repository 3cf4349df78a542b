//! Real clips, planted on real rigs.

use glam::{DVec3, Vec3Swizzles};
use tassel::clip::Clip;
use tassel::description::Description;
use tassel::description::HumanBone::*;
use tassel::import::load;
use tassel::pose::{Layer, Playable};
use tassel::{Placement, Rig, Transform, bake};
use tassel_testing::{corpus, report, testdata};

use super::support::*;

/// A joint of the source is down while it is this near to its height at rest.
const DOWN: f64 = 0.01;

fn rest(skeleton: &Description) -> Vec<Transform> {
    skeleton.nodes.iter().map(|node| node.rest).collect()
}

/// While the source's ankles and toes are down: the most that the avatar's are off their height at rest, and the most
/// that they move other than the source's do at the avatar's size.
fn errors(avatar: &Description, clip: &Clip, plant_feet: bool) -> [f64; 2] {
    let source = &*clip.skeleton;
    let last = (clip.duration() * 30.0).round() as u32;
    let seconds = |frame: u32| f64::from(clip.duration()) * f64::from(frame) / f64::from(last);
    let mut layer = Layer::new(Playable::Base, clip.clone());
    layer.plant_feet = plant_feet;
    let own = play(avatar, layer, last, |frame| (seconds(frame), Placement::IDENTITY));
    let mut theirs = vec![rest(source); own.len()];
    (0..).zip(&mut theirs).for_each(|(frame, pose)| clip.sample(seconds(frame), pose));

    let height = |skeleton: &Description, node| position(skeleton, &rest(skeleton), node).y;
    let hips = |skeleton: &Description| height(skeleton, skeleton.humanoid.get(Hips).unwrap());
    let scale = hips(avatar) / hips(source) * bake::forward(&Rig::compile(avatar).unwrap())[2].signum();
    let mut worst = [0.0_f64; 2];
    for bone in [LeftFoot, LeftToes, RightFoot, RightToes] {
        let Some((node, their_node)) = avatar.humanoid.get(bone).zip(source.humanoid.get(bone)) else { continue };
        let (floor, their_floor) = (height(avatar, node), height(source, their_node));
        let pairs: Vec<_> = path(avatar, &own, node).into_iter().zip(path(source, &theirs, their_node)).collect();
        for contact in pairs.split(|(_, theirs)| (theirs.y - their_floor).abs() >= DOWN) {
            let offset = |&(own, theirs): &(DVec3, DVec3)| (own - theirs * scale).xz();
            for pair in contact {
                let errors = [pair.0.y - floor, offset(pair).distance(offset(&contact[0]))];
                worst = [0, 1].map(|kind| largest([worst[kind], errors[kind]].into_iter()));
            }
        }
    }
    worst
}

#[test]
fn planted_feet_stay_within_a_centimetre_of_the_floor_where_the_sources_do() {
    let library = load(corpus("clips/quaternius_ual_rigify.glb")).unwrap().clips;
    let files = ["vrm/godette_v0.vrm", "unity/shapell/shapell.fbx", "rigs/kenney_character.fbx", "rigs/rigify_def.glb"];
    let files = files.into_iter().map(corpus).chain([testdata("synthetic/dancer.vrm")]);
    let avatars: Vec<Description> = files.map(|file| load(file).unwrap().description).collect();
    for name in ["Crouch_Fwd_Loop", "Walk_Loop", "Sitting_Enter", "Dance_Loop"] {
        let clip = library.iter().find(|clip| clip.name == name).unwrap();
        let [loose, planted] = [false, true].map(|plant_feet| {
            let all: Vec<_> = avatars.iter().map(|avatar| errors(avatar, clip, plant_feet)).collect();
            [0, 1].map(|kind| largest(all.iter().map(|errors| errors[kind])))
        });
        report(format!("{name}: off the floor and slid by {loose:.3?} m, and {planted:.3?} m when planted"));
        assert!(loose[0] > 0.01 && planted[0] < 0.01, "{name}: {loose:?}, {planted:?}");
        assert!(planted[1] < 0.25 * loose[1], "{name}: {loose:?}, {planted:?}");
    }
}
