//! Skeletons in real files and their humanoid maps; FBX, `.blend`, and Unity's clips and masks.

mod blend;
mod blend_writer;
mod damage;
mod disguises;
mod fbx;
mod maps;
mod several;
mod support;
mod unity_clips;
mod unity_masks;
