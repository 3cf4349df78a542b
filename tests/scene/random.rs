//! Seeded random rigs, and random motions for them.

use std::f32::consts::PI;

use glam::{DQuat, DVec3, Quat, Vec3};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use tassel::description::*;
use tassel::{Placement, Transform};

use super::Scene;

/// The first nodes of a random rig, which do not swing.
pub const BODY_NODES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scales {
    Even,
    Mirrored,
    Uneven,
}

impl Scales {
    pub fn of_seed(seed: u64) -> Self {
        [Self::Even, Self::Even, Self::Mirrored, Self::Uneven][seed as usize % 4]
    }
}

pub struct Dice(Pcg64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64::seed_from_u64(seed))
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.0.random_bool(probability)
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.random_range(0..end)
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        self.0.random_range(least..=most)
    }

    /// One time in four, an end of the range.
    pub fn setting(&mut self, least: f32, most: f32) -> f32 {
        if self.chance(0.25) { self.pick(&[least, most]) } else { self.between(least, most) }
    }

    pub fn vector(&mut self, length: f32) -> [f32; 3] {
        (Vec3::from_array(std::array::from_fn(|_| self.between(-1.0, 1.0))).normalize() * length).into()
    }

    pub fn rotation(&mut self, most: f32) -> [f32; 4] {
        let angle = self.between(0.0, most);
        Quat::from_scaled_axis(self.vector(angle).into()).to_array()
    }

    /// A setting, sometimes with a curve that may take it past its range.
    pub fn curved(&mut self, least: f32, most: f32) -> Curved {
        let points = [0.0, 0.4, 1.0].map(|position| [position, self.between(0.0, 1.3)]);
        Curved::new(self.setting(least, most), if self.chance(0.3) { Curve::linear(&points) } else { Curve::default() })
    }

    fn scale(&mut self, scales: Scales, spread: f32) -> [f32; 3] {
        let size = self.between(1.0 / spread, spread);
        std::array::from_fn(|_| match scales {
            Scales::Even => size,
            Scales::Mirrored => size * self.pick(&[1.0, 1.0, -1.0]),
            Scales::Uneven => self.between(1.0 / spread, spread) * self.pick(&[1.0, 1.0, 1.0, -1.0]),
        })
    }

    fn add_node(&mut self, rig: &mut Description, parent: Option<usize>, scales: Scales, turn: f32) -> usize {
        let length = self.between(0.03, 0.15);
        let rest = Transform {
            translation: self.vector(length),
            rotation: self.rotation(turn),
            scale: if self.chance(0.3) { self.scale(scales, 1.4) } else { [1.0; 3] },
        };
        rig.add_node(format!("node {}", rig.nodes.len()), parent, rest)
    }

    /// A body with several trees on it, some hanging from others. Returns the trees' nodes, parents first.
    fn skeleton(&mut self, rig: &mut Description, scales: Scales) -> Vec<Vec<usize>> {
        for node in 0..BODY_NODES {
            let parent = (node > 0).then(|| self.below(node));
            self.add_node(rig, parent, scales, PI);
        }
        let tree = |_| {
            let parent = self.below(if self.0.clone().random_bool(0.7) { BODY_NODES } else { rig.nodes.len() });
            let mut nodes = vec![self.add_node(rig, Some(parent), scales, PI)];
            for _ in 0..1 + self.below(8) {
                let parent = if self.chance(0.75) { nodes[nodes.len() - 1] } else { self.pick(&nodes) };
                nodes.push(self.add_node(rig, Some(parent), scales, 0.8));
            }
            nodes
        };
        (0..5).map(tree).collect()
    }

    fn collider(&mut self, nodes: usize) -> Collider {
        let (start, end, inside) = (self.vector(0.1), self.vector(0.1), self.chance(0.15));
        let radius = if inside { self.between(0.4, 0.7) } else { self.between(0.02, 0.1) };
        let shape = match self.below(5) {
            0 => Shape::Plane { point: end.map(|part| part * -3.0), normal: end },
            1 | 2 => Shape::Sphere { center: start, radius },
            _ => Shape::Capsule { start, end, radius },
        };
        let among = self.pick(&[BODY_NODES, BODY_NODES, nodes]);
        let mut collider = Collider::new(self.below(among), shape);
        (collider.inside, collider.bones_as_spheres, collider.enabled) = (inside, self.chance(0.3), self.chance(0.9));
        collider
    }

    fn options(&mut self) -> ChainOptions {
        let mut options = ChainOptions::default();
        (options.enabled, options.continuous) = (self.chance(0.95), self.chance(0.1));
        options.wind_response = self.setting(0.0, 2.0);
        options
    }

    fn colliders_of(&mut self, rig: &Description) -> Vec<usize> {
        (0..self.below(4)).map(|_| self.below(rig.colliders.len())).collect()
    }

    /// A spring that ends at `tip`, and may skip nodes.
    fn spring(&mut self, rig: &Description, tree: &[usize], tip: usize) -> Spring {
        let upwards = std::iter::successors(Some(tip), |&node| rig.nodes[node].parent.filter(|up| tree.contains(up)));
        let nodes: Vec<usize> = upwards.filter(|_| self.chance(0.85)).collect();
        let mut spring = Spring::through(nodes.into_iter().rev());
        for joint in &mut spring.joints {
            (joint.stiffness, joint.drag) = (self.setting(0.0, 4.0), self.setting(0.0, 1.0));
            (joint.gravity_power, joint.gravity_direction) = (self.setting(0.0, 2.0), self.vector(1.0));
            (joint.hit_radius, joint.limit_rotation) = (self.setting(0.0, 0.03), self.rotation(0.6));
            let (angle, yaw) = (self.setting(0.0, PI), self.setting(0.0, PI / 2.0));
            let limits = [Limit::Cone { angle }, Limit::Hinge { angle }, Limit::Spherical { pitch: angle, yaw }];
            joint.limit = if self.chance(0.5) { self.pick(&limits) } else { Limit::None };
        }
        spring.end = self.chance(0.5).then(|| self.vector(0.07));
        spring.center = self.chance(0.3).then(|| self.below(rig.nodes.len()));
        (spring.colliders, spring.options) = (self.colliders_of(rig), self.options());
        spring
    }

    /// A PhysBone with every setting anywhere in its range.
    pub fn physbone(&mut self, root: usize) -> PhysBone {
        let mut bone = PhysBone::new(root);
        bone.endpoint = if self.chance(0.5) { self.vector(0.07) } else { [0.0; 3] };
        bone.multi_child = self.pick(&[MultiChild::Ignore, MultiChild::First, MultiChild::Average]);
        bone.version = self.pick(&[PhysBoneVersion::V1_0, PhysBoneVersion::V1_1, PhysBoneVersion::V1_1]);
        bone.integration = self.pick(&[Integration::Simplified, Integration::Advanced]);
        bone.immobile_type = self.pick(&[Immobile::AllMotion, Immobile::World]);
        bone.limit_type = self.pick(&[LimitType::None, LimitType::Angle, LimitType::Hinge, LimitType::Polar]);
        [bone.pull, bone.spring, bone.momentum, bone.stiffness] = [(); 4].map(|()| self.curved(0.0, 1.0));
        [bone.gravity_falloff, bone.immobile, bone.grab_movement] = [(); 3].map(|()| self.curved(0.0, 1.0));
        (bone.gravity, bone.radius) = (self.curved(-1.0, 1.0), self.curved(0.0, 0.04));
        (bone.max_angle_x, bone.max_angle_z) = (self.curved(0.0, PI), self.curved(0.0, PI / 2.0));
        if self.chance(0.5) {
            bone.limit_rotation = [(); 3].map(|()| self.curved(-PI, PI));
        }
        if self.chance(0.6) {
            [bone.max_stretch, bone.max_squish, bone.stretch_motion] =
                [3.0, 1.0, 1.0].map(|most| self.curved(0.0, most));
        }
        (bone.is_animated, bone.reset_when_disabled) = (self.chance(0.5), self.chance(0.5));
        (bone.parameter, bone.options) = (format!("bone {root}"), self.options());
        bone
    }
}

/// A branching rig whose trees are PhysBones with the given probability, and otherwise springs.
pub fn random_rig(seed: u64, physbones: f64) -> Description {
    let (mut dice, mut rig) = (Dice::new(seed), Description::default());
    let trees = dice.skeleton(&mut rig, Scales::of_seed(seed));
    rig.colliders = (0..5).map(|_| dice.collider(rig.nodes.len())).collect();
    for tree in trees.iter().rev() {
        if dice.chance(physbones) {
            let mut bone = dice.physbone(tree[0]);
            bone.colliders = dice.colliders_of(&rig);
            bone.ignored = Vec::from_iter(dice.chance(0.2).then(|| dice.pick(tree)));
            rig.physbones.push(bone);
            continue;
        }
        for &tip in tree.iter().filter(|&&node| rig.nodes.iter().all(|other| other.parent != Some(node))) {
            let spring = dice.spring(&rig, tree, tip);
            rig.springs.push(spring);
        }
    }
    if seed % 5 == 2 { with_tapers(rig, seed) } else { rig }
}

/// Makes all of a rig's spheres and capsules tapered capsules. Of some, one end holds the other.
pub fn with_tapers(mut rig: Description, seed: u64) -> Description {
    let mut dice = Dice::new(seed ^ 0x7a9e);
    for collider in &mut rig.colliders {
        let (start, end, radius) = match collider.shape {
            Shape::Sphere { center, radius } => (center, dice.vector(0.1), radius),
            Shape::Capsule { start, end, radius } => (start, end, radius),
            _ => continue,
        };
        let other = radius * dice.setting(0.0, 1.0);
        let [start_radius, end_radius] = dice.pick(&[[radius, other], [other, radius]]);
        collider.shape = Shape::TaperedCapsule { start, end, start_radius, end_radius };
    }
    rig
}

/// Writes an avatar's input for `time`: it walks, turns and bends, and some seeds animate chains and scales too.
pub fn dance(scene: &mut Scene, avatar: usize, seed: u64, time: f64) {
    let (mut dice, scales) = (Dice::new(!seed), Scales::of_seed(seed));
    let wave = |dice: &mut Dice, size: f32| {
        DVec3::from(dice.vector(size).map(f64::from)) * (f64::from(dice.between(2.0, 9.0)) * time).sin()
    };
    let placement = Placement::at(wave(&mut dice, 0.3).into()).with_scale(dice.scale(scales, 1.5).map(f64::from));
    scene.place(avatar, placement.with_rotation(DQuat::from_scaled_axis(wave(&mut dice, 1.0)).to_array()));
    let rig = scene.world.rig(scene.ids[avatar]).unwrap().clone();
    let nodes = &rig.description().nodes;
    for (node, rest) in
        nodes.iter().map(|node| node.rest).enumerate().take(dice.pick(&[BODY_NODES, BODY_NODES, nodes.len()]))
    {
        let rotation = super::rotation_of(&rest) * DQuat::from_scaled_axis(wave(&mut dice, 0.5));
        let mut local = rest.with_rotation(rotation.as_quat().to_array());
        if node < BODY_NODES {
            local.translation = (Vec3::from(rest.translation) + wave(&mut dice, 0.05).as_vec3()).into();
            local.scale = if dice.chance(0.2) { dice.scale(scales, 1.4) } else { rest.scale };
        }
        *scene.input(avatar, node) = local;
    }
}
