//! Whole avatars, and their fitted twins.

use tassel::clip::Clip;
use tassel::description::Description;
use tassel::import::load;
use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel_testing::{corpus, report};

use super::*;

/// The RMS angle between an avatar's bones and its twin's in a clip.
fn apart_in(clip: Clip, pair: [Description; 2]) -> f64 {
    let seconds = clip.duration().into();
    let joints = joints(&pair[0]);
    let mut scene = Scene::unstarted(Backend::Cpu.world(crate::common::exact()), &pair);
    let animator = Animator::new([Layer::new(Playable::Base, clip)]);
    for &avatar in &scene.ids {
        let animation = Animation::compile(scene.world.rig(avatar).unwrap(), &animator).unwrap();
        scene.world.set_animation(avatar, Some(&animation)).unwrap();
    }
    let mut scene = scene.started();
    let angles = scene.record(seconds, |scene| {
        for _ in 0..3 {
            scene.step_with(|scene, time| {
                for &avatar in &scene.ids {
                    scene.world.input(avatar).unwrap().set_layer_time(0, time as f32).unwrap();
                }
            });
        }
        angles_apart(scene, &joints)
    });
    rms(&angles.concat())
}

#[test]
fn real_avatars_keep_their_bones_and_their_shape_at_rest() {
    for file in ["himiko_test.prefab", "himiko_fullmesh_preversion.prefab", "questtools_dynamics.unity"] {
        let description = load(corpus(&format!("unity/{file}"))).unwrap().description;
        let twin = fitted(&description).description;
        let joints = joints(&description);
        let mut scene = Scene::new(Backend::Cpu, &[description, twin]);
        scene.wait(5.0);
        let apart = peak(&angles_apart(&mut scene, &joints));
        assert!(apart < 1.0, "{file}: {apart}°");
    }
}

#[test]
fn a_real_avatar_dances_like_its_twin() {
    let clips = load(corpus("clips/quaternius_ual_rigify.glb")).unwrap().clips;
    let dance = clips.into_iter().find(|clip| clip.name == "Dance_Loop").unwrap();
    let mut description = load(corpus("unity/himiko_quest.prefab")).unwrap().description;
    description.hands = Some(Vec::new());
    let twin = fitted(&description).description;
    let apart = apart_in(dance, [description, twin]);
    report(format!("{apart:.2}° apart"));
    assert!(apart < 2.5);
}
