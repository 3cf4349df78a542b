//! The dancer's body in one of the skirts of `testdata/synthetic/skirts.csv`, with capsules that are taken to be its legs.
#![allow(dead_code, reason = "each user takes a part")]

use std::f64::consts::TAU;
use std::path::Path;
use std::sync::LazyLock;

use glam::{DVec3, Vec3};
use tassel::Transform;
use tassel::description::{Collider, Description, HumanBone, PhysBone, Shape, Spring};
use tassel::procedural::Chains;

const HIPS_HEIGHT: f64 = 0.92;
/// The left thigh and shin, and then the right: each capsule's end and radius.
const LEGS: [(HumanBone, [f32; 3], f32); 4] = [
    (HumanBone::LeftUpperLeg, [0.0, -0.37, -0.01], 0.065),
    (HumanBone::LeftLowerLeg, [0.0, -0.41, -0.02], 0.045),
    (HumanBone::RightUpperLeg, [0.0, -0.37, -0.01], 0.065),
    (HumanBone::RightLowerLeg, [0.0, -0.41, -0.02], 0.045),
];

/// One row of the table. Lengths are metres.
#[derive(Clone, Copy, Debug)]
pub struct Skirt {
    pub strands: usize,
    pub joints: usize,
    /// Heights above the ground.
    waist: f64,
    hem: f64,
    /// How much wider than the hips it is at the waist, and how much it gains for each metre down.
    ease: f64,
    flare: f64,
    stiffness: f32,
    drag: f32,
    gravity: f32,
    radius: f32,
}

/// All of them, by seed.
pub static SKIRTS: LazyLock<Vec<Skirt>> = LazyLock::new(|| {
    let table = std::fs::read_to_string(in_testdata("synthetic/skirts.csv")).expect("the table is there");
    let row = |line: &str| {
        let numbers: Vec<f64> = line.split(',').map(|cell| cell.parse().expect("a number")).collect();
        let [_, strands, joints, waist, hem, ease, flare, settings @ ..] =
            <[f64; 11]>::try_from(numbers).expect("a row");
        let [stiffness, drag, gravity, radius] = settings.map(|number| number as f32);
        let [strands, joints] = [strands, joints].map(|count| count as usize);
        Skirt { strands, joints, waist, hem, ease, flare, stiffness, drag, gravity, radius }
    };
    table.lines().skip(1).map(row).collect()
});

/// The dancer's top node and humanoid bones, which come first in its file.
static BODY: LazyLock<Description> = LazyLock::new(|| {
    let dancer = tassel::import::load(in_testdata("synthetic/dancer.vrm")).expect("the dancer loads").description;
    let mut body = Description::default();
    body.nodes = dancer.nodes[..=dancer.humanoid.iter().map(|(_, node)| node).max().unwrap_or(0)].to_vec();
    body.humanoid = dancer.humanoid;
    for (bone, end, radius) in LEGS {
        let node = body.humanoid.get(bone).expect("it has legs");
        body.add_collider(Collider::new(node, Shape::Capsule { start: [0.0; 3], end, radius }));
    }
    body
});

pub fn in_testdata(file: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata").join(file)
}

#[derive(Clone, Debug)]
pub struct Wearer {
    /// Its first four colliders are its legs.
    pub description: Description,
    pub hips: usize,
    /// Each strand's nodes, from the waist to its tip.
    pub strands: Vec<Vec<usize>>,
    /// Whether it has a yoke: a first row of panels that does not swing.
    pub has_yoke: bool,
}

impl Wearer {
    /// Without a skirt.
    pub fn bare() -> Self {
        let hips = BODY.humanoid.get(HumanBone::Hips).expect("it has hips");
        Self { description: BODY.clone(), hips, strands: Vec::new(), has_yoke: false }
    }

    /// With plain chains, which list its legs.
    pub fn new(skirt: Skirt, chains: Chains) -> Self {
        Self::uneven(skirt, chains, |_| skirt.joints)
    }

    /// The same, where each strand has as many of the skirt's joints as `joints` says.
    pub fn uneven(skirt: Skirt, chains: Chains, joints: impl Fn(usize) -> usize) -> Self {
        let mut wearer = Self::bare();
        for strand in 0..skirt.strands {
            let mut above = (wearer.hips, DVec3::ZERO);
            let add = |joint: usize| {
                let point = skirt.point(strand, joint);
                let rest = Transform::from_translation((point - above.1).as_vec3().into());
                above = (wearer.description.add_node(format!("skirt{strand}_{joint}"), Some(above.0), rest), point);
                above.0
            };
            let nodes: Vec<usize> = (0..=joints(strand)).map(add).collect();
            match chains {
                Chains::PhysBones => wearer.description.physbones.push(skirt.physbone(nodes[0])),
                _ => wearer.description.springs.push(skirt.spring(&nodes)),
            }
            wearer.strands.push(nodes);
        }
        wearer
    }

    /// The same in springs, as many exported skirts are: below a yoke, each half hangs from its own thigh.
    pub fn on_thighs(skirt: Skirt) -> Self {
        let mut wearer = Self { has_yoke: true, ..Self::new(skirt, Chains::Springs) };
        let [left, _, right, _] = wearer.legs().map(|(node, ..)| node);
        for (strand, nodes) in wearer.strands.iter().enumerate() {
            let point = skirt.point(strand, 1).as_vec3();
            let thigh = if point.x > 0.0 { left } else { right };
            let offset = point - Vec3::from(wearer.description.nodes[thigh].rest.translation);
            let first = &mut wearer.description.nodes[nodes[1]];
            (first.parent, first.rest.translation) = (Some(thigh), offset.into());
            wearer.description.springs[strand].joints.remove(0);
        }
        wearer
    }

    /// As `find_sheets` leaves it.
    pub fn with_sheets(mut self) -> Self {
        tassel::description::find_sheets(&mut self.description);
        assert_eq!(self.description.sheets.len(), 1, "the skirt is found");
        self
    }

    /// Each leg capsule's node, its end in that node's space, and its radius.
    pub fn legs(&self) -> [(usize, DVec3, f64); 4] {
        let node = |bone| self.description.humanoid.get(bone).expect("it has legs");
        LEGS.map(|(bone, end, radius)| (node(bone), end.map(f64::from).into(), radius.into()))
    }
}

impl Skirt {
    /// In the space of the hips.
    fn point(&self, strand: usize, joint: usize) -> DVec3 {
        let turn = TAU * (strand as f64 + 0.5) / self.strands as f64;
        let drop = (self.waist - self.hem) * joint as f64 / self.joints as f64;
        let grown = self.ease + 0.035 * (drop / 0.1).min(1.0) + self.flare * drop;
        DVec3::new((0.125 + grown) * turn.sin(), self.waist - drop - HIPS_HEIGHT, (0.095 + grown) * turn.cos())
    }

    fn spring(&self, nodes: &[usize]) -> Spring {
        let mut spring = Spring::through(nodes.iter().copied());
        for joint in &mut spring.joints {
            joint.stiffness = self.stiffness;
            joint.drag = self.drag;
            joint.gravity_power = self.gravity;
            joint.hit_radius = self.radius;
        }
        spring.colliders = (0..LEGS.len()).collect();
        spring
    }

    /// About as firm, as damped and as heavy as the spring.
    fn physbone(&self, root: usize) -> PhysBone {
        let mut bone = PhysBone::new(root);
        bone.pull = (0.05 + 0.2 * self.stiffness).into();
        bone.spring = (0.9 - self.drag).into();
        bone.gravity = self.gravity.into();
        bone.radius = self.radius.into();
        bone.colliders = (0..LEGS.len()).collect();
        bone
    }
}
