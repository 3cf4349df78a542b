//! One avatar's playing of an animation.

use tassel_animation::bind::Controls;

use crate::rig::{Animation, AnimationExt};

#[derive(Clone, Debug)]
pub struct Playback {
    pub animation: Animation,
    pub controls: Controls,
}

impl Playback {
    pub fn new(animation: &Animation) -> Self {
        Self { animation: animation.clone(), controls: animation.compiled().binding.controls().clone() }
    }
}
