//! Layers of clips, as their author stacks them.

use std::sync::Arc;

use crate::clip::Clip;
use crate::mask::Mask;

/// A group of layers with one weight. Playables apply in the order of this list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Playable {
    /// Locomotion.
    #[default]
    Base,
    /// Small changes, such as breathing. Its layers are always additive.
    Additive,
    /// Parts of the body. Its first layer's mask applies to all its layers.
    Gesture,
    /// Emotes. Starts at weight 0.
    Action,
    /// Sitting down. Starts at weight 0.
    Sitting,
    /// Everything else. Its first layer's mask applies to all its layers; without one, no humanoid bone moves.
    Fx,
}

impl Playable {
    /// Every playable, in the order in which they apply.
    pub const ALL: &[Self] = &[Self::Base, Self::Additive, Self::Gesture, Self::Action, Self::Sitting, Self::Fx];

    /// Its name in a setup file, such as `gesture`.
    pub fn name(self) -> &'static str {
        ["base", "additive", "gesture", "action", "sitting", "fx"][self as usize]
    }

    /// The playable with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|playable| playable.name() == name)
    }
}

/// How a layer joins the pose so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blend {
    /// Moves it towards the clip by the weight, and replaces it at 1.
    #[default]
    Override,
    /// Adds the clip's change from its first frame, times the weight.
    Additive,
}

/// One clip, and how it is mixed in.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// The group that it belongs to.
    pub playable: Playable,
    /// What it plays.
    pub clip: Arc<Clip>,
    /// `Some(true)` retargets the clip if both skeletons are humanoid, and `Some(false)` matches it by node name or
    /// path. `None`, the default, retargets unless the clip's skeleton is the avatar's own, in any rest pose.
    pub retarget: Option<bool>,
    /// Default override.
    pub blend: Blend,
    /// The weight that each avatar starts with, from 0 to 1. Default 1.
    pub weight: f32,
    /// When false, a clip matched by node also returns to rest the other allowed nodes, humanoid bones aside, that an
    /// earlier playable moved. Default true.
    pub write_defaults: bool,
    /// Default none.
    pub mask: Option<Mask>,
    /// Whether retargeting bends the legs so that feet stand on the floor, without sliding, where the clip's do. It is
    /// worked out when the layer is compiled, and costs nothing in a frame. Default false.
    pub plant_feet: bool,
}

impl Layer {
    /// An unmasked override at full weight.
    pub fn new(playable: Playable, clip: impl Into<Arc<Clip>>) -> Self {
        Self {
            playable,
            clip: clip.into(),
            retarget: None,
            blend: Blend::Override,
            weight: 1.0,
            write_defaults: true,
            mask: None,
            plant_feet: false,
        }
    }

    /// This layer with a mask.
    pub fn with_mask(self, mask: Mask) -> Self {
        Self { mask: Some(mask), ..self }
    }
}

/// The layers that pose an avatar. Layers are referred to by their index.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Animator {
    /// Applied by playable, and within a playable in this order.
    pub layers: Vec<Layer>,
    /// A clip whose first frame, played alone, bends knees and elbows the way that they should go.
    pub ik_pose: Option<Arc<Clip>>,
    pub(crate) playable_weights: [f32; 6],
}

impl Animator {
    /// An animator with these layers.
    pub fn new(layers: impl IntoIterator<Item = Layer>) -> Self {
        Self { layers: layers.into_iter().collect(), ik_pose: None, playable_weights: [1.0, 1.0, 1.0, 0.0, 0.0, 1.0] }
    }

    /// The weight of `playable` that each avatar starts with. Default 0 for action and sitting, and 1 for the others.
    pub fn playable_weight(&self, playable: Playable) -> f32 {
        self.playable_weights[playable as usize]
    }

    /// Sets the weight of `playable` that each avatar starts with, from 0 to 1.
    pub fn set_playable_weight(&mut self, playable: Playable, weight: f32) {
        self.playable_weights[playable as usize] = weight;
    }
}

impl Default for Animator {
    fn default() -> Self {
        Self::new([])
    }
}
