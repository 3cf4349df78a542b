//! A short way to write a skeleton together with its right answer.
//!
//! A line is a chain, `Parent > Child=spine > Helper@hips/spine`. Its first item may be a node from an earlier line.
//! `=bone` puts a node where that bone lies, and expects it to be found as that bone. `@place` puts one there that must
//! not be mapped. A place is a bone, the midpoint `a/b`, or `x,y,z`. A line with `#` is added once for each side.

use glam::{DQuat, DVec3};
use tassel_humanoid::{HumanBone, Humanoid, Joint, NotHumanoid, detect};

pub const FINGERS: [&str; 5] = ["thumb", "index", "middle", "ring", "little"];

#[derive(Clone, Debug)]
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub position: DVec3,
    pub plays: Option<HumanBone>,
}

#[derive(Clone, Debug)]
pub struct Rig {
    pub nodes: Vec<Node>,
    sides: [&'static str; 2],
}

/// On the left of a figure in a T-pose that faces +Z.
fn place(name: &str) -> DVec3 {
    if let Some((a, b)) = name.split_once('/') {
        return place(a).midpoint(place(b));
    }
    if let Some(finger) = FINGERS.iter().position(|finger| name.starts_with(finger)) {
        // Joint 0 is the metacarpal, and 4 the tip.
        let joint: f64 = name[FINGERS[finger].len()..].parse().unwrap();
        let (length, z) = ([0.0, 0.095, 0.1, 0.095, 0.085][finger], 0.05 - 0.02 * finger as f64);
        return place("hand")
            + match (finger, joint) {
                (0, _) => DVec3::new(0.025 * joint, -0.01 * joint, 0.005 + 0.02 * joint),
                (_, 0.0) => DVec3::new(0.03, 0.0, z / 2.0),
                _ => DVec3::new(length + 0.03 * (joint - 1.0), 0.0, z),
            };
    }
    DVec3::from(match name {
        "floor" => [0.0, 0.0, 0.0],
        "hips" => [0.0, 0.98, 0.0],
        "spine" => [0.0, 1.07, 0.0],
        "chest" => [0.0, 1.19, 0.0],
        "upperChest" => [0.0, 1.32, -0.01],
        "neck" => [0.0, 1.48, -0.02],
        "head" => [0.0, 1.58, 0.0],
        "crown" => [0.0, 1.78, 0.01],
        "eye" => [0.03, 1.66, 0.07],
        "jaw" => [0.0, 1.59, 0.03],
        "shoulder" => [0.04, 1.43, 0.0],
        "upperArm" => [0.18, 1.43, -0.02],
        "lowerArm" => [0.46, 1.43, -0.03],
        "hand" => [0.72, 1.43, -0.02],
        "upperLeg" => [0.09, 0.93, 0.0],
        "lowerLeg" => [0.09, 0.51, 0.01],
        "foot" => [0.09, 0.09, -0.02],
        "toes" => [0.09, 0.02, 0.11],
        "toeTip" => [0.09, 0.02, 0.18],
        _ => name.split(',').map(|x| x.parse().expect(name)).collect::<Vec<f64>>().try_into().unwrap(),
    })
}

fn bone(place: &str, side: &str) -> HumanBone {
    let segments = match place.starts_with("thumb") {
        true => ["Metacarpal", "Proximal", "Distal"],
        false => ["Proximal", "Intermediate", "Distal"],
    };
    let name = place.replace('1', segments[0]).replace('2', segments[1]).replace('3', segments[2]);
    let sided = format!("{side}{}{}", name[..1].to_uppercase(), &name[1..]);
    HumanBone::from_name(&name).or(HumanBone::from_name(&sided)).expect(place)
}

impl Rig {
    pub fn new(sides: [&'static str; 2], lines: &str) -> Self {
        Self { nodes: Vec::new(), sides }.with(lines)
    }

    pub fn with(mut self, lines: &str) -> Self {
        for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
            for (side, mirror) in [(0, 1.0), (1, -1.0)].into_iter().take(1 + usize::from(line.contains('#'))) {
                let mut parent = None;
                for item in line.replace('#', self.sides[side]).split(" > ") {
                    let Some((name, at)) = item.split_once(['=', '@']) else {
                        parent = Some(self.find(item));
                        continue;
                    };
                    let plays = item.contains('=').then(|| bone(at, ["left", "right"][side]));
                    let position = place(at) * DVec3::new(mirror, 1.0, 1.0);
                    self.nodes.push(Node { name: name.into(), parent, position, plays });
                    parent = Some(self.nodes.len() - 1);
                }
            }
        }
        self
    }

    /// Adds `line` for each of five fingers, with `$` as its name and `%` as its place.
    pub fn with_fingers(self, names: [&str; 5], line: &str) -> Self {
        names.into_iter().zip(FINGERS).fold(self, |rig, (name, finger)| {
            // A thumb has no bone before its first three.
            let items = line.split(" > ").filter(|item| finger != "thumb" || !item.ends_with("%0"));
            rig.with(&items.collect::<Vec<_>>().join(" > ").replace('$', name).replace('%', finger))
        })
    }

    pub fn find(&self, name: &str) -> usize {
        self.nodes.iter().position(|node| node.name == name).expect(name)
    }

    pub fn player(&self, bone: HumanBone) -> Option<usize> {
        self.nodes.iter().position(|node| node.plays == Some(bone))
    }

    pub fn renamed(mut self, rename: impl Fn(usize, &str) -> String) -> Self {
        self.nodes.iter_mut().enumerate().for_each(|(index, node)| node.name = rename(index, &node.name));
        self
    }

    pub fn nameless(self) -> Self {
        self.renamed(|_, _| String::new())
    }

    pub fn moved(mut self, to: impl Fn(DVec3) -> DVec3) -> Self {
        self.nodes.iter_mut().for_each(|node| node.position = to(node.position));
        self
    }

    pub fn with_arms_lowered(self, degrees: f64) -> Self {
        self.moved(|position| {
            let side = position.x.signum();
            let pivot = place("upperArm") * DVec3::new(side, 1.0, 1.0);
            let is_on_arm = position.x.abs() > 0.18 && (position.y - pivot.y).abs() < 0.06 && position.z > -0.1;
            let turn = DQuat::from_rotation_z(-side * degrees.to_radians());
            if is_on_arm { pivot + turn * (position - pivot) } else { position }
        })
    }

    /// Children before their parents, and right before left.
    pub fn reversed(mut self) -> Self {
        let last = self.nodes.len() - 1;
        self.nodes.reverse();
        self.nodes.iter_mut().for_each(|node| node.parent = node.parent.map(|parent| last - parent));
        self
    }

    pub fn joints(&self) -> Vec<Joint<'_>> {
        self.nodes.iter().map(|node| Joint::new(&node.name, node.parent, node.position.into())).collect()
    }

    pub fn detect(&self) -> Result<Humanoid, NotHumanoid> {
        detect(&self.joints())
    }

    /// Asserts that exactly the expected map is found.
    #[track_caller]
    pub fn check(&self, case: &str) -> Humanoid {
        self.check_bones(case, |_| true)
    }

    #[track_caller]
    pub fn check_bones(&self, case: &str, matters: impl Fn(HumanBone) -> bool) -> Humanoid {
        let humanoid = self.detect().unwrap_or_else(|refusal| panic!("{case}: {refusal}"));
        let show = |node: Option<usize>| node.map(|node| format!("{node} {}", self.nodes[node].name));
        let found = HumanBone::ALL.iter().map(|&bone| (bone, show(humanoid.bones.get(bone)), show(self.player(bone))));
        let wrong: Vec<_> = found.filter(|(bone, found, expected)| found != expected && matters(*bone)).collect();
        assert!(wrong.is_empty(), "{case}: (bone, found, expected): {wrong:?}");
        humanoid
    }
}

/// A body without fingers, with plain names.
pub fn plain() -> Rig {
    Rig::new(
        ["L", "R"],
        "Hips=hips > Spine=spine > Chest=chest > Neck=neck > Head=head
         Chest > Shoulder.#=shoulder > UpperArm.#=upperArm > LowerArm.#=lowerArm > Hand.#=hand
         Hips > UpperLeg.#=upperLeg > LowerLeg.#=lowerLeg > Foot.#=foot > Toes.#=toes",
    )
}
