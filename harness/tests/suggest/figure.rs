//! Models without dynamics, and ways to judge what is proposed for them.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DAffine3, DVec3, Vec3};
use tassel::clip::Clip;
use tassel::description::{Description, HumanBone};
use tassel::import;
use tassel::import::mesh::Mesh;
use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel::procedural::{self, Chains};
use tassel::suggest::{Suggestion, suggest};
use tassel::{CpuOptions, Placement, Rig, Settings, Threads, Transform, World};

pub fn without_dynamics(mut description: Description) -> Description {
    description.springs.clear();
    description.physbones.clear();
    description.colliders.clear();
    description.sheets.clear();
    description
}

/// The built-in avatar, with the bones of a fringe, hair, a skirt, ears and a tail.
pub fn dressed() -> Description {
    without_dynamics(procedural::avatar(3, Chains::PhysBones))
}

/// Its body alone.
pub fn bare() -> Description {
    let mut description = dressed();
    description.nodes.truncate(description.humanoid.iter().map(|(_, node)| node + 1).max().unwrap());
    description
}

pub fn load(file: &Path) -> (Description, Mesh) {
    let mut description = import::load(file).unwrap().description;
    let mesh = import::mesh::load(file, &mut description, &Default::default()).unwrap();
    (description, mesh)
}

/// Adds a run of four nodes called `name`, and returns the first.
pub fn hang(description: &mut Description, name: &str, from: HumanBone, start: [f32; 3], step: [f32; 3]) -> usize {
    let first = description.add_node(name, description.humanoid.get(from), Transform::from_translation(start));
    for parent in first..first + 3 {
        description.add_node(name, Some(parent), Transform::from_translation(step));
    }
    first
}

/// Also checks that the proposals compile, that each has a reason, and that a second call adds nothing.
#[track_caller]
pub fn suggested(description: &Description, mesh: &Mesh) -> Suggestion {
    let suggestion = suggest(description, mesh).unwrap();
    let Suggestion { description: result, reasons, .. } = &suggestion;
    Rig::compile(result).unwrap();
    assert!(reasons.physbones.keys().copied().eq(description.physbones.len()..result.physbones.len()));
    assert!(reasons.colliders.keys().copied().eq(description.colliders.len()..result.colliders.len()));
    assert!(reasons.sheets.keys().copied().eq(description.sheets.len()..result.sheets.len()));
    let again = suggest(result, mesh).unwrap();
    assert!(again.description == *result, "{:?}", again.reasons);
    assert_eq!(again.reasons.heading[0], "Nothing is proposed.");
    suggestion
}

pub fn without_mesh(description: &Description) -> Suggestion {
    suggested(description, &Mesh::default())
}

/// What the reason of each proposed chain calls it, by its root.
pub fn kinds(suggestion: &Suggestion) -> BTreeMap<usize, &str> {
    let reasons = suggestion.reasons.physbones.iter();
    reasons
        .map(|(&index, reason)| (suggestion.description.physbones[index].root, reason.split(',').next().unwrap()))
        .collect()
}

pub fn rest_matrix(description: &Description, node: usize) -> DAffine3 {
    let above = description.nodes[node].parent.map_or(DAffine3::IDENTITY, |parent| rest_matrix(description, parent));
    above * description.nodes[node].rest.affine()
}

pub fn place(matrix: DAffine3, local: [f32; 3]) -> DVec3 {
    matrix.transform_point3(Vec3::from(local).as_dvec3())
}

/// Every node's matrix after each of `frames` ticks.
pub fn play(description: &Description, clip: Option<Clip>, frames: usize) -> Vec<Vec<DAffine3>> {
    let rig = Rig::compile(description).unwrap();
    let mut settings = Settings::default();
    settings.sleep = false;
    let mut world = World::on_cpu(settings, CpuOptions::on(Threads::Caller)).unwrap();
    let avatar = world.spawn(&rig, Placement::IDENTITY).unwrap();
    let duration = clip.as_ref().map(Clip::duration);
    if let Some(clip) = clip {
        let animation = Animation::compile(&rig, &Animator::new([Layer::new(Playable::Base, clip)])).unwrap();
        world.set_animation(avatar, Some(&animation)).unwrap();
    }
    let tick = |frame: usize| {
        if let Some(duration) = duration {
            world.input(avatar).unwrap().set_layer_time(0, (frame as f32 / 60.0).min(duration)).unwrap();
        }
        world.step(1.0 / 60.0).unwrap();
        let results = world.wait().unwrap();
        let matrix = |node| {
            let rows = results.node_matrix(avatar, node).unwrap();
            DAffine3::from_cols_array_2d(&[0, 1, 2, 3].map(|column| rows.map(|row| row[column])))
        };
        (0..description.nodes.len()).map(matrix).collect()
    };
    (0..frames).map(tick).collect()
}

/// The farthest that any node strays from where it was modelled, in a second of standing still.
pub fn drift_at_rest(description: &Description) -> f64 {
    let rest: Vec<DVec3> =
        (0..description.nodes.len()).map(|node| rest_matrix(description, node).translation).collect();
    let frames = play(description, None, 60);
    let drifts =
        frames.iter().flat_map(|frame| frame.iter().zip(&rest).map(|(now, rest)| now.translation.distance(*rest)));
    drifts.fold(0.0, f64::max)
}
