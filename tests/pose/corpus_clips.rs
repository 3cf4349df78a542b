//! Real clips on real rigs.

use glam::DVec3;
use tassel::import::{Options, load_clip, load_mask};

use super::figure::*;
use super::player::*;
use super::retargeting::worst_limb;

#[test]
fn godette_dances_within_five_degrees_of_the_source(backend: Backend) {
    let dance =
        load_clip(corpus("clips").join("quaternius_ual_rigify.glb#Dance_Loop"), &Options::default()).unwrap().clip;
    let worst = worst_limb(backend, &load(corpus("vrm/godette_v0.vrm")).unwrap().description, &dance, 60);
    report(format!("the worst limb is {worst:.4}° from the source's"));
    assert!(worst < 5.0, "{worst}°");
}

#[test(long)]
fn every_humanoid_plays_every_humanoid_clip_within_five_degrees(backend: Backend) {
    let files = ["clips", "rigs"].into_iter().flat_map(tassel_testing::corpus_files);
    let others = [corpus("vrm/godette_v0.vrm"), testdata("synthetic/dancer.vrm"), corpus("unity/shapell/shapell.fbx")];
    let assets = files.chain(others).map(|path| (load(&path).unwrap(), path));
    let humanoids: Vec<_> = assets.filter(|(asset, _)| !asset.description.humanoid.is_empty()).collect();
    let clips: Vec<_> =
        humanoids.iter().flat_map(|(asset, path)| asset.clips.iter().map(move |clip| (clip, path))).collect();
    assert!(humanoids.len() >= 19 && clips.len() >= 90);
    let mut worst: f64 = 0.0;
    for (avatar, path) in &humanoids {
        for (clip, source) in &clips {
            worst = worst.max(worst_limb(backend, &avatar.description, clip, 2));
            assert!(worst < 5.0, "{}#{} on {}: {worst}°", source.display(), clip.name, path.display());
        }
    }
    report(format!(
        "{} clips on {} rigs: the worst limb is {worst:.2}° from the source's",
        clips.len(),
        humanoids.len()
    ));
}

#[test]
fn a_unity_mask_keeps_a_retargeted_clip_to_the_fingers(backend: Backend) {
    let avatar = load(corpus("unity/shapell/shapell.fbx")).unwrap().description;
    let dance =
        load_clip(corpus("clips").join("quaternius_ual_rigify.glb#Dance_Loop"), &Options::default()).unwrap().clip;
    let mask = load_mask(corpus("unity/left_hand.mask"), &Options::default()).unwrap();
    let mut player =
        Player::new(backend, &avatar, &Animator::new([Layer::new(Playable::Gesture, dance).with_mask(mask)]));
    for (index, (local, node)) in player.pose().iter().zip(&avatar.nodes).enumerate() {
        let is_allowed = avatar.humanoid.bone_of(index).map(BodyPart::of) == Some(BodyPart::LeftFingers);
        assert_eq!(angle(rotation(local), rotation(&node.rest)) > 1e-4, is_allowed, "{player}: {}", node.name);
    }
}

#[test]
fn a_unity_clip_plays_on_the_nodes_at_its_paths(backend: Backend) {
    let path = corpus("unity/euler_position.anim");
    let mut avatar = Description::default();
    for (node, name) in ["Avatar", "O1", "O2", "Cube"].into_iter().enumerate() {
        avatar.add_node(name, node.checked_sub(1), Transform::from_translation([0.0, 0.0, 1.0]));
    }
    let clip = load(path).unwrap().clips.remove(0);
    let mut player = Player::new(backend, &avatar, &Animator::new([Layer::new(Playable::Base, clip)]));
    // A quarter of the way through an eased slide and an eased whole turn.
    let expected = DVec3::new(-0.1375, 0.0, 2.257) + about(DVec3::Y, -56.25) * DVec3::Z;
    let found = world(&avatar, &player.time(0, 0.25).pose(), 3).translation;
    assert!(found.distance(expected) < 1e-4, "{player}: {found}");
}
