//! Strands: a top node, a root at the same place, and a line of nodes below that.

use tassel::Transform;
use tassel::description::{Collider, Description, PhysBone, Shape, Spring, SpringJoint};

pub const TOP: usize = 0;
pub const ROOT: usize = 1;
pub const DOWN: [f32; 3] = [0.0, -0.1, 0.0];
pub const LEVEL: [f32; 3] = [0.1, 0.0, 0.0];

pub fn add(description: &mut Description, parent: usize, translation: [f32; 3]) -> usize {
    let name = format!("node {}", description.nodes.len());
    description.add_node(name, Some(parent), Transform::from_translation(translation))
}

/// Adds a root at `offset` from `parent` with `bones` below it, and returns all their nodes.
pub fn add_strand(description: &mut Description, parent: usize, offset: [f32; 3], bones: &[[f32; 3]]) -> Vec<usize> {
    let mut nodes = vec![add(description, parent, offset)];
    for &bone in bones {
        nodes.push(add(description, nodes[nodes.len() - 1], bone));
    }
    nodes
}

pub fn strand(bones: &[[f32; 3]]) -> Description {
    let mut description = Description::default();
    description.add_node("top", None, Transform::IDENTITY);
    add_strand(&mut description, TOP, [0.0; 3], bones);
    description
}

/// Stiffness 1, drag 0.4 and no gravity, before `edit`.
pub fn spring_through(nodes: impl IntoIterator<Item = usize>, edit: impl Fn(&mut SpringJoint)) -> Spring {
    let mut spring = Spring::through(nodes);
    for joint in &mut spring.joints {
        joint.drag = 0.4;
        edit(joint);
    }
    spring
}

pub fn spring(bones: &[[f32; 3]], edit: impl Fn(&mut SpringJoint)) -> Description {
    let mut description = strand(bones);
    description.springs.push(spring_through(ROOT..description.nodes.len(), edit));
    description
}

/// One VRM bone 0.1 m long that hangs straight down.
pub fn pendulum() -> Description {
    spring(&[DOWN], |_| {})
}

pub fn gravity(power: f32, direction: [f32; 3]) -> impl Fn(&mut SpringJoint) {
    move |joint| (joint.gravity_power, joint.gravity_direction) = (power, direction)
}

pub fn physbone(bones: &[[f32; 3]], edit: impl FnOnce(&mut PhysBone)) -> Description {
    let (mut description, mut bone) = (strand(bones), PhysBone::new(ROOT));
    edit(&mut bone);
    description.physbones.push(bone);
    description
}

pub fn sphere(center: [f32; 3], radius: f32) -> Shape {
    Shape::Sphere { center, radius }
}

/// Puts a collider that every chain lists on a new child of the top node, which becomes the last node.
pub fn with_collider(mut description: Description, shape: Shape, edit: impl FnOnce(&mut Collider)) -> Description {
    let mut collider = Collider::new(add(&mut description, TOP, [0.0; 3]), shape);
    edit(&mut collider);
    let index = description.add_collider(collider);
    description.springs.iter_mut().for_each(|spring| spring.colliders.push(index));
    description.physbones.iter_mut().for_each(|bone| bone.colliders.push(index));
    description
}

pub fn edited(mut description: Description, edit: impl FnOnce(&mut Description)) -> Description {
    edit(&mut description);
    description
}
