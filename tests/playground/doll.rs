//! The avatar. The checked-in snapshots hold its hash, so it must not change.

use std::sync::Arc;

use tassel::clip::{Clip, Interpolation, Property, Track};
use tassel::description::*;
use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel::{Rig, Transform};

pub const HIPS: usize = 0;
pub const CHEST: usize = 1;
pub const HEAD: usize = 2;
pub const LEFT_ARM: usize = 3;
pub const LEFT_HAND: usize = 5;
pub const TAIL_ROOT: usize = 9;
pub const TAIL_TIP: usize = 13;
/// The tail's index among the PhysBones.
pub const TAIL: usize = 0;

/// Its outfits, and an animation for the first.
pub struct Wardrobe {
    pub dressed: Rig,
    /// The same without its skirt, constraints and twist.
    pub plain: Rig,
    pub waving: Animation,
}

impl Wardrobe {
    pub fn new() -> Self {
        let dressed = Rig::compile(&dressed()).unwrap();
        let waving = Animation::compile(&dressed, &Animator::new([Layer::new(Playable::Base, waving())])).unwrap();
        Self { dressed, plain: Rig::compile(&plain()).unwrap(), waving }
    }

    pub fn restore(&self, world: &mut tassel::World, snapshot: &[u8]) -> tassel::Result<()> {
        world.restore_with(snapshot, &[self.dressed.clone(), self.plain.clone()], std::slice::from_ref(&self.waving))
    }
}

fn strand(
    doll: &mut Description,
    name: &str,
    parent: usize,
    start: [f32; 3],
    step: [f32; 3],
    nodes: usize,
) -> Vec<usize> {
    let mut last = parent;
    let add = |index| {
        let offset = Transform::from_translation(if index == 0 { start } else { step });
        last = doll.add_node(format!("{name}{index}"), Some(last), offset);
        last
    };
    (0..nodes).map(add).collect()
}

fn plain() -> Description {
    let mut doll = Description::default();
    doll.add_node("hips", None, Transform::from_translation([0.0, 1.0, 0.0]));
    strand(&mut doll, "spine", HIPS, [0.0, 0.3, 0.0], [0.0, 0.3, 0.0], 2);
    let hands = [(Hand::Left, "left", 0.2), (Hand::Right, "right", -0.2)].map(|(hand, name, side)| {
        let arm = strand(&mut doll, name, CHEST, [side, 0.1, 0.0], [side, -0.1, 0.0], 3);
        HandCollider::new(hand, arm[2], Shape::Capsule { start: [0.0; 3], end: [side / 4.0, 0.0, 0.0], radius: 0.05 })
    });
    doll.hands = Some(hands.into());
    let skull = doll.add_collider(Collider::new(HEAD, Shape::Sphere { center: [0.0; 3], radius: 0.09 }));
    let trunk = Shape::Capsule { start: [0.0, -0.3, 0.0], end: [0.0, 0.1, 0.0], radius: 0.11 };
    let trunk = doll.add_collider(Collider::new(CHEST, trunk));

    let mut tail = PhysBone::new(strand(&mut doll, "tail", HIPS, [0.0, 0.0, -0.17], [0.01, -0.08, -0.08], 5)[0]);
    (tail.spring, tail.gravity, tail.radius, tail.immobile) = (0.6.into(), 0.3.into(), 0.03.into(), 0.2.into());
    (tail.max_stretch, tail.max_squish, tail.stretch_motion) = (0.4.into(), 0.2.into(), 0.3.into());
    (tail.parameter, tail.colliders) = ("Tail".into(), vec![trunk]);
    doll.physbones.push(tail);

    let limits = [Limit::None, Limit::Cone { angle: 0.8 }, Limit::Spherical { pitch: 0.7, yaw: 0.5 }];
    for (lock, (limit, x)) in limits.into_iter().zip([-0.06, 0.01, 0.07]).enumerate() {
        let nodes = strand(&mut doll, &format!("lock{lock}_"), HEAD, [x, 0.03, -0.11], [0.0, -0.09, -0.005], 4);
        let mut spring = Spring::through(nodes);
        for joint in &mut spring.joints {
            (joint.gravity_power, joint.hit_radius, joint.drag, joint.limit) = (0.3, 0.02, 0.3, limit);
        }
        (spring.colliders, spring.center) = (vec![skull, trunk], (lock == 1).then_some(HIPS));
        spring.options.continuous = lock == 0;
        doll.springs.push(spring);
    }
    doll
}

fn dressed() -> Description {
    let mut doll = plain();
    let waist = doll.add_node("waist", Some(HIPS), Transform::IDENTITY);
    for (panel, [x, z]) in [[0.14, 0.03], [-0.14, 0.03], [0.0, 0.14]].into_iter().enumerate() {
        strand(&mut doll, &format!("panel{panel}_"), waist, [x, 0.0, z], [x / 4.0, -0.15, z / 4.0], 3);
    }
    let mut skirt = PhysBone::new(waist);
    (skirt.version, skirt.integration) = (PhysBoneVersion::V1_0, Integration::Advanced);
    (skirt.limit_type, skirt.radius, skirt.colliders) = (LimitType::Angle, 0.02.into(), vec![1]);
    skirt.pull = Curved::new(0.3, Curve::linear(&[[0.0, 1.0], [1.0, 0.5]]));
    (skirt.parameter, skirt.immobile, skirt.immobile_type) = ("Skirt".into(), 0.3.into(), Immobile::World);
    doll.physbones.push(skirt);

    let charm = strand(&mut doll, "charm", HEAD, [0.0, 0.1, 0.0], [0.0, 0.05, 0.0], 2)[0];
    doll.constraints.push(Constraint::new(charm, doll.springs[0].joints[0].node, ConstraintKind::Rotation));
    let mut twist = Twist::new(LEFT_ARM, LEFT_HAND);
    (twist.extend_end, twist.follow_through) = (true, true);
    doll.twists.push(twist);
    doll
}

pub fn waving() -> Clip {
    let track = |node, [x, y, z]: [f32; 3]| {
        let keys = vec![[x, y, z, 1.0], [-x, -y, -z, 1.0], [x, y, z, 1.0]];
        Track::new(node, Property::Rotation, Interpolation::Linear, vec![0.0, 0.5, 1.0], keys)
    };
    let tracks =
        vec![track(CHEST, [0.1, 0.2, 0.0]), track(LEFT_ARM, [0.0, 0.3, 0.3]), track(LEFT_HAND, [0.5, 0.0, 0.0])];
    Clip::new("waving", Arc::new(dressed()), tracks)
}
