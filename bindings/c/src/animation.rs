//! Layers of clips that the world plays by itself.

use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};
use tassel::AvatarId;
use tassel::pose::{Animation, Animator, Blend, BodyPart, Layer, Mask, Playable};

use crate::clip::TasselClip;
use crate::mirror::{Mirror, choices, item};
use crate::pointers::{give, give_index, give_object, need, read_sized, write_sized};
use crate::rig::TasselRig;
use crate::status::{TasselStatus, free, guard};
use crate::transform::{TASSEL_NONE, TasselAvatarId};
use crate::world::TasselWorld;

/// Layers of clips, as their author stacks them.
pub struct TasselAnimator(pub(crate) Animator);

/// An animator, compiled for one rig.
pub struct TasselAnimation(pub(crate) Animation);

/// A group of layers with one weight. Playables apply in this order.
#[repr(u32)]
pub enum TasselPlayable {
    /// Locomotion.
    Base = 0,
    /// Small changes, such as breathing.
    Additive = 1,
    /// Parts of the body.
    Gesture = 2,
    /// Emotes. Starts at weight 0.
    Action = 3,
    /// Sitting down. Starts at weight 0.
    Sitting = 4,
    /// Everything else.
    Fx = 5,
}

/// How a layer joins the pose so far.
#[repr(u32)]
pub enum TasselBlend {
    /// Moves it towards the clip.
    Override = 0,
    /// Adds the clip's change from its first frame.
    Additive = 1,
}

choices! {
    TasselPlayable => Playable { Base, Additive, Gesture, Action, Sitting, Fx }
    TasselBlend => Blend { Override, Additive }
}

/// The bits of a layer's mask.
#[repr(u32)]
pub enum TasselBodyPart {
    /// The hips' translation.
    Root = 1,
    /// The hips' rotation, the spine and the chest.
    Body = 2,
    /// The neck, head, eyes and jaw.
    Head = 4,
    /// From the left thigh to its toes.
    LeftLeg = 8,
    /// From the right thigh to its toes.
    RightLeg = 16,
    /// From the left shoulder to its hand.
    LeftArm = 32,
    /// From the right shoulder to its hand.
    RightArm = 64,
    /// The left hand's fingers.
    LeftFingers = 128,
    /// The right hand's fingers.
    RightFingers = 256,
}

/// How a clip is mixed in.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselLayer {
    /// The struct's sizeof.
    pub size: u32,
    /// A `TasselPlayable`. Default base.
    pub playable: u32,
    /// A `TasselBlend`. Default override.
    pub blend: u32,
    /// The weight that each avatar starts with. Default 1.
    pub weight: f32,
    /// When 0, it returns to rest what an earlier playable moved and it does not. Default 1.
    pub write_defaults: u32,
    /// The `TasselBodyPart` bits that it may move. Default `TASSEL_NONE`, for no mask.
    pub mask: u32,
    /// When 1, retargeting keeps the feet on the floor where the clip's are. Default 0.
    pub plant_feet: u32,
}

const PLAIN_LAYER: TasselLayer =
    TasselLayer { size: 0, playable: 0, blend: 0, weight: 1.0, write_defaults: 1, mask: TASSEL_NONE, plant_feet: 0 };

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_layer_default(out: *mut TasselLayer, size: usize) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    guard(|| unsafe { write_sized(out, size, PLAIN_LAYER) })
}

/// Makes an animator without layers.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_animator_new(out: Option<&mut MaybeUninit<Option<Box<TasselAnimator>>>>) -> TasselStatus {
    guard(|| give_object(out, || Ok(TasselAnimator(Animator::default()))))
}

/// Frees an animator.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_animator_free(animator: Option<Box<TasselAnimator>>) {
    free(animator);
}

/// Adds a layer. `index`, unless null, gets its index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_animator_add_layer(
    animator: Option<&mut TasselAnimator>,
    clip: Option<&TasselClip>,
    layer: *const TasselLayer,
    index: Option<&mut MaybeUninit<u32>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let given = unsafe { read_sized(layer, PLAIN_LAYER) }?;
        let mut layer = Layer::new(given.playable.over(Playable::Base)?, need!(clip).0.clone());
        (layer.blend, layer.weight) = (given.blend.over(Blend::Override)?, given.weight);
        layer.write_defaults = given.write_defaults != 0;
        layer.plant_feet = given.plant_feet != 0;
        let parts = (0..).zip(BodyPart::ALL).filter(|(bit, _)| given.mask >> bit & 1 == 1).map(|(_, &part)| part);
        layer.mask = (given.mask != TASSEL_NONE).then(|| Mask::new(parts));
        let layers = &mut need!(animator).0.layers;
        layers.push(layer);
        give_index(index, layers)
    })
}

/// Matches or retargets an animator's clips to a rig.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_animation_compile(
    rig: Option<&TasselRig>,
    animator: Option<&TasselAnimator>,
    out: Option<&mut MaybeUninit<Option<Box<TasselAnimation>>>>,
) -> TasselStatus {
    guard(|| give_object(out, || Ok(TasselAnimation(Animation::compile(&need!(rig).rig, &need!(animator).0)?))))
}

/// Frees an animation. Avatars that play it keep what they need.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_animation_free(animation: Option<Box<TasselAnimation>>) {
    free(animation);
}

/// Gets the length of a layer's clip, in seconds.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_animation_duration(
    animation: Option<&TasselAnimation>,
    layer: u32,
    out: Option<&mut MaybeUninit<f32>>,
) -> TasselStatus {
    guard(|| give(out, || item("layer", need!(animation).0.durations(), layer).copied()))
}

/// Has the world pose an avatar with an animation, over its input pose; or, with null, no longer.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_set_animation(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    animation: Option<&TasselAnimation>,
) -> TasselStatus {
    guard(|| Ok(need!(world).0.set_animation(AvatarId::from_bits(avatar), animation.map(|animation| &animation.0))?))
}

/// Sets the time of a layer's clip. A clip holds its last key; to loop, wrap the time.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_set_layer_time(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    layer: u32,
    seconds: f32,
) -> TasselStatus {
    guard(|| Ok(need!(world).0.input(AvatarId::from_bits(avatar))?.set_layer_time(layer as usize, seconds)?))
}

/// Sets a layer's weight, from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_set_layer_weight(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    layer: u32,
    weight: f32,
) -> TasselStatus {
    guard(|| Ok(need!(world).0.input(AvatarId::from_bits(avatar))?.set_layer_weight(layer as usize, weight)?))
}

/// Sets the weight of a `TasselPlayable`, from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_set_playable_weight(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    playable: u32,
    weight: f32,
) -> TasselStatus {
    guard(|| {
        let playable = playable.over(Playable::Base)?;
        Ok(need!(world).0.input(AvatarId::from_bits(avatar))?.set_playable_weight(playable, weight)?)
    })
}
