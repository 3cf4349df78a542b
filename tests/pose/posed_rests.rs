//! Clips whose skeleton does not rest in a pose that stands.

use std::sync::Arc;

use glam::{DQuat, DVec3};
use tassel::import::bake::{Baked, Motion};
use tassel::import::{Options, load_bytes};

use super::figure::*;
use super::player::HumanBone::*;
use super::player::*;

fn fault(name: &str) -> tassel::import::Asset {
    load(testdata(&format!("faults/{name}"))).unwrap()
}

fn alone(clip: &Clip) -> Animator {
    Animator::new([Layer::new(Playable::Base, clip.clone())])
}

fn sampled(clip: &Clip, time: f32) -> Vec<Transform> {
    let mut pose = rest_pose(&clip.skeleton);
    clip.sample(time.into(), &mut pose);
    pose
}

fn position(skeleton: &Description, pose: &[Transform], bone: HumanBone) -> DVec3 {
    world(skeleton, pose, skeleton.humanoid.get(bone).unwrap()).translation
}

fn with_skeleton(clip: &Clip, change: impl FnOnce(&mut Description)) -> Clip {
    let mut clip = clip.clone();
    change(Arc::make_mut(&mut clip.skeleton));
    clip
}

/// The clip as an exporter writes it that takes the frame at `time` for the rest pose.
fn rested_at(clip: &Clip, time: f32, has_skin: bool) -> Clip {
    let (rest, frame) = (rest_pose(&clip.skeleton), sampled(clip, time));
    let bind = |node| {
        let columns = world(&clip.skeleton, &rest, node).inverse().to_cols_array_2d();
        SkinJoint::new(node, [0, 1, 2].map(|row| columns.map(|column| column[row] as f32)))
    };
    with_skeleton(clip, |skeleton| {
        skeleton.skin_joints = (0..rest.len()).filter(|_| has_skin).map(bind).collect();
        skeleton.nodes.iter_mut().zip(frame).for_each(|(node, local)| node.rest = local);
    })
}

/// The same motion in an armature that is Z-up and in centimetres, which a new top node turns and scales back.
fn in_z_up_centimetres(clip: &Clip) -> Clip {
    let mut clip = clip.clone();
    let turn = about(DVec3::X, -90.0);
    let nodes = clip.skeleton.nodes.clone();
    let convert = |node: usize, property, value: [f32; 4]| {
        let turn = if nodes[node].parent.is_none() { turn } else { DQuat::IDENTITY };
        let value = glam::Vec4::from(value).as_dvec4();
        match property {
            Property::Translation => (turn * value.truncate() * 100.0).extend(0.0).as_vec4().into(),
            Property::Rotation => array(turn * DQuat::from_vec4(value)),
            Property::Scale => value.as_vec4().into(),
        }
    };
    for track in &mut clip.tracks {
        track.values.iter_mut().for_each(|value| *value = convert(track.node, track.property, *value));
    }
    with_skeleton(&clip, |skeleton| {
        for (index, node) in skeleton.nodes.iter_mut().enumerate() {
            let [x, y, z] = node.rest.translation;
            let [x, y, z, _] = convert(index, Property::Translation, [x, y, z, 0.0]);
            node.rest.translation = [x, y, z];
            node.rest.rotation = convert(index, Property::Rotation, node.rest.rotation);
            node.parent = node.parent.or(Some(nodes.len()));
        }
        let rest = Transform { scale: [0.01; 3], ..Transform::IDENTITY.with_rotation(array(turn.inverse())) };
        skeleton.add_node("Armature", None, rest);
        skeleton.skin_joints.clear();
    })
}

/// The same motion in a file whose own up is Z.
fn in_z_up_file(clip: &Clip) -> Clip {
    with_skeleton(clip, |skeleton| {
        let top = skeleton.nodes.len();
        skeleton.nodes.iter_mut().for_each(|node| node.parent = node.parent.or(Some(top)));
        skeleton.add_node("Armature", None, Transform::IDENTITY.with_rotation(array(about(DVec3::X, 90.0))));
        skeleton.skin_joints.clear();
    })
}

/// How far each of `bones` gets from where `truth` puts it on `avatar`.
fn strays<const N: usize>(
    backend: Backend,
    avatar: &Description,
    [truth, variant]: [&Clip; 2],
    bones: [HumanBone; N],
) -> [DVec3; N] {
    let [mut expected, mut found] = [truth, variant].map(|clip| Player::new(backend, avatar, &alone(clip)));
    let mut worst = [DVec3::ZERO; N];
    for time in [0.0, 0.3, 0.6, 1.0].map(|share| share * truth.duration()) {
        let [expected, found] = [&mut expected, &mut found].map(|player| player.time(0, time).pose());
        for (worst, bone) in worst.iter_mut().zip(bones) {
            let error = position(avatar, &found, bone) - position(avatar, &expected, bone);
            assert!(error.is_finite());
            *worst = worst.max(error.abs());
        }
    }
    worst
}

/// A clip of `skeleton.glb` that starts with its hips so, and these bones turned about X, and then stands up.
fn getting_up(hips: [f32; 3], turn: DQuat, bends: &[(&str, f64)]) -> Clip {
    let skeleton = fault("skeleton.glb").description;
    let (node_of_hips, none) = (node(&skeleton, "hips"), array(DQuat::IDENTITY));
    let mut tracks = vec![
        track(node_of_hips, Property::Translation, &[[hips[0], hips[1], hips[2], 0.0], [0.0, 0.92, 0.3, 0.0]]),
        track(node_of_hips, Property::Rotation, &[array(turn), none]),
    ];
    for (side, sign) in [("left", 1.0), ("right", -1.0)] {
        for &(bone, degrees) in bends {
            let bend = if bone.ends_with("Arm") { about(DVec3::Y, sign * degrees) } else { about(DVec3::X, degrees) };
            tracks.push(track(node(&skeleton, &format!("{side}{bone}")), Property::Rotation, &[array(bend), none]));
        }
    }
    Clip::new("up", Arc::new(skeleton), tracks)
}

fn starts() -> [(&'static str, Clip); 9] {
    let crouch = [("UpperLeg", -60.0), ("LowerLeg", 120.0), ("Foot", -60.0)];
    let crawl = [("UpperLeg", -90.0), ("UpperArm", -90.0)];
    let mut spinning = getting_up([0.0, 0.53, 0.0], DQuat::IDENTITY, &crouch);
    spinning.tracks.push(track(0, Property::Rotation, &[100.0, 20.0].map(|degrees| array(about(DVec3::Y, degrees)))));
    spinning.tracks.push(track(0, Property::Translation, &[[2.0, 0.0, 1.0, 0.0], [0.0; 4]]));
    [
        ("with root motion", spinning),
        ("crouched", getting_up([0.0, 0.53, 0.0], DQuat::IDENTITY, &crouch)),
        ("on its back", getting_up([0.0, 0.1, 0.0], about(DVec3::X, -90.0), &[])),
        ("on its face", getting_up([0.0, 0.12, 0.9], about(DVec3::X, 90.0), &[])),
        ("on all fours", getting_up([0.0, 0.85, 0.0], about(DVec3::X, 90.0), &crawl)),
        ("in mid-jump", getting_up([0.0, 1.4, 0.0], DQuat::IDENTITY, &[])),
        ("in a tuck", getting_up([0.3, 2.0, 1.0], about(DVec3::X, 170.0), &crouch)),
        ("turned", getting_up([0.0, 0.92, 0.0], about(DVec3::Y, 90.0), &[])),
        ("crouched and turned", getting_up([1.0, 0.53, 0.0], about(DVec3::Y, 140.0), &crouch)),
    ]
}

#[test]
fn the_same_skeleton_in_another_rest_pose_plays_its_clip_exactly(backend: Backend) {
    let avatar = fault("skeleton.glb").description;
    let crouch = fault("crouch_rests_in_first_frame.glb").clips.remove(0);
    let generated = starts().map(|(_, clip)| rested_at(&clip, 0.0, false));
    // An exporter may leave out the tracks that never leave the rest.
    let mut sparse = crouch.clone();
    sparse.tracks.truncate(3);
    for clip in generated.iter().chain([&crouch, &sparse]) {
        assert_eq!(warnings(&avatar, &alone(clip)), Vec::<String>::new());
        let mut player = Player::new(backend, &avatar, &alone(clip));
        for time in [0.0, 0.25, 0.5] {
            assert_same_pose(player.to_string(), &player.time(0, time).pose(), &sampled(clip, time), 1e-5);
        }
    }
}

#[test]
fn a_skeleton_that_rests_crouched_plays_its_standing_selfs_clip_exactly(backend: Backend) {
    let avatar = fault("crouch_rests_in_first_frame.glb").description;
    let [_, _, (_, clip), ..] = starts();
    let mut player = Player::new(backend, &avatar, &alone(&clip));
    assert_same_pose(player.to_string(), &player.time(0, 0.5).pose(), &sampled(&clip, 0.5), 1e-5);
}

#[test]
fn its_own_clip_moves_nodes_that_are_not_humanoid_bones_whatever_their_order(backend: Backend) {
    let keys = [[("Tail", 30.0), ("leftUpperLeg", 70.0)], [("Tail", -10.0), ("leftUpperLeg", 0.0)]];
    let mut wag = Clip::clone(&holding(&figure(), &keys[0]));
    for (track, (_, degrees)) in wag.tracks.iter_mut().zip(keys[1]) {
        track.times.push(1.0);
        track.values.push(array(about(DVec3::Z, degrees)));
    }
    let mut wag = with_skeleton(&rested_at(&wag, 0.0, false), |skeleton| skeleton.nodes[0].name = "Root.001".into());
    let tail = node(&figure(), "Tail");
    wag = with_skeleton(&wag, |skeleton| {
        skeleton.nodes.swap(tail, tail + 2);
        skeleton.nodes[tail + 1].parent = Some(tail + 2);
    });
    wag.tracks[0].node = tail + 2;
    assert_player_turns(Player::new(backend, &figure(), &alone(&wag)).time(0, 1.0), &keys[1]);
}

#[test]
fn the_same_names_on_other_proportions_or_bone_axes_are_another_skeleton(backend: Backend) {
    let crouch = fault("crouch_rests_in_first_frame.glb").clips.remove(0);
    let mut long_legged = fault("skeleton.glb").description;
    for knee in ["leftLowerLeg", "rightLowerLeg"].map(|name| node(&long_legged, name)) {
        long_legged.nodes[knee].rest.translation[1] -= 0.05;
    }
    long_legged.nodes[1].rest.translation[1] += 0.05;
    let pose = Player::new(backend, &long_legged, &alone(&crouch)).pose();
    assert!((position(&long_legged, &pose, Hips).y - 0.53 * 0.97 / 0.92).abs() < 0.002);

    // The arm's bones lie along X, so a roll of the upper arm changes no offset.
    let bend = holding(&figure(), &[("leftLowerArm", 60.0)]);
    for droop in [0.0, -45.0] {
        let mut rolled = figure();
        let upper = node(&rolled, "leftUpperArm");
        rolled.nodes[upper].rest.rotation = array(about(DVec3::Z, droop) * about(DVec3::X, 90.0));
        rolled.nodes[upper + 1].rest.rotation = array(about(DVec3::X, -90.0));
        assert!(super::retargeting::worst_limb(backend, &rolled, &bend, 1) < 0.001, "{droop}°");
    }
}

#[test]
fn a_taller_avatar_crouches_on_the_floor(backend: Backend) {
    let avatar = fault("taller.vrm").description;
    let cases = [
        ("crouch_rests_in_first_frame.glb", 0.136, "rests in mid-motion"),
        ("hips_rest_at_origin.vrma", 0.125, "does not stand on the floor"),
    ];
    for (file, ankles, warning) in cases {
        let animator = alone(&fault(file).clips[0]);
        let pose = Player::new(backend, &avatar, &animator).pose();
        for foot in [LeftFoot, RightFoot] {
            let found = position(&avatar, &pose, foot).y;
            assert!((found - ankles).abs() < 0.001, "{file}: {found} m");
        }
        assert!(matches!(&warnings(&avatar, &animator)[..], [only] if only.contains(warning)), "{file}");
    }
}

#[test]
fn a_clip_that_travels_from_hips_at_the_origin_is_not_lifted(backend: Backend) {
    let avatar = fault("taller.vrm").description;
    let mut clip = fault("hips_rest_at_origin.vrma").clips.remove(0);
    clip.tracks[0].values.iter_mut().for_each(|value| value[1] = -0.1);
    let pose = Player::new(backend, &avatar, &alone(&clip)).pose();
    assert!((position(&avatar, &pose, Hips).y - (1.15 - 0.125)).abs() < 1e-4);
    assert_eq!(warnings(&avatar, &alone(&clip)), Vec::<String>::new());
}

#[test]
fn a_rest_in_any_first_frame_retargets_as_the_true_rest_does(backend: Backend) {
    let avatar = fault("taller.vrm").description;
    for (start, clip) in starts() {
        for (armature, truth) in [("plain", clip.clone()), ("Z-up", in_z_up_centimetres(&clip))] {
            for has_skin in [false, true] {
                let variant = rested_at(&truth, 0.0, has_skin);
                let worst = strays(backend, &avatar, [&truth, &variant], [Hips, Head, LeftToes, RightMiddleDistal]);
                assert!(worst.iter().all(|error| error.length() < 1e-4), "{start}, {armature}, {has_skin}: {worst:?}");
            }
        }
    }
}

#[test]
fn a_file_that_is_z_up_is_told_from_a_body_that_lies(backend: Backend) {
    let avatar = fault("taller.vrm").description;
    let truth = in_z_up_file(&starts()[1].1);
    for (time, has_skin) in [(0.0, false), (0.0, true), (1.0, false)] {
        let [hips] = strays(backend, &avatar, [&truth, &rested_at(&truth, time, has_skin)], [Hips]);
        assert!(hips.y < 1e-4, "at {time} s, {has_skin}: {hips}");
    }
}

#[test]
fn an_avatar_that_rests_crouched_stands_up_for_anothers_clip(backend: Backend) {
    let avatar = fault("crouch_rests_in_first_frame.glb").description;
    let standing = track(1, Property::Translation, &[[0.0, 1.15, 0.0, 0.0]]);
    let pose = Player::new(backend, &avatar, &alone(&clip(&fault("taller.vrm").description, vec![standing]))).pose();
    assert!((position(&avatar, &pose, LeftFoot).y - 0.1).abs() < 0.015);
    assert!((position(&avatar, &pose, LeftToes) - position(&avatar, &pose, LeftFoot)).z > 0.1);
}

/// The clip after a trip through a GLB, which has no skin and no bone map.
fn exported(clip: &Clip, time: f32) -> Clip {
    let posed = rested_at(clip, time, false);
    let motion = Motion::new("clip", 1.0, vec![sampled(clip, time), sampled(clip, 0.5 * clip.duration())]);
    let bytes = Baked::of_skeleton(&posed.skeleton, &motion).unwrap().bytes;
    load_bytes("exported", &bytes, &Options::default()).unwrap().clips.remove(0)
}

#[test]
fn a_skeleton_is_a_humanoid_in_any_first_frame() {
    for (start, clip) in starts() {
        assert_eq!(exported(&clip, 0.0).skeleton.humanoid, clip.skeleton.humanoid, "{start}");
    }
}

/// Every `step`th clip of the corpus's two libraries, with the times of its first key and of one past its middle.
fn real_clips(step: usize) -> impl Iterator<Item = (Clip, [f32; 2])> {
    let libraries = ["quaternius_ual_rigify", "mesh2motion_addon_unreal"];
    let clips = libraries.into_iter().flat_map(|name| load(corpus(&format!("clips/{name}.glb"))).unwrap().clips);
    clips.step_by(step).map(|clip| {
        let times = &clip.tracks.iter().max_by_key(|track| track.times.len()).unwrap().times;
        let keys = [times[0], times[times.len() * 2 / 3]];
        (clip, keys)
    })
}

/// How far the ankles' height, the hips and the head get from where `truth` puts them.
fn errors(backend: Backend, avatar: &Description, truth: &Clip, variant: &Clip) -> [f64; 3] {
    let [foot, hips, head] = strays(backend, avatar, [truth, variant], [LeftFoot, Hips, Head]);
    [foot.y, hips.length(), head.length()]
}

/// The most [`errors`] of a T-pose that is estimated, on an avatar whose hips are 1.15 m up.
const ESTIMATED: [f64; 3] = [0.05, 0.08, 0.1];

fn is_within(errors: [f64; 3], limits: [f64; 3]) -> bool {
    errors.into_iter().zip(limits).all(|(error, limit)| error < limit)
}

fn report_errors([ankles, hips, head]: [f64; 3]) {
    report(format!("the ankles' height is within {ankles:.3} m, the hips {hips:.3} m and the head {head:.3} m"));
}

/// Returns the worst [`errors`].
fn check_real_clips(backend: Backend, step: usize) -> [f64; 3] {
    let avatar = fault("taller.vrm").description;
    let mut worst = [0.0_f64; 3];
    for (index, (clip, times)) in real_clips(step).enumerate() {
        let truth = if index % 2 == 0 { clip } else { in_z_up_centimetres(&clip) };
        for (time, has_skin) in times.into_iter().flat_map(|time| [(time, false), (time, true)]) {
            let variant = rested_at(&truth, time, has_skin);
            let case = format!("{} at {time} s, skin {has_skin}", truth.name);
            let own = Player::new(backend, &truth.skeleton, &alone(&variant)).time(0, 0.4).pose();
            assert_same_pose(&case, &own, &sampled(&truth, 0.4), 2e-3);

            let errors = errors(backend, &avatar, &truth, &variant);
            assert!(is_within(errors, if has_skin { [1e-3; 3] } else { ESTIMATED }), "{case}: {errors:.3?}");
            worst = std::array::from_fn(|part| worst[part].max(errors[part]));
        }
    }

    worst
}

#[test]
fn real_clips_that_rest_in_a_frame_play_as_with_their_true_rest(backend: Backend) {
    check_real_clips(backend, 27);
}

#[test(long)]
fn every_real_clip_that_rests_in_a_frame_plays_as_with_its_true_rest() {
    report_errors(check_real_clips(Backend::Reference, 1));
}

#[test(long)]
fn every_real_clip_plays_on_a_rest_that_is_a_frame_of_another() {
    let avatar = fault("taller.vrm").description;
    let clips: Vec<_> = real_clips(1).collect();
    let mut worst = [0.0_f64; 3];
    for ((first, [start, _]), (truth, _)) in clips.iter().zip(&clips[1..]) {
        if Arc::ptr_eq(&first.skeleton, &truth.skeleton) {
            let variant = Clip::new(&truth.name, rested_at(first, *start, false).skeleton, truth.tracks.clone());
            let case = format!("{} after {}", truth.name, first.name);
            let own = Player::new(Backend::Reference, &truth.skeleton, &alone(&variant)).time(0, 0.4).pose();
            assert_same_pose(&case, &own, &sampled(&variant, 0.4), 2e-3);
            let errors = errors(Backend::Reference, &avatar, truth, &variant);
            assert!(is_within(errors, ESTIMATED), "{case}: {errors:.3?}");
            worst = std::array::from_fn(|part| worst[part].max(errors[part]));
        }
    }
    report_errors(worst);
}

#[test(long)]
fn the_real_rests_of_real_files_are_not_doubted() {
    let avatar = fault("taller.vrm").description;
    for file in ["clips", "rigs"].into_iter().flat_map(tassel_testing::corpus_files) {
        let asset = load(&file).unwrap();
        for clip in asset.clips.iter().take(2).filter(|clip| !clip.skeleton.humanoid.is_empty()) {
            let found = warnings(&avatar, &alone(clip));
            assert!(
                found.len() < 3 && found.iter().all(|warning| !warning.contains("hip height")),
                "{file:?}: {found:?}"
            );
        }
    }
}

/// `clip` as `rig` plays it, in five keys.
fn recorded(rig: &Description, clip: &Clip) -> Clip {
    let mut player = Player::new(Backend::Reference, rig, &alone(clip));
    let poses = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| player.time(0, share * clip.duration()).pose());
    let tracks = rig.humanoid.iter().flat_map(|(_, node)| {
        let translations = poses.each_ref().map(|pose| glam::Vec3::from(pose[node].translation).extend(0.0).into());
        let rotations = poses.each_ref().map(|pose| pose[node].rotation);
        [track(node, Property::Translation, &translations), track(node, Property::Rotation, &rotations)]
    });
    Clip::new(&clip.name, Arc::new(rig.clone()), tracks.collect())
}

#[test(long)]
fn rigs_of_every_convention_that_rest_in_a_frame_play_as_with_their_true_rest() {
    let avatar = fault("taller.vrm").description;
    let clips: Vec<Clip> = real_clips(4).map(|(clip, _)| clip).collect();
    let files = tassel_testing::corpus_files("rigs").into_iter().chain([corpus("unity/shapell/shapell.fbx")]);
    let mut worst = [0.0_f64; 3];
    // Cesium's man faces +X, which nothing but his rest pose says.
    for file in files.filter(|file| !file.ends_with("khronos_cesium_man.gltf")) {
        let rig = load(&file).unwrap().description;
        for truth in clips.iter().filter(|_| !rig.humanoid.is_empty()).map(|clip| recorded(&rig, clip)) {
            let errors = errors(Backend::Reference, &avatar, &truth, &rested_at(&truth, 2.0, false));
            assert!(is_within(errors, ESTIMATED), "{} on {}: {errors:.3?}", truth.name, file.display());
            worst = std::array::from_fn(|part| worst[part].max(errors[part]));
        }
    }
    report_errors(worst);
}

#[test(long)]
fn every_real_clips_skeleton_has_the_same_bones_in_any_frame() {
    for (clip, times) in real_clips(1) {
        for time in times {
            assert_eq!(exported(&clip, time).skeleton.humanoid, clip.skeleton.humanoid, "{} at {time} s", clip.name);
        }
    }
}

#[test]
fn a_rest_from_a_long_hold_late_in_the_clip_changes_nothing(backend: Backend) {
    let skeleton = Arc::new(fault("skeleton.glb").description);
    let hips = node(&skeleton, "hips");
    // Each track gets to its last value at its own key, and then holds it.
    let arriving = |key: u8| (0..60).map(move |index: u8| f64::from(index.min(key)) / f64::from(key));
    let turns =
        |key, degrees: f64| arriving(key).map(|share| array(about(DVec3::Y, share * degrees))).collect::<Vec<_>>();
    let steps: Vec<_> = arriving(40).map(|share| [0.0, 0.92, 4.0 * share as f32, 0.0]).collect();
    let knee = track(node(&skeleton, "leftLowerLeg"), Property::Rotation, &turns(40, 30.0));
    let turning = vec![track(hips, Property::Rotation, &turns(10, 15.0)), knee];
    let mut swaying = turns(20, 15.0);
    swaying[20..].fill(array(DQuat::IDENTITY));
    let walking = vec![track(hips, Property::Rotation, &swaying), track(hips, Property::Translation, &steps)];
    for (name, tracks) in [("turning", turning), ("walking", walking)] {
        let truth = Clip::new(name, skeleton.clone(), tracks);
        let variant = rested_at(&truth, truth.duration(), false);
        for avatar in ["skeleton.glb", "taller.vrm"] {
            let strays = strays(backend, &fault(avatar).description, [&truth, &variant], [Hips, LeftToes, LeftHand]);
            assert!(strays.iter().all(|stray| stray.length() < 1e-3), "{name} on {avatar}: {strays:?}");
        }
    }
}
