//! The hair, skirt and tail that a seed picks.

use glam::{Quat, Vec3};

use super::body::{Colliders, node_of};
use super::strand::{Feel, Strand};
use crate::description::{Description, HumanBone, Limit};

/// SplitMix64. It is written out so that a seed gives the same avatar in every release.
struct Random(u64);

impl Random {
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        bits ^ bits >> 31
    }

    fn count(&mut self, least: u64, most: u64) -> usize {
        (least + self.bits() % (most - least + 1)) as usize
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    fn angle(&mut self, low_degrees: f32, high_degrees: f32) -> f32 {
        self.between(low_degrees, high_degrees).to_radians()
    }

    fn feel(&mut self) -> Feel {
        Feel {
            firmness: self.between(0.0, 1.0),
            damping: self.between(0.0, 1.0),
            weight: self.between(0.0, 1.0),
            radius: self.between(0.008, 0.018),
        }
    }
}

/// `count` turns about the vertical, evenly from one bearing to another. Bearing 0 is the front.
fn fan(count: usize, from_degrees: f32, to_degrees: f32) -> impl Iterator<Item = (usize, Quat)> {
    let step = (to_degrees - from_degrees) / (count - 1) as f32;
    (0..count).map(move |index| (index, Quat::from_rotation_y((from_degrees + step * index as f32).to_radians())))
}

pub(super) fn strands(seed: u64, body: &Description, colliders: &Colliders) -> Vec<Strand> {
    let mut random = Random(seed);
    let mut strands = Vec::new();
    let [head, hips] = [HumanBone::Head, HumanBone::Hips].map(|bone| node_of(body, bone));
    let upper_body = [&colliders.head[..], &colliders.torso, &colliders.arms].concat();
    let lower_body = [&colliders.hips[..], &colliders.legs].concat();

    for (index, turn) in fan(random.count(4, 7), -50.0, 50.0) {
        strands.push(Strand {
            prefix: format!("Fringe{index}_"),
            parent: head,
            start: turn * Vec3::new(0.0, 0.18, 0.085),
            step: turn * Vec3::new(0.0, -0.03, 0.014),
            joints: random.count(2, 3),
            feel: random.feel(),
            limit: Limit::Cone { angle: random.angle(25.0, 40.0) },
            colliders: colliders.head.clone(),
            has_parameter: false,
        });
    }
    for (index, turn) in fan(random.count(8, 12), 95.0, 265.0) {
        strands.push(Strand {
            prefix: format!("Hair{index}_"),
            parent: head,
            start: turn * Vec3::new(0.0, 0.13, 0.118),
            step: turn * Vec3::new(0.0, -0.065, 0.006),
            joints: random.count(4, 7),
            feel: random.feel(),
            limit: if index % 2 == 0 { Limit::None } else { Limit::Cone { angle: random.angle(45.0, 70.0) } },
            colliders: upper_body.clone(),
            has_parameter: false,
        });
    }
    let panels = random.count(10, 14);
    let rows = random.count(3, 5);
    let cloth = random.feel();
    let half_panel = 180.0 / panels as f32;
    for (index, turn) in fan(panels, half_panel, 360.0 - half_panel) {
        strands.push(Strand {
            prefix: format!("Skirt{index}_"),
            parent: hips,
            start: turn * Vec3::new(0.0, 0.03, 0.15),
            step: turn * Vec3::new(0.0, -0.075, 0.02),
            joints: rows,
            feel: cloth,
            limit: Limit::Spherical { pitch: random.angle(65.0, 80.0), yaw: random.angle(50.0, 65.0) },
            colliders: lower_body.clone(),
            has_parameter: false,
        });
    }
    for (name, side) in [("Left", 1.0), ("Right", -1.0)] {
        strands.push(Strand {
            prefix: format!("Ear{name}"),
            parent: head,
            start: Vec3::new(side * 0.055, 0.175, 0.0),
            step: Vec3::new(side * 0.015, 0.045, 0.0),
            joints: 2,
            feel: random.feel(),
            limit: Limit::Hinge { angle: random.angle(25.0, 45.0) },
            colliders: Vec::new(),
            has_parameter: false,
        });
    }
    strands.push(Strand {
        prefix: "Tail".into(),
        parent: hips,
        start: Vec3::new(0.0, -0.02, -0.14),
        step: Vec3::new(0.0, -0.035, -0.075),
        joints: 6,
        feel: Feel { radius: 0.025, ..random.feel() },
        limit: Limit::Cone { angle: random.angle(50.0, 70.0) },
        colliders: lower_body,
        has_parameter: true,
    });
    strands
}
