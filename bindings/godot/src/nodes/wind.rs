//! `TasselWind3D`.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::presence::Presence;
use crate::scene::requests::{Surrounding, SurroundingNode, Wind};

#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct TasselWind3D {
    #[export]
    #[init(val = true)]
    enabled: bool,
    #[export(range = (0.0, 5.0, 0.01, or_greater))]
    #[init(val = 0.5)]
    strength: f32,
    #[export(range = (0.0, 10.0, 0.01))]
    gust_strength: f32,
    #[export(range = (0.0, 100.0, 0.01, suffix = "Hz"))]
    #[init(val = 0.5)]
    gust_frequency: f32,
    presence: Presence,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for TasselWind3D {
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
impl TasselWind3D {
    #[func]
    fn get_warnings(&self) -> PackedStringArray {
        self.presence.warnings()
    }
}

impl SurroundingNode for Gd<TasselWind3D> {
    fn request(&self) -> Surrounding {
        let TasselWind3D { enabled, strength, gust_strength, gust_frequency, .. } = *self.bind();
        // Gusts keep avatars awake even without a wind.
        let blows = enabled && strength != 0.0;
        let (strength, gust_strength) = if blows { (strength, gust_strength) } else { (0.0, 0.0) };
        Surrounding::Wind(Wind { strength, gust_strength, gust_frequency })
    }
}
