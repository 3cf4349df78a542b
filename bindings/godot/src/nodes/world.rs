//! `TasselWorld3D`.

use glam::DVec3;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use tassel::{DetailBudget, Settings, Smoothing, Statistics, Teleport};

use super::grab::{TasselGrab, pointer};
use super::presence::Presence;
use crate::convert;
use crate::scene::requests::{Surrounding, SurroundingNode};

/// A budget is for a frame of this rate. The measured one would feed back into the levels that it chooses.
const BUDGET_FRAME_RATE: f64 = 60.0;
/// What a `detail_budget` of 0 stands for. Any smaller default would pause the whole of a large enough crowd.
const UNLIMITED: usize = u32::MAX as usize;

fn defaults() -> Settings {
    Settings::default()
}

fn default_budget() -> DetailBudget {
    DetailBudget::per_frame(UNLIMITED, BUDGET_FRAME_RATE)
}

#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct TasselWorld3D {
    #[export_group(name = "Time")]
    #[export(range = (1.0, 1000.0, 1.0, suffix = "Hz"))]
    #[init(val = defaults().tick_rate)]
    tick_rate: f32,
    #[export(range = (1.0, 16.0))]
    #[init(val = defaults().substeps.into())]
    substeps: i64,
    #[export(range = (1.0, 60.0))]
    #[init(val = defaults().max_catch_up.into())]
    max_catch_up: i64,
    #[export(enum = (None = 0, Interpolate = 1, Extrapolate = 2))]
    #[init(val = Self::SMOOTHING_INTERPOLATE)]
    smoothing: i32,

    #[export_group(name = "Sleep")]
    #[export]
    #[init(val = defaults().sleep)]
    sleep: bool,
    #[export(range = (0.0, 1.0, 0.001, or_greater, suffix = "m/s"))]
    #[init(val = defaults().sleep_speed)]
    sleep_speed: f32,
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = defaults().sleep_time)]
    sleep_time: f32,

    #[export_group(name = "Teleports")]
    #[export(range = (0.001, 100.0, 0.001, or_greater, suffix = "m"))]
    #[init(val = defaults().teleport_distance)]
    teleport_distance: f32,
    #[export(enum = (Keep = 0, Reset = 1))]
    #[init(val = Self::TELEPORT_KEEP)]
    teleport: i32,

    #[export_group(name = "Contacts")]
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = defaults().contact_correction)]
    contact_correction: f32,
    #[export(range = (0.0, 0.1, 0.001, or_greater, suffix = "m"))]
    #[init(val = defaults().contact_slop)]
    contact_slop: f32,
    #[export(range = (1.0, 16.0))]
    #[init(val = defaults().contact_passes.into())]
    contact_passes: i64,
    #[export(range = (0.0, 256.0))]
    #[init(val = defaults().max_world_colliders.into())]
    max_world_colliders: i64,
    #[export(range = (0.0, 64.0))]
    #[init(val = defaults().max_neighbours.into())]
    max_neighbours: i64,
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = defaults().max_hand_reach)]
    max_hand_reach: f32,

    #[export_group(name = "Detail")]
    #[export]
    level_of_detail: bool,
    #[export(range = (0.0, 100_000.0, 100.0, or_greater))]
    detail_budget: i64,
    #[export(range = (0.1, 200.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = default_budget().full_distance)]
    full_distance: f64,
    #[export(range = (0.1, 200.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = default_budget().collider_distance)]
    collider_distance: f64,
    #[export(range = (0.1, 200.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = default_budget().pause_distance)]
    pause_distance: f64,

    presence: Presence,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for TasselWorld3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => self.presence = Presence::of_surrounding(self.to_gd()),
            Node3DNotification::EXIT_WORLD => self.presence.leave(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.presence.warnings()
    }
}

#[godot_api]
impl TasselWorld3D {
    #[constant]
    const SMOOTHING_NONE: i32 = 0;
    #[constant]
    const SMOOTHING_INTERPOLATE: i32 = 1;
    #[constant]
    const SMOOTHING_EXTRAPOLATE: i32 = 2;
    #[constant]
    const TELEPORT_KEEP: i32 = 0;
    #[constant]
    const TELEPORT_RESET: i32 = 1;

    #[func]
    fn grab_nearest(&self, point: Vector3, reach: f64, #[opt(default = false)] firm: bool) -> Option<Gd<TasselGrab>> {
        self.presence.with(|scene, member| {
            scene.ready_all();
            let point = convert::point(point);
            let outcome = scene.world.grab_nearest(pointer(point, firm), reach);
            TasselGrab::of(scene, member, "grab_nearest", outcome.map(|grab| grab.map(|id| (id, Some(point)))))
        })
    }

    #[func]
    fn grab_ray(
        &self,
        origin: Vector3,
        direction: Vector3,
        reach: f64,
        #[opt(default = false)] firm: bool,
    ) -> Option<Gd<TasselGrab>> {
        let [origin, direction] = [origin, direction].map(|vector| DVec3::from(convert::point(vector)));
        let Some(direction) = direction.try_normalize().filter(|_| origin.is_finite() && reach >= 0.0) else {
            godot_warn!("grab_ray: it needs a finite origin, a direction, and a reach of 0 or more");
            return None;
        };
        self.presence.with(|scene, member| {
            scene.ready_all();
            let outcome = scene.grab_ray([origin, direction], reach, |point| pointer(point, firm));
            TasselGrab::of(scene, member, "grab_ray", outcome.map(|grab| grab.map(|(id, point)| (id, Some(point)))))
        })
    }

    #[func]
    fn get_statistics(&self) -> VarDictionary {
        let statistics = self.presence.with(|scene, _| Some((scene.statistics, scene.world.avatars().count())));
        let (Statistics { frame, awake_avatars, flexible_avatars, ticks_run, avatar_ticks, .. }, avatars) =
            statistics.unwrap_or_default();
        let counts = [
            ("frame", frame as usize),
            ("avatars", avatars),
            ("awake_avatars", awake_avatars.min(avatars)),
            ("flexible_avatars", flexible_avatars.min(avatars)),
            ("ticks_run", ticks_run as usize),
            ("avatar_ticks", avatar_ticks),
        ];
        counts.into_iter().map(|(name, count)| (name.to_variant(), (count as i64).to_variant())).collect()
    }

    #[func]
    fn get_warnings(&self) -> PackedStringArray {
        self.presence.warnings()
    }
}

impl TasselWorld3D {
    fn settings(&self) -> Result<Settings, String> {
        let count =
            |name: &str, value: i64| u32::try_from(value).map_err(|_| format!("{name}: {value} is out of range"));
        let mut settings = defaults();
        settings.tick_rate = self.tick_rate;
        settings.substeps = count("substeps", self.substeps)?;
        settings.max_catch_up = count("max_catch_up", self.max_catch_up)?;
        settings.smoothing = match self.smoothing {
            Self::SMOOTHING_NONE => Smoothing::None,
            Self::SMOOTHING_INTERPOLATE => Smoothing::Interpolate,
            Self::SMOOTHING_EXTRAPOLATE => Smoothing::Extrapolate,
            other => return Err(format!("smoothing: {other} is none of the SMOOTHING constants")),
        };
        settings.sleep = self.sleep;
        settings.sleep_speed = self.sleep_speed;
        settings.sleep_time = self.sleep_time;
        settings.teleport_distance = self.teleport_distance;
        settings.teleport = match self.teleport {
            Self::TELEPORT_KEEP => Teleport::Keep,
            Self::TELEPORT_RESET => Teleport::Reset,
            other => return Err(format!("teleport: {other} is none of the TELEPORT constants")),
        };
        settings.contact_correction = self.contact_correction;
        settings.contact_slop = self.contact_slop;
        settings.contact_passes = count("contact_passes", self.contact_passes)?;
        settings.max_world_colliders = count("max_world_colliders", self.max_world_colliders)?;
        settings.max_neighbours = count("max_neighbours", self.max_neighbours)?;
        settings.max_hand_reach = self.max_hand_reach;
        settings.check().map(|()| settings).map_err(|error| error.to_string())
    }

    fn budget(&self) -> Result<Option<DetailBudget>, String> {
        if !self.level_of_detail {
            return Ok(None);
        }
        let mut budget = default_budget();
        budget.joints = match self.detail_budget {
            0 => UNLIMITED,
            cost => cost.try_into().map_err(|_| format!("detail_budget: {cost} is below 0"))?,
        };
        budget.full_distance = self.full_distance;
        budget.collider_distance = self.collider_distance;
        budget.pause_distance = self.pause_distance;
        budget.check().map(|()| Some(budget)).map_err(|error| error.to_string())
    }
}

impl SurroundingNode for Gd<TasselWorld3D> {
    fn request(&self) -> Surrounding {
        let this = self.bind();
        Surrounding::World(this.settings().and_then(|settings| Ok((settings, this.budget()?))))
    }
}
