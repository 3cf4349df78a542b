//! Plays the clips once, from the spawn.

use glam::DVec3;
use tassel_model::error::invalid;

use super::director::{Director, Moment};
use super::options::{DEFAULT_LENGTH, Options};
use super::recorder::{Recorder, Stride};
use super::recording::Recording;
use super::tree::Tree;
use crate::pose::{Animation, Animator};
use crate::{Rig, World};

/// The seconds for which a travelling avatar holds its first pose before frame 0, so that its hair trails from the start.
const RUN_UP: f64 = 3.0;
/// The frame rate of that at most, which is the highest tick rate.
const RUN_UP_RATE: f64 = 1000.0;

pub(super) fn record<D: Director>(
    world: World,
    rig: &Rig,
    animator: &Animator,
    options: &Options,
    director: &mut D,
) -> Result<Recording, D::Error> {
    let animation = (!animator.layers.is_empty()).then(|| Animation::compile(rig, animator)).transpose()?;
    let longest = animation.iter().flat_map(Animation::durations).copied().fold(0.0, f32::max);
    let last_frame = options.checked_last_frame(rig, if longest > 0.0 { longest.into() } else { DEFAULT_LENGTH })?;
    let tree = Tree::new(rig.description(), director.placed_node());
    let stride = Stride { translation: DVec3::from(options.travel) / options.frame_rate, ..Stride::default() };
    let mut recorder = Recorder::new(world, rig, &tree, options.frame_rate, stride)?;
    let avatar = recorder.avatar;
    if animation.is_some() {
        recorder.world.set_animation(avatar, animation.as_ref())?;
    }

    let mut frames = Vec::new();
    for frame in 0..=last_frame {
        let seconds = frame as f64 / options.frame_rate;
        let times = vec![seconds as f32; animator.layers.len()];
        let mut input = recorder.world.input(avatar)?;
        let placed = input.set_placement(director.placement(seconds, &times)?);
        placed.map_err(|error| invalid(format!("the top node at {seconds} s"), error))?;
        times.iter().enumerate().try_for_each(|(layer, &time)| input.set_layer_time(layer, time))?;
        if frame == 0 && stride != Stride::default() {
            for _ in 0..(RUN_UP * options.frame_rate.min(RUN_UP_RATE)).ceil() as u32 {
                recorder.step()?;
            }
        }
        director.before_step(&mut recorder.world, avatar, Moment { cycle: 0, frame, last_frame })?;
        frames.push(recorder.step()?);
    }
    Ok(Recording::new(options.frame_rate, frames, recorder.warnings))
}
