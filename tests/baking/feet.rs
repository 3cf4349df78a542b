//! Planted feet stay where they stand, on any legs.

use glam::{DQuat, DVec3};
use tassel::clip::{Interpolation, Property};
use tassel::description::Description;
use tassel::description::HumanBone::{self, *};
use tassel::pose::{Animation, Animator, Blend, BodyPart, Layer, Mask};
use tassel::{Placement, Rig, Transform};

use super::support::*;

const LEGS: [[HumanBone; 4]; 2] =
    [[LeftUpperLeg, LeftLowerLeg, LeftFoot, LeftToes], [RightUpperLeg, RightLowerLeg, RightFoot, RightToes]];

/// A root, hips, a head, and legs whose thigh, shin and foot are as high as given. Names start with `prefix`.
fn biped(prefix: &str, [thigh, shin, foot]: [f32; 3]) -> Description {
    let mut biped = Description::default();
    let root = biped.add_node(prefix, None, Transform::IDENTITY);
    let mut add = |parent, (bone, offset): (HumanBone, [f32; 3])| {
        let node =
            biped.add_node(format!("{prefix}{}", bone.name()), Some(parent), Transform::from_translation(offset));
        biped.humanoid.insert(bone, node);
        node
    };
    let hips = add(root, (Hips, [0.0, thigh + shin + foot + 0.05, 0.0]));
    add(hips, (Head, [0.0, 0.5, 0.0]));
    for (bones, side) in LEGS.into_iter().zip([0.1, -0.1]) {
        let offsets = [[side, -0.05, 0.0], [0.0, -thigh, 0.0], [0.0, -shin, 0.0], [0.0, -foot, 0.12]];
        bones.into_iter().zip(offsets).fold(hips, &mut add);
    }
    biped
}

/// In one second a biped crouches and stands again, as it leans from back to front over feet that do not move.
fn crouch() -> Layer {
    let source = biped("source", [0.45, 0.45, 0.08]);
    let angles = |share: f64| (0.9 * (std::f64::consts::PI * share).sin(), 0.5 * share - 0.25);
    let hips = |share| {
        let (bend, lean) = angles(share);
        (DQuat::from_rotation_x(lean) * DVec3::Y * 0.9 * bend.cos() + DVec3::Y * 0.13).extend(0.0).into()
    };
    let mut tracks = vec![track(source.humanoid.get(Hips).unwrap(), Property::Translation, 1.0, hips)];
    for (bone, [of_bend, of_lean]) in
        LEGS.iter().flat_map(|leg| leg.iter().zip([[-1.0, 1.0], [2.0, 0.0], [-1.0, -1.0]]))
    {
        let turn = |share| DQuat::from_rotation_x(of_bend * angles(share).0 + of_lean * angles(share).1).into();
        tracks.push(track(source.humanoid.get(*bone).unwrap(), Property::Rotation, 1.0, turn));
    }
    layer(&source, tracks)
}

fn planted(mut layer: Layer) -> Layer {
    layer.plant_feet = true;
    layer
}

fn frames(avatar: &Description, layer: Layer) -> Vec<Vec<Transform>> {
    play(avatar, layer, 60, |frame| (f64::from(frame) / 60.0, Placement::IDENTITY))
}

/// The farthest that an ankle or toes get from their height at rest, or from where they start.
fn straying(avatar: &Description, frames: &[Vec<Transform>]) -> f64 {
    let rest: Vec<Transform> = avatar.nodes.iter().map(|node| node.rest).collect();
    let nodes = LEGS.iter().flat_map(|leg| &leg[2..]).filter_map(|&bone| avatar.humanoid.get(bone));
    largest(nodes.flat_map(|node| {
        let path = path(avatar, frames, node);
        let home = path[0].with_y(position(avatar, &rest, node).y);
        path.into_iter().map(move |point| point.distance(home))
    }))
}

/// Short thighs and long shins on high heels.
fn heeled() -> Description {
    biped("own", [0.25, 0.45, 0.2])
}

fn odd_legs() -> Vec<(&'static str, Description)> {
    let node = |bone| heeled().humanoid.get(bone).unwrap();
    let edited = |name, edit: &dyn Fn(&mut Description)| {
        let mut avatar = heeled();
        edit(&mut avatar);
        (name, avatar)
    };
    vec![
        edited("heels", &|_| {}),
        edited("no toes", &|avatar| {
            let all = std::mem::take(&mut avatar.humanoid);
            let kept = all.iter().filter(|(bone, _)| ![LeftToes, RightToes].contains(bone));
            kept.for_each(|(bone, node)| avatar.humanoid.insert(bone, node));
        }),
        edited("a twist bone in the thigh", &|avatar| {
            let turn = DQuat::from_rotation_y(1.0).as_quat();
            let rest = Transform::from_translation([0.0, -0.1, 0.0]).with_rotation(turn.into());
            let twist = avatar.add_node("twist", Some(node(LeftUpperLeg)), rest);
            let shin = &mut avatar.nodes[node(LeftLowerLeg)];
            shin.parent = Some(twist);
            shin.rest = Transform::from_translation([0.0, -0.15, 0.0]).with_rotation(turn.inverse().into());
        }),
        edited("centimetres, facing back", &|avatar| {
            avatar.nodes.iter_mut().for_each(|node| node.rest.translation = node.rest.translation.map(|x| 100.0 * x));
            avatar.nodes[0].rest.scale = [0.01; 3];
            avatar.nodes[0].rest.rotation = [0.0, 1.0, 0.0, 0.0];
        }),
        edited("a mirrored leg", &|avatar| avatar.nodes[node(RightUpperLeg)].rest.scale = [-1.0, 1.0, 1.0]),
        edited("an uneven armature", &|avatar| avatar.nodes[0].rest.scale = [1.0, 1.2, 1.0]),
        edited("a foot beside the body", &|avatar| {
            let foot = &mut avatar.nodes[node(LeftFoot)];
            (foot.parent, foot.rest.translation) = (Some(0), [0.1, 0.2, 0.0]);
        }),
        edited("a wide stance", &|avatar| avatar.nodes[node(LeftFoot)].rest.translation = [0.08, -0.45, -0.05]),
    ]
}

#[test]
fn feet_neither_sink_nor_slide_in_a_crouch_and_knees_bend_forwards() {
    for (name, avatar) in odd_legs() {
        let [loose, held] = [crouch(), planted(crouch())].map(|layer| frames(&avatar, layer));
        let [before, after] = [&loose, &held].map(|frames| straying(&avatar, frames));
        assert!(before > 0.05 && after < 0.003, "{name}: {before} m, and {after} m when planted");

        let forward = DVec3::from(tassel::bake::forward(&Rig::compile(&avatar).unwrap()));
        for leg in LEGS {
            let [hip, knee, ankle, _] = leg.map(|bone| path(&avatar, &held, avatar.humanoid.get(bone).unwrap_or(0)));
            let bulge = (knee[30] - hip[30]).reject_from(ankle[30] - hip[30]).normalize();
            assert!(bulge.dot(forward) > 0.9, "{name}: a knee points along {bulge}");
            assert!(largest(knee.windows(2).map(|pair| pair[0].distance(pair[1]))) < 0.025, "{name}: a knee pops");
        }
    }
}

#[test]
fn feet_hold_between_sparse_keys_and_across_steps() {
    let mut slow = crouch();
    let mut stepped = crouch();
    for track in &mut std::sync::Arc::make_mut(&mut slow.clip).tracks {
        track.times.iter_mut().for_each(|time| *time *= 12.0);
    }
    std::sync::Arc::make_mut(&mut stepped.clip)
        .tracks
        .iter_mut()
        .for_each(|own| own.interpolation = Interpolation::Step);
    for layer in [slow, stepped] {
        assert!(straying(&heeled(), &frames(&heeled(), planted(layer))) < 0.003);
    }
}

#[test]
fn legs_of_the_sources_proportions_are_left_as_they_are() {
    let avatar = biped("own", [0.45, 0.45, 0.08]);
    let [loose, held] = [crouch(), planted(crouch())].map(|layer| frames(&avatar, layer));
    for node in 0..avatar.nodes.len() {
        // Between its keys the source's own feet dip by a millimetre, so only keys are compared.
        let paths = path(&avatar, &loose, node).into_iter().zip(path(&avatar, &held, node)).step_by(5);
        assert!(largest(paths.map(|(a, b)| a.distance(b))) < 0.002, "node {node}");
    }
}

#[test]
fn a_layer_that_does_not_own_the_hips_is_left_alone_with_a_warning() {
    use BodyPart::*;
    let avatar = heeled();
    let warnings = |layer: &Layer| {
        let animator = Animator::new([planted(layer.clone())]);
        Animation::compile(&Rig::compile(&avatar).unwrap(), &animator).unwrap().warnings().to_vec()
    };
    let mut additive = crouch();
    additive.blend = Blend::Additive;
    let masked = |parts: &[BodyPart]| crouch().with_mask(Mask::new(parts.to_vec()));
    let cases: [(_, &[_]); 3] =
        [(additive, &["it adds"]), (masked(&[LeftLeg, RightLeg]), &["its mask"]), (masked(&[Root, Body]), &[])];
    for (layer, expected) in cases {
        assert_warns(&warnings(&layer), expected);
        assert_eq!(frames(&avatar, planted(layer.clone())), frames(&avatar, layer));
    }

    let one_leg = frames(&avatar, planted(masked(&[Root, Body, LeftLeg])));
    let [left, right] = [LeftFoot, RightFoot].map(|bone| avatar.humanoid.get(bone).unwrap());
    assert!(path(&avatar, &one_leg, left).iter().all(|ankle| (ankle.y - 0.2).abs() < 0.003));
    assert!(one_leg.iter().all(|pose| pose[right] == avatar.nodes[right].rest));
}

#[test]
fn a_clip_too_long_to_plant_is_refused() {
    let mut layer = planted(crouch());
    let hips = &mut std::sync::Arc::make_mut(&mut layer.clip).tracks[0];
    hips.times = (0..5000_u16).map(|key| 10.0 * f32::from(key)).collect();
    hips.values = hips.values.iter().copied().cycle().take(5000).collect();
    let refusal = Animation::compile(&Rig::compile(&heeled()).unwrap(), &Animator::new([layer])).unwrap_err();
    assert!(refusal.to_string().contains("planting its feet would pass the limit"), "{refusal}");
}
