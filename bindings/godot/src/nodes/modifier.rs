//! `TasselModifier3D`.

use std::sync::Arc;

use godot::classes::notify::Node3DNotification;
use godot::classes::{ISkeletonModifier3D, SkeletonModifier3D, SpringBoneSimulator3D};
use godot::prelude::*;
use indexmap::{IndexMap, IndexSet};
use tassel::description::Hand;
use tassel::{AvatarId, Filter, Grabber, World};

use super::grab::{TasselGrab, pointer};
use super::presence::Presence;
use crate::convert::{self, text};
use crate::outfit::chains::{authored_weight, named_chains};
use crate::scene::avatar::Avatar;
use crate::scene::frame;
use crate::scene::registry::Member;
use crate::scene::requests::{AvatarNode, Edits, Options, Sources};
use crate::scene::signals::named_values;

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
    collision_layer: u32,
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    #[var(set)]
    collision_mask: u32,

    simulator_id: Option<InstanceId>,
    carrier_id: Option<InstanceId>,
    chain_weights: IndexMap<String, f32>,
    edits: Arc<Edits>,
    presence: Presence,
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
    const HAND_LEFT: i32 = 0;
    #[constant]
    const HAND_RIGHT: i32 = 1;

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
    fn set_collision_layer(&mut self, collision_layer: u32) {
        self.collision_layer = collision_layer;
        self.edits.options.raise();
    }

    #[func]
    fn set_collision_mask(&mut self, collision_mask: u32) {
        self.collision_mask = collision_mask;
        self.edits.options.raise();
    }

    #[func]
    fn reload(&self) {
        self.edits.sources.raise();
        self.presence.warnings();
    }

    #[func]
    fn get_warnings(&self) -> PackedStringArray {
        self.presence.warnings()
    }

    #[func]
    fn grab_bone(&self, bone: i32, point: Vector3, #[opt(default = false)] firm: bool) -> Option<Gd<TasselGrab>> {
        self.presence.with(|scene, member| {
            let (avatar, world) = scene.ready(member.node)?;
            let (id, point) = (avatar.id?, convert::point(point));
            let node = avatar.dresser.link.as_ref()?.node_of(bone)?;
            let outcome = world.grab_node(pointer(point, firm), id, node);
            TasselGrab::of(scene, member, "grab_bone", outcome.map(|grab| grab.map(|id| (id, Some(point)))))
        })
    }

    #[func]
    fn grab_with_hand(&self, hand: i32, reach: f64, #[opt(default = false)] firm: bool) -> Option<Gd<TasselGrab>> {
        let hand = match hand {
            Self::HAND_LEFT => Hand::Left,
            Self::HAND_RIGHT => Hand::Right,
            _ => {
                godot_warn!("grab_with_hand: {hand} is neither HAND_LEFT nor HAND_RIGHT");
                return None;
            }
        };
        self.presence.with(|scene, member| {
            scene.ready_all();
            let grabber = Grabber::hand(scene.avatars.get(&member.node)?.id?, hand);
            let outcome = scene.world.grab_nearest(if firm { grabber.firm() } else { grabber }, reach);
            TasselGrab::of(scene, member, "grab_with_hand", outcome.map(|grab| grab.map(|id| (id, None))))
        })
    }

    #[func]
    fn release_poses(&self) {
        self.with_running(|world, id| world.release_poses(id, None).ok());
    }

    #[func]
    fn cut(&self) {
        self.with_running(|world, id| world.cut(id).ok());
    }

    #[func]
    fn reset(&self) {
        self.with_running(|world, id| world.reset(id).ok());
    }

    #[func]
    fn is_asleep(&self) -> bool {
        self.with_running(|world, id| world.wait().ok()?.is_asleep(id).ok()).unwrap_or(false)
    }

    #[func]
    fn get_parameters(&self) -> VarDictionary {
        let found = self.presence.with(|scene, member| {
            let (avatar, world) = scene.ready(member.node)?;
            let all: Vec<_> = world.wait().ok()?.parameters(avatar.id?).ok()?.collect();
            Some(all.iter().flat_map(named_values).map(|(name, value)| (name.to_variant(), value)).collect())
        });
        found.unwrap_or_default()
    }

    #[func]
    fn get_swinging_bones(&self) -> PackedInt32Array {
        let found = self.with_dressed(|avatar| {
            let link = avatar.dresser.link.as_ref()?;
            Some(avatar.dresser.rig()?.joints().filter_map(|(node, _)| link.bone_of(node)).collect())
        });
        found.unwrap_or_default()
    }

    #[func]
    fn get_chain_names(&self) -> PackedStringArray {
        let found = self.with_dressed(|avatar| {
            let names: IndexSet<&str> = named_chains(avatar.dresser.rig()?).map(|(_, name)| name).collect();
            Some(names.into_iter().map(text).collect())
        });
        found.unwrap_or_default()
    }

    /// The weight is kept by name, for rigs that are yet to come too.
    #[func(gd_self)]
    fn set_chain_weight(mut this: Gd<Self>, name: String, weight: f32) {
        if !(0.0..=1.0).contains(&weight) {
            return godot_warn!("set_chain_weight: the weight of {name:?} is {weight}, and not from 0 to 1");
        }
        if this.bind().with_dressed(|avatar| Some(authored_weight(avatar.dresser.rig()?, &name))) == Some(None) {
            return godot_warn!("set_chain_weight: there is no chain {name:?}");
        }
        this.bind_mut().chain_weights.insert(name, weight);
        this.bind().presence.with(|scene, member| {
            scene.avatars.get(&member.node).map(|avatar| avatar.write_chain_weights(&mut scene.world))
        });
    }

    #[func]
    fn get_chain_weight(&self, name: String) -> f32 {
        let authored = || self.with_dressed(|avatar| authored_weight(avatar.dresser.rig()?, &name));
        self.chain_weights.get(&name).copied().or_else(authored).unwrap_or(1.0)
    }
}

impl TasselModifier3D {
    /// Under anything but a skeleton, Godot has a warning of its own.
    fn enter(&self) -> Presence {
        let this = self.to_gd();
        let skeleton = self.base().get_parent().and_then(|parent| parent.try_cast().ok());
        Presence(skeleton.and_then(|skeleton| {
            Member::enter(&this.clone().upcast(), |scene| {
                scene.add_avatar(this.clone().upcast(), Box::new(this.clone()), self.edits.clone(), skeleton)
            })
        }))
    }

    /// Does nothing before the avatar's first step, or while it is inactive.
    fn with_running<T>(&self, work: impl FnOnce(&mut World, AvatarId) -> Option<T>) -> Option<T> {
        self.presence.with(|scene, member| work(&mut scene.world, scene.avatars.get(&member.node)?.id?))
    }

    fn with_dressed<T>(&self, work: impl FnOnce(&Avatar) -> Option<T>) -> Option<T> {
        self.presence.with(|scene, member| {
            scene.refresh(member.node);
            work(scene.avatars.get(&member.node)?)
        })
    }
}

impl AvatarNode for Gd<TasselModifier3D> {
    fn options(&self) -> Options {
        let this = self.bind();
        Options {
            filter: Filter { group: this.collision_layer, mask: this.collision_mask },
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
