//! `TasselCollider3D`.

use godot::classes::base_material_3d::ShadingMode;
use godot::classes::node::InternalMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{
    CapsuleShape3D, Engine, MeshInstance3D, Shape3D, SphereShape3D, StandardMaterial3D, WorldBoundaryShape3D,
};
use godot::prelude::*;
use tassel::description::Shape;
use tassel::{Filter, WorldCollider};

use super::presence::Presence;
use crate::convert::layers;
use crate::scene::requests::{Surrounding, SurroundingNode};

const OUTLINE_COLOUR: Color = Color::from_rgb(1.0, 0.45, 0.75);

#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct TasselCollider3D {
    #[export]
    #[init(val = true)]
    enabled: bool,
    #[export]
    shape: Option<Gd<Shape3D>>,
    #[export]
    inside: bool,
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    #[var(set)]
    collision_layer: i64,
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    #[var(set)]
    collision_mask: i64,
    /// Draws the shape in the editor.
    outline: Option<Gd<MeshInstance3D>>,
    presence: Presence,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for TasselCollider3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => self.presence = Presence::of_surrounding(self.to_gd()),
            Node3DNotification::EXIT_WORLD => self.presence.leave(),
            Node3DNotification::READY if Engine::singleton().is_editor_hint() => {
                self.base_mut().set_process_internal(true)
            }
            Node3DNotification::INTERNAL_PROCESS => self.draw_outline(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.presence.warnings()
    }
}

#[godot_api]
impl TasselCollider3D {
    #[func]
    fn set_collision_layer(&mut self, collision_layer: i64) {
        self.collision_layer = layers(collision_layer);
    }

    #[func]
    fn set_collision_mask(&mut self, collision_mask: i64) {
        self.collision_mask = layers(collision_mask);
    }

    #[func]
    fn get_warnings(&self) -> PackedStringArray {
        self.presence.warnings()
    }
}

impl TasselCollider3D {
    /// A shape keeps its mesh until it is edited.
    fn draw_outline(&mut self) {
        let mut outline = self.outline.clone().unwrap_or_else(|| self.add_outline());
        let mesh = self.shape.as_mut().and_then(|shape| shape.get_debug_mesh()).map(Gd::upcast);
        if outline.get_mesh() == mesh {
            return;
        }
        outline.set_mesh(mesh.as_ref());
        // Its lines and then its faces are clear, until a `CollisionShape3D` gives its shape a colour.
        if outline.get_surface_override_material_count() > 0 {
            let mut material = StandardMaterial3D::new_gd();
            material.set_shading_mode(ShadingMode::UNSHADED);
            material.set_albedo(OUTLINE_COLOUR);
            outline.set_surface_override_material(0, &material);
        }
    }

    fn add_outline(&mut self) -> Gd<MeshInstance3D> {
        let outline = MeshInstance3D::new_alloc();
        self.base_mut().add_child_ex(&outline).internal(InternalMode::BACK).done();
        self.outline.insert(outline).clone()
    }

    fn solver_shape(&self) -> Result<Shape, String> {
        let shape = self.shape.clone().ok_or("it needs a `shape`")?;
        if let Ok(sphere) = shape.clone().try_cast::<SphereShape3D>() {
            Ok(Shape::Sphere { center: [0.0; 3], radius: sphere.get_radius() })
        } else if let Ok(capsule) = shape.clone().try_cast::<CapsuleShape3D>() {
            let half = capsule.get_mid_height() / 2.0;
            Ok(Shape::Capsule { start: [0.0, half, 0.0], end: [0.0, -half, 0.0], radius: capsule.get_radius() })
        } else if let Ok(boundary) = shape.clone().try_cast::<WorldBoundaryShape3D>() {
            let Plane { normal, d } = boundary.get_plane();
            let point = (normal * d / normal.length_squared().max(f32::MIN_POSITIVE)).to_array();
            let plane = Shape::Plane { point, normal: normal.to_array() };
            if self.inside {
                Err("`inside` is for spheres and capsules: turn the plane round instead".into())
            } else {
                Ok(plane)
            }
        } else {
            Err(format!(
                "a {} cannot be used: only a SphereShape3D, a CapsuleShape3D or a WorldBoundaryShape3D",
                shape.get_class()
            ))
        }
    }
}

impl SurroundingNode for Gd<TasselCollider3D> {
    fn request(&self) -> Surrounding {
        let this = self.bind();
        Surrounding::Collider(this.solver_shape().map(|shape| {
            let mut collider = WorldCollider::new(shape);
            collider.enabled = this.enabled;
            collider.inside = this.inside;
            collider.filter = Filter { group: this.collision_layer as u32, mask: this.collision_mask as u32 };
            collider
        }))
    }
}
