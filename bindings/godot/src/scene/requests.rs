//! What nodes ask of a scene.

use godot::classes::SpringBoneSimulator3D;
use godot::prelude::*;
use tassel::{DetailBudget, Filter, Settings, WorldCollider};

use crate::flag::Flag;

pub trait AvatarNode {
    fn options(&self) -> Options;
    fn sources(&self) -> Sources;
    /// By the chains' names.
    fn chain_weights(&self) -> Vec<(String, f32)>;
}

/// A modifier raises these, and is asked again only then.
#[derive(Default)]
pub struct Edits {
    pub options: Flag,
    pub sources: Flag,
}

#[derive(Default)]
pub struct Options {
    pub filter: Filter,
    pub contact_monitor: bool,
    pub keep_detail: bool,
    pub carrier: Option<Gd<Node3D>>,
}

pub struct Sources {
    pub source: GString,
    pub setup: GString,
    pub simulator: Option<Gd<SpringBoneSimulator3D>>,
    pub sheets: bool,
    pub hands_on_springs: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Wind {
    /// Along its node's −Z.
    pub strength: f32,
    pub gust_strength: f32,
    pub gust_frequency: f32,
}

/// What any node but a modifier asks for.
pub enum Surrounding {
    /// Or which setting is out of range.
    World(Result<(Settings, Option<DetailBudget>), String>),
    Wind(Wind),
    /// Or why there is none.
    Collider(Result<WorldCollider, String>),
}

pub trait SurroundingNode {
    fn request(&self) -> Surrounding;
}
