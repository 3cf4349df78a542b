//! A humanoid and a dance that need no file, for benchmarks, examples and tests.
//!
//! ```
//! use tassel::pose::{Animation, Animator, Layer, Playable};
//! use tassel::procedural::{self, Chains};
//! use tassel::{Placement, Rig, Settings, World};
//!
//! let rig = Rig::compile(&procedural::avatar(7, Chains::PhysBones))?;
//! let dance = Animation::compile(&rig, &Animator::new([Layer::new(Playable::Base, procedural::dance())]))?;
//! let mut world = World::new(Settings::default())?;
//! let avatar = world.spawn(&rig, Placement::IDENTITY)?;
//! world.set_animation(avatar, Some(&dance))?;
//! for frame in 0..30 {
//!     world.input(avatar)?.set_layer_time(0, frame as f32 / 60.0)?;
//!     world.step(1.0 / 60.0)?;
//! }
//! assert!(world.wait()?.parameters(avatar)?.any(|tail| tail.name == "Tail" && tail.angle > 0.01));
//! # Ok::<(), tassel::Error>(())
//! ```

mod body;
mod dance;
mod outfit;
mod strand;
#[cfg(test)]
mod tests;

pub use dance::{dance, sway};

use crate::description::{Description, Sheet};

/// The force model of an [`avatar`]'s chains. For one seed, both have the same nodes, joints, colliders and limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Chains {
    /// VRM springs.
    #[default]
    Springs,
    /// PhysBones, which anyone may touch, grab and pose. The tail has the parameter `Tail`.
    PhysBones,
}

/// A humanoid 1.65 m tall, in a T-pose facing +Z, with fingers, hair, a skirt, a tail, colliders and limits.
///
/// The seed picks the number, length and settings of the chains; the body is always the same. The top node is `Root`,
/// humanoid bones have their VRM names, and the tail's nodes are `Tail0` to `Tail6`. It has no mesh.
pub fn avatar(seed: u64, chains: Chains) -> Description {
    dressed(seed, chains).0
}

/// The same [`avatar`], whose skirt is a [`Sheet`] that keeps its legs inside.
pub fn avatar_with_sheets(seed: u64, chains: Chains) -> Description {
    let (mut description, colliders) = dressed(seed, chains);
    let mut skirt = Sheet::closed((0..).map_while(|strand| description.find_node(&format!("Skirt{strand}_0"))));
    skirt.name = "Skirt".into();
    skirt.colliders = colliders.legs;
    description.sheets.push(skirt);
    description
}

fn dressed(seed: u64, chains: Chains) -> (Description, body::Colliders) {
    let mut description = body::skeleton();
    let colliders = body::add_colliders(&mut description);
    for strand in outfit::strands(seed, &description, &colliders) {
        strand.add_to(&mut description, chains);
    }
    (description, colliders)
}
