//! One avatar's playing of an animation.

use tassel_animation::bind::Controls;
use tassel_model::clone_by_field;

use crate::rig::{Animation, AnimationExt};

#[derive(Debug)]
pub struct Playback {
    pub animation: Animation,
    pub controls: Controls,
}

clone_by_field!(Playback { animation, controls });

impl Playback {
    pub fn new(animation: &Animation) -> Self {
        Self { animation: animation.clone(), controls: animation.compiled().binding.controls().clone() }
    }
}
