//! Gives the built-in avatar every feature that a description can have.

use glam::{Quat, Vec3};
use tassel::Transform;
use tassel::description::{
    Axis, Collider, Constraint, ConstraintKind, Curve, Curved, Description, Dispersal, Immobile, Integration,
    MultiChild, Permission, PhysBone, PhysBoneVersion, Shape, Spring, Twist,
};

/// One of the built-in avatar's nodes.
pub fn named(description: &Description, name: &str) -> usize {
    description.find_node(name).expect("the built-in avatar has this node")
}

pub fn add_all(description: &mut Description) {
    let extra = add_extra_colliders(description);
    if description.physbones.is_empty() {
        vary_springs(description, &extra);
    } else {
        vary_physbones(description, &extra);
        add_branches(description);
        add_global_colliders(description);
    }
    add_dependent_chains(description);
    add_constraints(description);
    add_twists(description);
}

/// The three shapes that the avatar lacks: a sphere and a capsule to stay inside, and a plane.
struct ExtraColliders {
    hair: [usize; 2],
    skirt: usize,
}

fn add_extra_colliders(description: &mut Description) -> ExtraColliders {
    let mut add = |node: &str, shape: Shape, inside: bool| {
        let mut collider = Collider::new(named(description, node), shape);
        collider.inside = inside;
        description.add_collider(collider)
    };
    let sphere = add("head", Shape::Sphere { center: [0.0, -0.1, 0.0], radius: 0.36 }, true);
    let plane = add("upperChest", Shape::Plane { point: [0.0, 0.0, -0.26], normal: [0.0, 0.1, 1.0] }, false);
    let capsule = add("hips", Shape::Capsule { start: [0.0; 3], end: [0.0, -0.4, 0.0], radius: 0.33 }, true);
    ExtraColliders { hair: [sphere, plane], skirt: capsule }
}

impl ExtraColliders {
    fn for_chain(&self, name: &str) -> &[usize] {
        match name {
            _ if name.starts_with("Hair") => &self.hair,
            _ if name.starts_with("Skirt") => std::slice::from_ref(&self.skirt),
            _ => &[],
        }
    }
}

/// A rod in one hand that everyone feels, and a ball in the other that is only for others' tails.
fn add_global_colliders(description: &mut Description) {
    let rod = Shape::Capsule { start: [0.0; 3], end: [0.0, 0.0, 0.3], radius: 0.02 };
    let ball = Shape::Sphere { center: [0.0; 3], radius: 0.1 };
    for (node, shape, wearer) in [("leftHand", rod, true), ("rightHand", ball, false)] {
        let mut collider = Collider::new(named(description, node), shape);
        collider.global = Permission { wearer, others: true };
        collider.bones_as_spheres = !wearer;
        description.add_collider(collider);
    }
}

fn vary_springs(description: &mut Description, extra: &ExtraColliders) {
    let centers = [None, Some(named(description, "Root")), Some(named(description, "hips"))];
    for (index, spring) in description.springs.iter_mut().enumerate() {
        spring.colliders.extend(extra.for_chain(&spring.name));
        spring.center = centers[index % 3];
        spring.options.continuous = index % 4 == 1;
        spring.options.weight = if index % 5 == 2 { 0.6 } else { 1.0 };
        spring.allow_collision = Permission { wearer: index % 6 != 5, others: index % 4 != 3 };
        spring.allow_grabbing = true.into();
        spring.options.wind_response = (index % 3) as f32;
        if index % 7 == 3 {
            spring.end = Some([0.0, -0.03, 0.01]);
        }
        for joint in spring.joints.iter_mut().filter(|_| index % 2 == 0) {
            joint.limit_rotation = Quat::from_scaled_axis(Vec3::new(0.1, 0.4, -0.1)).into();
            joint.gravity_direction = [0.2, -1.0, 0.0];
        }
    }
}

fn vary_physbones(description: &mut Description, extra: &ExtraColliders) {
    let tapered = |value| Curved::new(value, Curve::linear(&[[0.0, 1.0], [1.0, 0.6]]));
    description.colliders.iter_mut().step_by(3).for_each(|collider| collider.bones_as_spheres = true);
    for (index, bone) in description.physbones.iter_mut().enumerate() {
        bone.colliders.extend(extra.for_chain(&bone.name));
        bone.version = [PhysBoneVersion::V1_1, PhysBoneVersion::V1_0][index % 2];
        bone.integration = [Integration::Simplified, Integration::Advanced][index / 2 % 2];
        bone.pull = tapered(bone.pull.value);
        bone.radius = tapered(bone.radius.value);
        bone.momentum = 0.5.into();
        bone.gravity_falloff = (0.4 * (index % 3) as f32).into();
        bone.immobile = (0.2 * (index % 5) as f32).into();
        bone.immobile_type = if index % 3 == 1 { Immobile::World } else { Immobile::AllMotion };
        bone.limit_rotation = [0.1, 0.3, -0.1].map(|angle| (angle * (index % 2) as f32).into());
        bone.options.continuous = index % 5 == 1;
        bone.options.weight = if index % 7 == 2 { 0.6 } else { 1.0 };
        bone.allow_collision.wearer = index % 6 != 5;
        if index % 7 == 3 {
            bone.endpoint = [0.0, -0.03, 0.01];
        }
        if index % 3 == 0 || bone.name == "Tail" {
            bone.max_stretch = 0.4.into();
            bone.max_squish = 0.2.into();
            bone.stretch_motion = 0.3.into();
        }
        if bone.name == "Tail" {
            bone.version = PhysBoneVersion::V1_1;
            bone.is_animated = true;
        }
    }
}

/// Adds `count` nodes in a line below `parent`.
pub fn add_line(description: &mut Description, name: &str, parent: usize, step: [f32; 3], count: usize) -> Vec<usize> {
    let mut above = parent;
    let add = |index| {
        above = description.add_node(format!("{name}{index}"), Some(above), Transform::from_translation(step));
        above
    };
    (0..count).map(add).collect()
}

/// A forked tassel on the chest for each way of treating several children, with one prong left out.
fn add_branches(description: &mut Description) {
    for (multi_child, x) in [(MultiChild::Ignore, -0.02), (MultiChild::First, 0.0), (MultiChild::Average, 0.02)] {
        let name = format!("{multi_child:?}");
        let stem = add_line(description, &name, named(description, "upperChest"), [x, -0.02, 0.06], 2);
        let prongs = [("Left", 0.02), ("Right", -0.02), ("Stiff", 0.0)]
            .map(|(prong, x)| add_line(description, &format!("{name}{prong}"), stem[1], [x, -0.04, 0.01], 3)[0]);
        let mut bone = PhysBone::new(stem[0]);
        bone.multi_child = multi_child;
        bone.ignored = vec![prongs[2]];
        bone.gravity = 0.2.into();
        description.physbones.push(bone);
    }
}

/// A spring that hangs from the tail's tip, and a collider on the tail that the skirt must wait for.
fn add_dependent_chains(description: &mut Description) {
    let tuft = add_line(description, "Tuft", named(description, "Tail6"), [0.0, -0.04, -0.02], 4);
    description.physbones.iter_mut().filter(|bone| bone.name == "Tail").for_each(|tail| tail.ignored.push(tuft[0]));
    description.springs.push(Spring::through(tuft));

    let ball = Shape::Sphere { center: [0.0; 3], radius: 0.035 };
    let ball = description.add_collider(Collider::new(named(description, "Tail2"), ball));
    let springs = description.springs.iter_mut().map(|spring| (&spring.name, &mut spring.colliders));
    let physbones = description.physbones.iter_mut().map(|bone| (&bone.name, &mut bone.colliders));
    springs.chain(physbones).filter(|(name, _)| name.starts_with("Skirt")).for_each(|(_, list)| list.push(ball));
}

/// All three kinds, one that follows a chain, and one that a chain hangs from.
fn add_constraints(description: &mut Description) {
    for (name, parent, source, kind, weight) in [
        ("Pad", "leftShoulder", "leftUpperArm", ConstraintKind::Rotation, 0.5),
        ("Cuff", "rightLowerArm", "rightHand", ConstraintKind::Roll(Axis::PositiveX), 0.7),
        ("Pointer", "chest", "leftHand", ConstraintKind::Aim(Axis::PositiveX), 1.0),
        ("Echo", "spine", "Tail1", ConstraintKind::Rotation, 0.8),
    ] {
        let node = add_line(description, name, named(description, parent), [0.0, 0.05, 0.0], 1)[0];
        let mut constraint = Constraint::new(node, named(description, source), kind);
        constraint.weight = weight;
        description.constraints.push(constraint);
    }
    let cord = add_line(description, "Cord", named(description, "Pad0"), [0.04, -0.02, 0.02], 4);
    description.springs.push(Spring::through(cord));
}

fn add_twists(description: &mut Description) {
    for (root, end, dispersal) in [
        ("leftUpperArm", "leftHand", Dispersal::Even),
        ("rightUpperArm", "rightHand", Dispersal::Weighted(0.4)),
        ("chest", "head", Dispersal::Custom(vec![0.1, 0.3, 0.6, 1.0])),
        ("hips", "spine", Dispersal::Curve(Curve::linear(&[[0.0, 0.2], [1.0, 1.0]]))),
    ] {
        let mut twist = Twist::new(named(description, root), named(description, end));
        twist.dispersal = dispersal;
        twist.extend_end = true;
        twist.mutable_axes = root != "chest";
        twist.follow_through = root == "leftUpperArm";
        description.twists.push(twist);
    }
}
