//! Clips move the body, and leave the springs free.

use serde_json::{Value, json};
use tassel_animation::bind::Binding;
use tassel_animation::play::play_layers;
use tassel_model::animator::{Animator, Layer, Playable};
use tassel_model::clip::{Clip, Property};
use tassel_model::description::Spring;
use tassel_testing::testdata;

use super::support::*;

const TURN: [f32; 8] = [0.0, 0.0, 0.0, 1.0, 0.6, 0.0, 0.0, 0.8];
const STILL: [f32; 8] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, -1.0];

fn keyed_lock() -> Value {
    let mut model = lock();
    animate(&mut model, "Wag", &[(1, "rotation", &TURN)]);
    animate(&mut model, "Nod", &[(0, "rotation", &TURN), (1, "rotation", &STILL), (2, "rotation", &TURN)]);
    animate(&mut model, "Shake", &[(0, "rotation", &TURN)]);
    model
}

fn targets(clip: &Clip) -> Vec<(usize, Property)> {
    clip.tracks.iter().map(|track| (track.node, track.property)).collect()
}

fn names(written: &Written) -> Vec<&str> {
    written.asset.clips.iter().map(|clip| clip.name.as_str()).collect()
}

#[test]
fn keys_that_move_a_spring_are_left_out_with_a_warning() {
    let written = export_with(&keyed_lock(), |description, _| description.springs.push(Spring::through(1..4)));
    assert_eq!(names(&written), ["Nod", "Shake"]);
    assert_eq!(targets(&written.asset.clips[0]), [(0, Property::Rotation), (1, Property::Rotation)]);
    assert_said(&written.file.warnings, &[r#""Hair1", "Hair2""#, r#"left out of "Wag", "Nod""#]);
    assert_said(&written.file.warnings, &["nothing but springs", "Wag"]);
}

#[test]
fn one_of_the_files_own_clips_moves_to_the_front() {
    let model = keyed_lock();
    let clip = load(model.to_string()).clips.remove(2);
    let written = export_with(&model, |_, options| options.clip = Some(Layer::new(Playable::Base, clip)));
    assert_eq!(names(&written), ["Shake", "Wag", "Nod"]);
}

#[test]
fn another_files_clip_keys_no_spring_and_no_matrix() {
    let clip = load(keyed_lock().to_string()).clips.remove(1);
    let mut model = lock();
    model["nodes"][0]["matrix"] = json!([2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1]);
    let written = export_with(&model, |description, options| {
        description.springs.push(Spring::through(1..4));
        options.clip = Some(Layer::new(Playable::Base, clip));
    });
    assert_eq!(targets(&written.asset.clips[0]), [(0, Property::Rotation)]);
    assert_has(&written.json["nodes"][0], json!({ "matrix": null, "scale": [2, 2, 2] }));
    assert_said(&written.file.warnings, &[r#"springs move "Hair2""#, "Nod"]);
}

#[test]
fn a_retargeted_clip_is_written_as_it_plays_on_the_new_file() {
    let clip = tassel_import::load(testdata("motions/walk.glb")).unwrap().clips.remove(0);
    let layer = Layer::new(Playable::Base, clip);
    let written = export_with(&version_0(json!({})), |_, options| options.clip = Some(layer.clone()));
    let (description, clip) = (&written.asset.description, &written.asset.clips[0]);
    assert_eq!(clip.duration(), layer.clip.duration());

    let binding = Binding::new(description, &Animator::new([layer])).unwrap();
    let mut controls = binding.controls().clone();
    for time in [0.0, 2.5, 4.75] {
        let mut played = description.clone();
        let mut pose: Vec<_> = description.nodes.iter().map(|node| node.rest).collect();
        controls.set_time(0, time).unwrap();
        play_layers(&binding, &controls, &mut pose);
        played.nodes.iter_mut().zip(pose).for_each(|(node, local)| node.rest = local);
        let pairs = worlds(&played, None).into_iter().zip(worlds(description, Some((clip, time.into()))));
        pairs.for_each(|(played, written)| assert!(played.abs_diff_eq(written, 1e-5), "{played} is not {written}"));
    }
}
