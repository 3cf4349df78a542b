//! A `TasselModifier3D`'s properties and signals, and Godot's calls of it.

use std::sync::Arc;

use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D, SpringBoneSimulator3D};
use godot::prelude::*;
use indexmap::IndexMap;
use tassel::Filter;

use crate::convert::layers;
use crate::nodes::grab::TasselGrab;
use crate::nodes::presence::Presence;
use crate::scene::frame;
use crate::scene::registry::Member;
use crate::scene::requests::{AvatarNode, Edits, Options, Sources};

pub(super) const NO_SKELETON: &str = "it must be a child of a Skeleton3D";

#[derive(GodotClass)]
#[class(tool, init, base = SkeletonModifier3D)]
pub struct TasselModifier3D {
    #[export(file = "*.vrm,*.glb,*.gltf,*.fbx,*.blend,*.prefab,*.unity,*.unitypackage")]
    #[var(set)]
    source: GString,
    #[export(file = "*.toml")]
    #[var(set)]
    setup: GString,
    /// Nodes are kept by their ids, since they may be freed at any time.
    #[export]
    #[var(get, set)]
    simulator: PhantomVar<Option<Gd<SpringBoneSimulator3D>>>,
    #[export]
    #[var(set)]
    sheets: bool,
    #[export]
    #[var(set)]
    keep_detail: bool,
    #[export]
    #[var(get, set)]
    carrier: PhantomVar<Option<Gd<Node3D>>>,

    #[export_group(name = "Touch")]
    #[export]
    #[var(set)]
    hands_on_springs: bool,
    #[export]
    #[var(set)]
    contact_monitor: bool,
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    #[var(set)]
    collision_layer: i64,
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    #[var(set)]
    collision_mask: i64,

    simulator_id: Option<InstanceId>,
    carrier_id: Option<InstanceId>,
    pub(super) chain_weights: IndexMap<String, f32>,
    pub(super) edits: Arc<Edits>,
    pub(super) presence: Presence,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for TasselModifier3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => self.presence = self.enter(),
            Node3DNotification::EXIT_WORLD => self.presence.leave(),
            _ => {}
        }
    }

    /// Scripts run within this call, and may call the modifier.
    #[func(gd_self)]
    fn process_modification_with_delta(this: Gd<Self>, delta: f64) {
        frame::process(this.instance_id_unchecked(), delta);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.presence.warnings()
    }
}

#[godot_api]
impl TasselModifier3D {
    #[constant]
    pub(super) const HAND_LEFT: i32 = 0;
    #[constant]
    pub(super) const HAND_RIGHT: i32 = 1;

    #[signal]
    fn grabbed(grab: Gd<TasselGrab>);
    #[signal]
    fn released(grab: Gd<TasselGrab>);
    #[signal]
    fn parameter_changed(name: GString, value: Variant);
    #[signal]
    fn contact_began(bone: i32, collider: Option<Gd<Node3D>>, point: Vector3);
    #[signal]
    fn contact_ended(bone: i32, collider: Option<Gd<Node3D>>);

    #[func]
    fn set_source(&mut self, source: GString) {
        self.source = source;
        self.edits.sources.raise();
    }

    #[func]
    fn set_setup(&mut self, setup: GString) {
        self.setup = setup;
        self.edits.sources.raise();
    }

    #[func]
    fn get_simulator(&self) -> Option<Gd<SpringBoneSimulator3D>> {
        Gd::try_from_instance_id(self.simulator_id?).ok()
    }

    #[func]
    fn set_simulator(&mut self, simulator: Option<Gd<SpringBoneSimulator3D>>) {
        self.simulator_id = simulator.map(|node| node.instance_id());
        self.edits.sources.raise();
    }

    #[func]
    fn set_sheets(&mut self, sheets: bool) {
        self.sheets = sheets;
        self.edits.sources.raise();
    }

    #[func]
    fn get_carrier(&self) -> Option<Gd<Node3D>> {
        Gd::try_from_instance_id(self.carrier_id?).ok()
    }

    #[func]
    fn set_carrier(&mut self, carrier: Option<Gd<Node3D>>) {
        self.carrier_id = carrier.map(|node| node.instance_id());
        self.edits.options.raise();
    }

    #[func]
    fn set_hands_on_springs(&mut self, hands_on_springs: bool) {
        self.hands_on_springs = hands_on_springs;
        self.edits.sources.raise();
    }

    #[func]
    fn set_keep_detail(&mut self, keep_detail: bool) {
        self.keep_detail = keep_detail;
        self.edits.options.raise();
    }

    #[func]
    fn set_contact_monitor(&mut self, contact_monitor: bool) {
        self.contact_monitor = contact_monitor;
        self.edits.options.raise();
    }

    #[func]
    fn set_collision_layer(&mut self, collision_layer: i64) {
        self.collision_layer = layers(collision_layer);
        self.edits.options.raise();
    }

    #[func]
    fn set_collision_mask(&mut self, collision_mask: i64) {
        self.collision_mask = layers(collision_mask);
        self.edits.options.raise();
    }
}

impl TasselModifier3D {
    pub(super) fn lacks_a_skeleton(&self) -> bool {
        self.base().is_inside_tree() && self.skeleton().is_none()
    }

    fn skeleton(&self) -> Option<Gd<Skeleton3D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    fn enter(&self) -> Presence {
        let this = self.to_gd();
        // The editor has a configuration warning of its own for this.
        if self.lacks_a_skeleton() && !Engine::singleton().is_editor_hint() {
            godot_warn!("{}: {NO_SKELETON}", this.get_path());
        }
        Presence(self.skeleton().and_then(|skeleton| {
            Member::enter(&this.clone().upcast(), |scene| {
                scene.add_avatar(this.clone().upcast(), Box::new(this.clone()), self.edits.clone(), skeleton)
            })
        }))
    }
}

impl AvatarNode for Gd<TasselModifier3D> {
    fn options(&self) -> Options {
        let this = self.bind();
        Options {
            filter: Filter { group: this.collision_layer as u32, mask: this.collision_mask as u32 },
            contact_monitor: this.contact_monitor,
            keep_detail: this.keep_detail,
            carrier: this.get_carrier(),
        }
    }

    fn sources(&self) -> Sources {
        let this = self.bind();
        Sources {
            source: this.source.clone(),
            setup: this.setup.clone(),
            simulator: this.get_simulator(),
            sheets: this.sheets,
            hands_on_springs: this.hands_on_springs,
        }
    }

    fn chain_weights(&self) -> Vec<(String, f32)> {
        self.bind().chain_weights.iter().map(|(name, &weight)| (name.clone(), weight)).collect()
    }
}
