//! Gives the built-in avatar the kinds of sheet that its skirt is not.

use glam::{Quat, Vec3};
use tassel::description::{Description, PhysBone, Shape, Sheet, Spring};

use super::features::{add_line, named};

/// More than one row holds.
const CAPE_STRANDS: usize = 18;

/// An open sheet behind the shoulders, whose middle is the longest.
pub fn add_cape(description: &mut Description) {
    let has_physbones = !description.physbones.is_empty();
    let mut cape = Sheet::open([]);
    for strand in 0..CAPE_STRANDS {
        let turn = Quat::from_rotation_y((95.0 + 10.0 * strand as f32).to_radians());
        let count = if (5..13).contains(&strand) { 5 } else { 4 };
        let step = (turn * Vec3::new(0.0, -0.13, 0.02)).into();
        let nodes = add_line(description, &format!("Cape{strand}_"), named(description, "upperChest"), step, count);
        description.nodes[nodes[0]].rest.translation = (turn * Vec3::new(0.0, 0.1, 0.15)).into();
        cape.strands.push(nodes[0]);
        if has_physbones {
            let mut bone = PhysBone::new(nodes[0]);
            bone.gravity = 0.3.into();
            description.physbones.push(bone);
        } else {
            description.springs.push(Spring::through(nodes));
        }
    }
    let is_torso = |&index: &usize| ["spine", "hips"].contains(&&description.colliders[index].name[..]);
    cape.colliders = (0..description.colliders.len()).filter(is_torso).collect();
    (cape.link, cape.slack, cape.thickness, cape.friction) = (0.8, 0.05, 0.02, 0.3);
    description.sheets.push(cape);
}

/// The skirt has them inside, and the tail meets them as any collider.
pub fn taper_thighs(description: &mut Description) {
    for collider in description.colliders.iter_mut().filter(|collider| collider.name.ends_with("UpperLeg")) {
        if let Shape::Capsule { start, end, radius } = collider.shape {
            collider.shape = Shape::TaperedCapsule { start, end, start_radius: 1.1 * radius, end_radius: 0.8 * radius };
        }
    }
}
