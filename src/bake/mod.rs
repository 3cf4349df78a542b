//! Simulated motion as a clip: played once, or as a seamless loop, and with or without a travel speed.
//!
//! [`record`] gives a [`Motion`], which [`Baked`](crate::import::bake::Baked) writes into a file.
//!
//! ```
//! use tassel::pose::{Animator, Layer, Playable};
//! use tassel::procedural::{self, Chains};
//! use tassel::{Rig, Settings, World, bake};
//!
//! let rig = Rig::compile(&procedural::avatar(0, Chains::Springs))?;
//! let animator = Animator::new([Layer::new(Playable::Base, procedural::dance())]);
//! let mut options = bake::Options::default();
//! options.looped = true;
//! options.travel = bake::forward(&rig).map(|part| 1.5 * part);
//! let frames = bake::record(World::new(Settings::default())?, &rig, &animator, &options)?.motion.frames;
//! assert_eq!(frames.first(), frames.last());
//! # Ok::<(), tassel::Error>(())
//! ```

mod body;
mod cycle;
mod director;
mod looped;
mod once;
mod options;
mod recorder;
mod recording;
mod root_motion;
mod seam;
mod tree;

pub use director::{Director, Moment};
pub use options::{Options, forward};
pub use recording::{Loop, Recording};

#[cfg(doc)]
use crate::import::bake::Motion;
use crate::pose::Animator;
use crate::{Result, Rig, World};

/// Simulates one avatar of `rig` that plays `animator`. `world` is a new one, and gives the back end and the settings.
///
/// # Errors
/// An option is out of range, the frames would not fit in memory, or the animator does not compile.
pub fn record(world: World, rig: &Rig, animator: &Animator, options: &Options) -> Result<Recording> {
    record_with(world, rig, animator, options, &mut director::Absent)
}

/// The same, with a [`Director`] that places the avatar and acts on it.
pub fn record_with<D: Director>(
    world: World,
    rig: &Rig,
    animator: &Animator,
    options: &Options,
    director: &mut D,
) -> std::result::Result<Recording, D::Error> {
    match options.looped {
        true => looped::record(world, rig, animator, options, director),
        false => once::record(world, rig, animator, options, director),
    }
}
