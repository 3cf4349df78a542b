//! The parts of a body that get a collider, each with the shape that fits it.

use glam::DVec3;
use tassel_model::description::HumanBone::{self, *};
use tassel_model::sheets::body::{Body, Region};

use super::{measure, panels};
use crate::capsule::Capsule;
use crate::groups::Group;
use crate::names::Role;
use crate::survey::Survey;

/// A name, the bones at the two ends, and the radii there without a mesh.
const LIMBS: [(&str, HumanBone, HumanBone, [f64; 2]); 9] = [
    ("neck", Neck, Head, [0.045, 0.045]),
    ("upper_arm.L", LeftUpperArm, LeftLowerArm, [0.045, 0.035]),
    ("upper_arm.R", RightUpperArm, RightLowerArm, [0.045, 0.035]),
    ("forearm.L", LeftLowerArm, LeftHand, [0.036, 0.026]),
    ("forearm.R", RightLowerArm, RightHand, [0.036, 0.026]),
    ("thigh.L", LeftUpperLeg, LeftLowerLeg, [0.076, 0.05]),
    ("thigh.R", RightUpperLeg, RightLowerLeg, [0.076, 0.05]),
    ("shin.L", LeftLowerLeg, LeftFoot, [0.05, 0.032]),
    ("shin.R", RightLowerLeg, RightFoot, [0.05, 0.032]),
];
/// A name, the share of the way from the hip joints to the neck, and half the depth and width without a mesh.
const TRUNK: [(&str, f64, [f64; 2]); 3] =
    [("chest", 0.74, [0.095, 0.135]), ("waist", 0.43, [0.085, 0.115]), ("hips", 0.03, [0.095, 0.15])];
/// Without a mesh: how far above and in front of its joint the head's centre is, and its radius.
const HEAD: [f64; 3] = [0.08, 0.01, 0.095];
/// A limb is at most this many times as thick as usual. More than that is a gown or a boot.
const THICKEST_LIMB: f64 = 2.0;
/// The same for the neck, whose bone also moves collars and the slope of the shoulders.
const THICKEST_NECK: f64 = 1.4;
/// A thigh's collider starts this share of the way down. Its cap would otherwise fill a skirt's waistband.
const BELOW_HIP: f64 = 0.2;
/// The most parts of a creature that get a collider.
const MOST_ON_CREATURE: usize = 8;

pub struct Part {
    pub name: String,
    pub node: usize,
    pub capsule: Capsule,
    pub source: Source,
}

/// What gave a part its shape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Mesh,
    Skeleton,
    Skirt,
}

pub fn parts(survey: &Survey, groups: &[Group]) -> Vec<Part> {
    let flesh = Flesh::new(survey, groups);
    let mut parts: Vec<Part> = match &survey.body {
        Some(body) => {
            let trunk = TRUNK.iter().filter_map(|slice| trunk(&flesh, body, slice));
            head(&flesh, body)
                .into_iter()
                .chain(trunk)
                .chain(LIMBS.iter().filter_map(|row| limb(&flesh, row)))
                .collect()
        }
        None => carriers(&flesh, groups),
    };
    let lining = panels::lining(survey, groups).zip(survey.description.humanoid.get(Hips));
    parts.extend(lining.map(|(capsule, node)| Part { name: "lining".into(), node, capsule, source: Source::Skirt }));
    parts.retain(|part| !survey.is_collapsed(part.node) && !survey.tree.stripped[part.node]);
    parts
}

/// The mesh without what hangs loose from it or is carried.
struct Flesh<'a> {
    survey: &'a Survey<'a>,
    is_loose: Vec<bool>,
}

impl<'a> Flesh<'a> {
    fn new(survey: &'a Survey, groups: &[Group]) -> Self {
        let tree = &survey.tree;
        let mut is_loose = survey.has_chain.clone();
        groups.iter().flat_map(|group| &group.strands).for_each(|strand| is_loose[strand.root] = true);
        for &node in &tree.order {
            let is_named = matches!(survey.names[node].role, Role::Loose(_) | Role::Prop);
            let is_below = tree.parents[node].is_some_and(|parent| is_loose[parent]);
            is_loose[node] = tree.bones[node].is_none() && (is_loose[node] || is_named || is_below);
        }
        Self { survey, is_loose }
    }

    fn points(&self, belongs: impl Fn(usize) -> bool) -> Vec<DVec3> {
        let by_node = self.survey.skin.iter().flat_map(|skin| skin.points.iter().enumerate());
        let points = by_node.filter(|&(node, _)| !self.is_loose[node] && belongs(node)).flat_map(|(_, points)| points);
        points.filter(|point| !self.is_loose[point.second]).map(|point| point.position).collect()
    }
}

fn part(name: &str, node: usize, measured: Option<Capsule>, usual: Capsule) -> Part {
    let (capsule, source) = measured.map_or((usual, Source::Skeleton), |capsule| (capsule, Source::Mesh));
    Part { name: name.into(), node, capsule, source }
}

fn head(flesh: &Flesh, body: &Body) -> Option<Part> {
    let survey = flesh.survey;
    let node = survey.description.humanoid.get(Head)?;
    let [above, ahead, radius] = HEAD.map(|length| length * survey.size);
    let usual = Capsule::sphere(survey.tree.position(node) + survey.up * above + body.axis.forward * ahead, radius);
    let points = flesh.points(|node| survey.region(node) == Some(Region::Head));
    Some(part("head", node, measure::ball(&points), usual))
}

fn trunk(flesh: &Flesh, body: &Body, &(name, share, halves): &(&str, f64, [f64; 2])) -> Option<Part> {
    let survey = flesh.survey;
    let neck = survey.position_of(Neck).or(survey.position_of(Head))?;
    let middle = body.axis.origin.lerp(neck, share);
    let bones = [UpperChest, Chest, Spine].into_iter().filter_map(|bone| survey.description.humanoid.get(bone));
    let mut carriers = bones.filter(|&node| name != "hips" && body.share_of_trunk(survey.tree.position(node)) < share);
    let node = carriers.next().or(survey.description.humanoid.get(Hips))?;

    let side = survey.up.cross(body.axis.forward);
    let [radius, half_width] = halves.map(|half| half * survey.size);
    let half_span = side * (half_width - radius);
    let usual = Capsule { ends: [middle - half_span, middle + half_span], radii: [radius; 2] };
    let mut points = flesh.points(|node| matches!(survey.region(node), Some(Region::Trunk | Region::Thigh)));
    points.retain(|&point| (body.share_of_trunk(point) - share).abs() < 0.1);
    Some(part(name, node, measure::girth(&points, middle, side, body.axis.forward), usual))
}

fn limb(flesh: &Flesh, &(name, bone, next, radii): &(&str, HumanBone, HumanBone, [f64; 2])) -> Option<Part> {
    let survey = flesh.survey;
    let node = survey.description.humanoid.get(bone)?;
    let ends = [survey.tree.position(node), survey.position_of(next)?];
    let usual = Capsule { ends, radii: radii.map(|radius| radius * survey.size) };
    let points = flesh.points(|node| survey.tree.parts[node] == Some(bone));
    let thickest = if bone == Neck { THICKEST_NECK } else { THICKEST_LIMB };
    let slimmed =
        |fit: Capsule| Capsule { radii: [0, 1].map(|end| fit.radii[end].min(thickest * usual.radii[end])), ..fit };
    let mut part = part(name, node, measure::limb(&points, ends[0], ends[1]).map(slimmed), usual);
    if Region::of(bone) == Region::Thigh {
        let Capsule { ends, radii } = &mut part.capsule;
        ends[0] = ends[0].lerp(ends[1], BELOW_HIP);
        radii[0] += (radii[1] - radii[0]) * BELOW_HIP;
    }
    Some(part)
}

/// Without a humanoid, a ball for each bone that strands hang from, if the mesh shows how large it is.
fn carriers(flesh: &Flesh, groups: &[Group]) -> Vec<Part> {
    let tree = &flesh.survey.tree;
    let carrier =
        |root: usize| std::iter::successors(Some(root), |&node| tree.parents[node]).find(|&node| !flesh.is_loose[node]);
    let mut nodes: Vec<usize> =
        groups.iter().flat_map(|group| &group.strands).filter_map(|strand| carrier(strand.root)).collect();
    nodes.sort_unstable();
    nodes.dedup();
    let ball = |node: usize| {
        let capsule = measure::ball(&flesh.points(|other| other == node))?;
        Some(Part { name: "body".into(), node, capsule, source: Source::Mesh })
    };
    nodes.into_iter().take(MOST_ON_CREATURE).filter_map(ball).collect()
}
