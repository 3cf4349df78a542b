//! glTF, VRM, Unity and setup files: real ones, odd ones and damaged ones.

mod bake;
mod corpus;
mod document;
mod fbx_mesh;
pub mod fbx_text;
mod fuzz;
mod gltf_clips;
mod gltf_damage;
mod gltf_losses;
mod gltf_oddities;
mod gltf_springs;
mod gltf_uris;
mod mesh;
mod prefab;
mod setup_errors;
mod setup_keys;
mod setup_sheets;
mod support;
mod unity_cost;
mod unity_damage;
mod unity_fields;
mod unity_losses;
mod unity_mesh;
mod unity_models;
mod unity_package;
mod unity_variants;
