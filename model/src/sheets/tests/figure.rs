//! A stick figure to dress.

use glam::{DQuat, DVec3, Vec3};

use crate::description::HumanBone::{self, *};
use crate::description::{Collider, Description, PhysBone, Shape, Sheet, Spring};
use crate::sheets::{SheetReport, find_sheets};
use crate::transform::Transform;

/// It faces +Z with its hip joints 0.88 m up. No node is turned or scaled, so all is given in the avatar's space.
#[derive(Clone)]
pub struct Figure {
    pub description: Description,
    positions: Vec<Vec3>,
    random: u64,
}

/// The cut of a garment.
#[derive(Clone, Copy)]
pub struct Cut {
    pub name: &'static str,
    pub parent: HumanBone,
    pub height: f32,
    /// Half its width and half its depth.
    pub radii: [f32; 2],
    pub bones: usize,
    pub bone_length: f32,
    /// From straight down, in degrees.
    pub flare: f32,
    /// How far each node may be out of place.
    pub noise: f32,
}

pub const SKIRT: Cut = Cut {
    name: "",
    parent: Hips,
    height: 0.98,
    radii: [0.17, 0.13],
    bones: 4,
    bone_length: 0.08,
    flare: 15.0,
    noise: 0.0,
};
pub const CAPE: Cut =
    Cut { parent: Chest, height: 1.38, radii: [0.19, 0.14], bones: 6, bone_length: 0.13, flare: 6.0, ..SKIRT };

/// `count` even angles all the way round, in degrees from the front.
pub fn ring(count: usize) -> Vec<f32> {
    (0..count).map(|index| 360.0 * (index as f32 + 0.5) / count as f32).collect()
}

pub fn arc(count: usize, from: f32, to: f32) -> Vec<f32> {
    (0..count).map(|index| from + (to - from) * index as f32 / (count - 1) as f32).collect()
}

impl Figure {
    pub fn new(seed: u64) -> Self {
        let mut figure = Self { description: Description::default(), positions: Vec::new(), random: seed };
        let root = figure.node("Root", None, Vec3::ZERO);
        let mut limb = |parent: usize, side: f32, bones: &[(HumanBone, f32, f32)]| {
            bones.iter().fold(parent, |parent, &(bone, x, y)| {
                let node = figure.node(bone.name(), Some(parent), Vec3::new(side * x, y, 0.0));
                figure.description.humanoid.insert(bone, node);
                node
            })
        };
        let hips = limb(root, 0.0, &[(Hips, 0.0, 0.92)]);
        let chest = limb(hips, 0.0, &[(Spine, 0.0, 1.02), (Chest, 0.0, 1.2)]);
        limb(chest, 0.0, &[(Neck, 0.0, 1.42), (Head, 0.0, 1.5)]);
        limb(hips, 1.0, &[(LeftUpperLeg, 0.08, 0.88), (LeftLowerLeg, 0.08, 0.48), (LeftFoot, 0.08, 0.08)]);
        limb(hips, -1.0, &[(RightUpperLeg, 0.08, 0.88), (RightLowerLeg, 0.08, 0.48), (RightFoot, 0.08, 0.08)]);
        limb(chest, 1.0, &[(LeftShoulder, 0.03, 1.36), (LeftUpperArm, 0.15, 1.36), (LeftHand, 0.65, 1.36)]);
        limb(chest, -1.0, &[(RightShoulder, 0.03, 1.36), (RightUpperArm, 0.15, 1.36), (RightHand, 0.65, 1.36)]);
        figure
    }

    /// From −1 to 1.
    pub fn random(&mut self) -> f32 {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.random >> 40) as f32 / (1 << 23) as f32 - 1.0
    }

    pub fn bone(&self, bone: HumanBone) -> usize {
        self.description.humanoid.get(bone).unwrap()
    }

    pub fn node(&mut self, name: &str, parent: Option<usize>, position: Vec3) -> usize {
        let offset = position - parent.map_or(Vec3::ZERO, |parent| self.positions[parent]);
        self.positions.push(position);
        self.description.add_node(name, parent, Transform::from_translation(offset.into()))
    }

    /// A line of nodes in no chain.
    pub fn line(&mut self, cut: Cut, mut parent: usize, start: Vec3, step: Vec3) -> Vec<usize> {
        let mut add = |index: usize| {
            let noise = cut.noise * Vec3::new(self.random(), self.random(), self.random());
            parent = self.node(cut.name, Some(parent), start + step * index as f32 + noise);
            parent
        };
        (0..=cut.bones).map(&mut add).collect()
    }

    /// A line of nodes at this angle round the figure.
    pub fn panel(&mut self, cut: Cut, parent: usize, degrees: f32) -> Vec<usize> {
        let (x, z) = degrees.to_radians().sin_cos();
        let (out, down) = cut.flare.to_radians().sin_cos();
        let start = Vec3::new(cut.radii[0] * x, cut.height, cut.radii[1] * z);
        self.line(cut, parent, start, cut.bone_length * Vec3::new(out * x, -down, out * z))
    }

    pub fn spring(&mut self, nodes: Vec<usize>) -> usize {
        self.description.springs.push(Spring::through(nodes.iter().copied()));
        nodes[0]
    }

    /// A spring at each angle. Returns their first nodes.
    pub fn wear(&mut self, cut: Cut, angles: &[f32]) -> Vec<usize> {
        let mut add = |&degrees: &f32| {
            let nodes = self.panel(cut, self.bone(cut.parent), degrees);
            self.spring(nodes)
        };
        angles.iter().map(&mut add).collect()
    }

    /// One PhysBone, whose root in the middle has a strand at each angle.
    pub fn wear_physbone(&mut self, cut: Cut, angles: &[f32]) -> Vec<usize> {
        let root = self.node("", Some(self.bone(cut.parent)), Vec3::Y * (cut.height - 0.03));
        self.description.physbones.push(PhysBone::new(root));
        angles.iter().map(|&degrees| self.panel(cut, root, degrees)[0]).collect()
    }

    pub fn sphere(&mut self, bone: HumanBone, center: [f32; 3], radius: f32) -> usize {
        self.description.add_collider(Collider::new(self.bone(bone), Shape::Sphere { center, radius }))
    }

    /// A capsule along each of these bones.
    pub fn capsules(&mut self, bones: &[HumanBone], radius: f32) -> Vec<usize> {
        let shape = Shape::Capsule { start: [0.0; 3], end: [0.0, -0.38, 0.0], radius };
        bones.iter().map(|&bone| self.description.add_collider(Collider::new(self.bone(bone), shape))).collect()
    }

    pub fn shuffle_springs(&mut self) {
        for index in 1..self.description.springs.len() {
            let other = (self.random().abs() * index as f32) as usize;
            self.description.springs.swap(index, other);
        }
    }

    /// Turns the figure, and gives its nodes units that are `scale` metres long.
    pub fn restate(&mut self, rotation: DQuat, scale: f32) {
        let nodes = &mut self.description.nodes;
        nodes.iter_mut().for_each(|node| node.rest.translation = node.rest.translation.map(|part| part / scale));
        nodes[0].rest = Transform::from_parts(DVec3::ZERO, rotation, DVec3::splat(scale.into()));
    }

    /// Searches, and checks what holds for every search.
    #[track_caller]
    pub fn find(&mut self) -> SheetReport {
        let report = find_sheets(&mut self.description);
        assert!(crate::sheets::first_strand_fault(&self.description).unwrap().is_none());
        let mut again = self.description.clone();
        assert_eq!(find_sheets(&mut again).found, []);
        assert_eq!(again, self.description);
        report
    }

    /// Whether it has just these sheets: each one's strands, and whether it is closed.
    fn has_sheets(&self, wanted: &[(&[usize], bool)]) -> bool {
        let sheets = &self.description.sheets;
        let has = |&(strands, closed): &(&[usize], bool)| sheets.iter().any(|sheet| is_row(sheet, strands, closed));
        sheets.len() == wanted.len() && wanted.iter().all(has)
    }

    #[track_caller]
    pub fn assert_finds(&mut self, wanted: &[(&[usize], bool)], case: &str) -> SheetReport {
        let report = self.find();
        let found: Vec<_> = self.description.sheets.iter().map(|sheet| (&sheet.strands, sheet.closed)).collect();
        assert!(self.has_sheets(wanted), "{case}: {found:?} is not {wanted:?}; {report:?}");
        report
    }
}

/// Either direction will do, and any start in a ring.
fn is_row(sheet: &Sheet, strands: &[usize], closed: bool) -> bool {
    let mut found = sheet.strands.clone();
    let mut matches = || {
        found.reverse();
        let start = found.iter().position(|&strand| closed && strand == strands[0]);
        found.rotate_left(start.unwrap_or(0));
        found == strands
    };
    sheet.closed == closed && (matches() || matches())
}
