//! The results that are made on request, and the sizes of those that each step fills.

use js_sys::{Float32Array, Uint8Array};
use tassel::{AvatarId, DebugLine, Event, Placement, Settings, Skinning, Touched, World};
use tassel_web_plain::{Plain, Result, fields, list, object, read};
use wasm_bindgen::prelude::*;

use crate::avatars::avatar;
use crate::world::{WorldCore, new_world};

#[wasm_bindgen]
impl WorldCore {
    #[wasm_bindgen(js_name = drivenNodes)]
    pub fn driven_nodes(&mut self, id: u64) -> Result<Vec<u32>> {
        driven_nodes(&mut self.world, avatar(id)).or_else(|_| driven_nodes_of_a_twin(&self.world, avatar(id)))
    }

    /// In floats.
    #[wasm_bindgen(js_name = skinningLength)]
    pub fn skinning_length(&self, id: u64) -> Result<usize> {
        let sets = match self.world.options(avatar(id))?.skinning {
            Skinning::Current => 1,
            Skinning::WithPrevious => 2,
            _ => 0,
        };
        Ok(12 * sets * self.world.rig(avatar(id))?.cost().skin_matrices)
    }

    pub fn statistics(&mut self) -> JsValue {
        let counts = self.world.wait().map(|results| results.statistics()).unwrap_or_default();
        fields!(counts => frame, avatars, awake_avatars, flexible_avatars, ticks_run, ticks_dropped, avatar_ticks,
            crowded_avatars, events_dropped)
    }

    #[wasm_bindgen(js_name = hasEvents)]
    pub fn has_events(&mut self) -> bool {
        self.world.wait().is_ok_and(|results| !results.events().is_empty())
    }

    pub fn events(&mut self) -> Result<JsValue> {
        Ok(list(self.world.wait()?.events().iter().filter_map(event)))
    }

    pub fn parameters(&mut self, id: u64) -> Result<JsValue> {
        Ok(list(self.world.wait()?.parameters(avatar(id))?.map(|of| {
            object! {
                physbone: of.physbone,
                name: JsValue::from(of.name),
                is_grabbed: of.is_grabbed,
                is_posed: of.is_posed,
                angle: of.angle,
                stretch: of.stretch,
                squish: of.squish,
            }
        })))
    }

    pub fn bounds(&mut self, id: u64) -> Result<JsValue> {
        Ok(self.world.wait()?.bounds(avatar(id))?.to_js())
    }

    #[wasm_bindgen(js_name = avatarLines)]
    pub fn avatar_lines(&mut self, id: u64, style: &JsValue) -> Result<JsValue> {
        let mut lines = Vec::new();
        self.world.wait()?.avatar_lines(avatar(id), &read("style", style)?, &mut lines)?;
        Ok(vertices(&lines))
    }

    #[wasm_bindgen(js_name = worldLines)]
    pub fn world_lines(&mut self, style: &JsValue) -> Result<JsValue> {
        let mut lines = Vec::new();
        self.world.wait()?.world_lines(&read("style", style)?, &mut lines);
        Ok(vertices(&lines))
    }
}

fn driven_nodes(world: &mut World, avatar: AvatarId) -> Result<Vec<u32>> {
    Ok(world.wait()?.driven(avatar)?.map(|(node, _)| node as u32).collect())
}

/// Only results list the driven nodes, and users want their arrays before the first step. So a twin takes that step.
fn driven_nodes_of_a_twin(world: &World, avatar: AvatarId) -> Result<Vec<u32>> {
    let rig = world.rig(avatar)?;
    let mut other = new_world(Settings::default())?;
    let twin = other.spawn(rig, Placement::IDENTITY)?;
    for index in 0..rig.description().physbones.len() {
        let edited = world.edited_physbone(avatar, index)?;
        other.edit_physbone(twin, index, |physbone| *physbone = edited)?;
    }
    for index in 0..rig.description().twists.len() {
        let edited = world.edited_twist(avatar, index)?;
        other.edit_twist(twin, index, |twist| *twist = edited)?;
    }
    other.step(0.0)?;
    driven_nodes(&mut other, twin)
}

fn vertices(lines: &[DebugLine]) -> JsValue {
    let ends = lines.iter().flat_map(|line| [line.start, line.end]);
    let positions: Vec<f32> = ends.flatten().map(|coordinate| coordinate as f32).collect();
    let colors: Vec<u8> = lines.iter().flat_map(|line| [line.color; 2]).flatten().collect();
    object(&[
        ("positions", Float32Array::from(&positions[..]).into()),
        ("colors", Uint8Array::from(&colors[..]).into()),
    ])
}

fn word(text: &str) -> JsValue {
    text.into()
}

/// An id is always a `bigint`, so that `===` finds it.
fn id(bits: u64) -> JsValue {
    bits.into()
}

/// There is no command queue here, so no command fails.
fn event(event: &Event) -> Option<JsValue> {
    Some(match *event {
        Event::Contact(contact) => object! {
            kind: word("contact"),
            phase: contact.phase,
            avatar: id(contact.avatar.to_bits()),
            node: contact.node,
            collider: touched(contact.collider),
            point: contact.point,
        },
        Event::GrabBegan { grab, avatar, node, .. } => {
            object! { kind: word("grabBegan"), grab: id(grab.to_bits()), avatar: id(avatar.to_bits()), node: node }
        }
        Event::GrabEnded { grab, avatar, .. } => {
            object! { kind: word("grabEnded"), grab: id(grab.to_bits()), avatar: id(avatar.to_bits()) }
        }
        Event::PoseRefused { avatar, node, .. } => {
            object! { kind: word("poseRefused"), avatar: id(avatar.to_bits()), node: node }
        }
        _ => return None,
    })
}

fn touched(collider: Touched) -> JsValue {
    match collider {
        Touched::Own(index) => object! { kind: word("own"), index: index },
        Touched::World(collider) => object! { kind: word("world"), collider: id(collider.to_bits()) },
        Touched::Hand(avatar, index) => object! { kind: word("hand"), avatar: id(avatar.to_bits()), index: index },
        Touched::Global(avatar, index) => object! { kind: word("global"), avatar: id(avatar.to_bits()), index: index },
        _ => object! { kind: word("unknown") },
    }
}
