//! What shows only with less work than the public call allows.

use glam::{DAffine3, DVec3, Vec3};

use super::*;
use crate::pose::{Animation, Animator, Layer, Playable};
use crate::procedural::{self, Chains};
use crate::{Placement, Settings, Smoothing, World};

fn hair_and_tail() -> Description {
    let mut description = procedural::avatar(0, Chains::PhysBones);
    description.physbones.retain(|physbone| ["Hair0", "Hair1", "Hair2", "Hair3", "Tail"].contains(&&*physbone.name));
    description.physbones.iter_mut().for_each(|physbone| physbone.colliders.clear());
    description.hands = Some(Vec::new());
    description
}

/// The direction of each of `joints`, ten times a second through the built-in dance.
fn dance(description: &Description, joints: &[(usize, [f32; 3])]) -> Vec<DVec3> {
    let mut settings = Settings::default();
    settings.smoothing = Smoothing::None;
    let rig = Rig::compile(description).unwrap();
    let animator = Animator::new([Layer::new(Playable::Base, procedural::dance())]);
    let mut world = World::new(settings).unwrap();
    let avatar = world.spawn(&rig, Placement::IDENTITY).unwrap();
    world.set_animation(avatar, Some(&Animation::compile(&rig, &animator).unwrap())).unwrap();
    let mut directions = Vec::new();
    for frame in 0..240 {
        world.input(avatar).unwrap().set_layer_time(0, frame as f32 / 60.0).unwrap();
        world.step(1.0 / 60.0).unwrap();
        for &(node, tail) in joints.iter().filter(|_| frame % 6 == 0) {
            let rows = world.wait().unwrap().node_matrix(avatar, node).unwrap();
            let matrix = DAffine3::from_cols_array_2d(&std::array::from_fn(|column| rows.map(|row| row[column])));
            directions.push(matrix.transform_vector3(Vec3::from(tail).as_dvec3()));
        }
    }
    directions
}

#[test]
fn the_search_beats_the_guess_in_a_dance() {
    let description = hair_and_tail();
    let joints = Vec::from_iter(Rig::compile(&description).unwrap().joints());
    let goal = dance(&description, &joints);
    let [guessed, fitted] = [0, MAX_WORK].map(|work| {
        let twin = dance(&springs_within(&description, work).unwrap().description, &joints);
        let squares: f64 = goal.iter().zip(twin).map(|(goal, twin)| goal.angle_between(twin).powi(2)).sum();
        (squares / goal.len() as f64).sqrt().to_degrees()
    });
    println!("guessed {guessed:.2}°, fitted {fitted:.2}°");
    assert!(fitted < 0.9 * guessed, "guessed {guessed}°, fitted {fitted}°");
}

#[test]
fn chains_past_the_work_limit_are_guessed_and_not_claimed_as_measured() {
    let fitted = springs_within(&hair_and_tail(), STRAND_WORK + 4).unwrap();
    assert_eq!(fitted.description.springs.len(), 5);
    assert_eq!(Vec::from_iter(fitted.chains.iter().map(|chain| chain.spring)), [0]);
    let named = r#"not measured: PhysBones "Hair1", "Hair2", "Hair3", "Tail""#;
    assert!(fitted.losses.iter().any(|loss| loss.ends_with(named)), "{:?}", fitted.losses);
}
