//! Sorts the strands that could be cloth into bands: those of one kind that start at about one height.

use std::collections::BTreeMap;

use glam::DVec3;

use super::body::{Axis, Body, Region};
use super::names::{Hint, stem};
use super::report::Refusal;
use super::strands::{Forest, Strand};
use super::survey::Survey;
use crate::description::Description;

/// A step in height between strands' heads that starts a new band, in metres on the standard body.
const BAND_GAP: f64 = 0.15;
/// The least share of its span by which a strand falls. A tutu has about this.
const LEAST_FALL: f64 = 0.15;
/// The distance from the axis to a standard body's waistband, in metres.
const WAIST_RADIUS: f64 = 0.14;
/// Without a body, strands hang round the nearest node that has this many below it.
const LEAST_ON_ANCHOR: usize = 4;

/// A strand that could be cloth.
pub(super) struct Candidate {
    pub strand: Strand,
    pub hint: Hint,
    stem: String,
    parent: Option<usize>,
    feel: [f32; 3],
    is_enabled: bool,
    /// Without a body, the node that it hangs round.
    anchor: Option<usize>,
}

impl Candidate {
    /// In how many of the ways in which an author keeps garments apart it differs from `other`, from 0 to 4.
    pub fn differences(&self, other: &Self) -> usize {
        let has_other_depth = self.strand.joints.len() != other.strand.joints.len();
        let ways = [self.stem != other.stem, self.parent != other.parent, self.feel != other.feel, has_other_depth];
        ways.into_iter().filter(|&differs| differs).count()
    }

    /// Whether the two are made alike, or named as one garment.
    pub fn is_akin(&self, other: &Self) -> bool {
        self.differences(other) == 0 || (self.hint == Hint::Cloth && self.stem == other.stem)
    }
}

pub(super) struct Band<'a> {
    pub axis: Axis,
    pub members: Vec<&'a Candidate>,
}

/// The strands that could be cloth. The first nodes of the others go to `refused`.
pub(super) fn candidates(
    description: &Description,
    survey: &Survey,
    refused: &mut Vec<(Refusal, usize)>,
) -> Vec<Candidate> {
    let tree = &survey.tree;
    let forest = Forest::new(tree, &survey.joints);
    let strands = forest.strands();
    let anchors = anchors(survey, &strands);
    let mut candidates = Vec::new();
    for strand in strands {
        let anchor = anchors[strand.first()].filter(|_| survey.body.is_none());
        let axis = survey.body.as_ref().map_or_else(|| bare_axis(survey, anchor), |body| body.axis_at(strand.head()));
        // A first bone that runs out from the middle is a spoke, and no part of the surface.
        let is_spoke = axis.radius(strand.head()) < 0.2 * axis.radius(strand.points[1]);
        let top = strand.first();
        let rest = strand.joints.get(1).filter(|_| is_spoke).and_then(|&second| forest.strand_from(second));
        let strand = rest.unwrap_or(strand);
        let first = strand.first();
        if let Some(refusal) = refusal(survey, &strand, &axis) {
            refused.push((refusal, top));
            continue;
        }
        let parent = tree.parents[first];
        let name = &description.nodes[first].name[..];
        let holder = parent.filter(|&parent| tree.bones[parent].is_none());
        let holder = holder.map_or("", |holder| &description.nodes[holder].name);
        candidates.push(Candidate {
            hint: Hint::of([name, holder, strand.chain.name(description)]),
            stem: stem(name),
            parent,
            feel: strand.chain.feel(description),
            is_enabled: strand.chain.is_enabled(description),
            anchor,
            strand,
        });
    }
    if let Some(body) = &survey.body {
        refuse_leg_frills(survey, body, &mut candidates, refused);
    }
    candidates
}

fn refusal(survey: &Survey, strand: &Strand, axis: &Axis) -> Option<Refusal> {
    let region = survey.region(strand.first());
    let height = axis.height(strand.head());
    let fall = strand.head() - strand.tip();
    match (region, &survey.body) {
        _ if strand.joints.iter().any(|&joint| survey.tree.bones[joint].is_some()) => Some(Refusal::Humanoid),
        (Some(Region::Head), _) => Some(Refusal::OnHead),
        (Some(Region::Arm), _) => Some(Refusal::OnArm),
        (Some(Region::Shin | Region::Foot), _) => Some(Refusal::OnLowerLeg),
        (None, Some(_)) => Some(Refusal::OffBody),
        (_, Some(body)) if height > body.head_height => Some(Refusal::OnHead),
        (Some(Region::Thigh), Some(body)) if height < -0.7 * body.thigh_length() => Some(Refusal::OnLowerLeg),
        _ if fall.dot(axis.up) <= LEAST_FALL * fall.length() => Some(Refusal::NotHanging),
        _ => None,
    }
}

/// A thigh with a strand between the legs wears a frill or a trouser leg, as do its other strands at that height.
fn refuse_leg_frills(
    survey: &Survey,
    body: &Body,
    candidates: &mut Vec<Candidate>,
    refused: &mut Vec<(Refusal, usize)>,
) {
    for thigh in &body.thighs {
        let is_on_thigh = |strand: &Strand| survey.tree.parts[strand.first()] == Some(thigh.bone);
        let is_between = |strand: &Strand| body.axis.radius(strand.at(strand.length() / 2.0)) < 0.7 * body.half_width();
        let strands = candidates.iter().map(|candidate| &candidate.strand);
        let inner = strands.filter(|strand| is_on_thigh(strand) && is_between(strand));
        let Some(top) = inner.map(|strand| body.axis.height(strand.head())).reduce(f64::max) else { continue };
        let is_frill = |candidate: &mut Candidate| {
            is_on_thigh(&candidate.strand) && body.axis.height(candidate.strand.head()) < top + 0.04 * body.axis.size
        };
        refused.extend(candidates.extract_if(.., is_frill).map(|frill| (Refusal::RoundOneLeg, frill.strand.first())));
    }
}

/// For each node, its nearest ancestor with enough strands below it, or else the nearest of those with the most.
fn anchors(survey: &Survey, strands: &[Strand]) -> Vec<Option<usize>> {
    let tree = &survey.tree;
    let mut counts = vec![0; tree.order.len()];
    strands.iter().for_each(|strand| counts[strand.first()] = 1);
    for &node in tree.order.iter().rev() {
        if let Some(parent) = tree.parents[node] {
            counts[parent] += counts[node];
        }
    }
    let enough = |node: usize| counts[node].min(LEAST_ON_ANCHOR);
    let mut anchors: Vec<Option<usize>> = vec![None; counts.len()];
    for &node in &tree.order {
        let Some(parent) = tree.parents[node] else { continue };
        anchors[node] = anchors[parent].filter(|&above| enough(above) > enough(parent)).or(Some(parent));
    }
    anchors
}

/// Without a body, up is +Y.
fn bare_axis(survey: &Survey, anchor: Option<usize>) -> Axis {
    let origin = anchor.map_or(DVec3::ZERO, |anchor| survey.tree.position(anchor));
    Axis { origin, up: DVec3::Y, forward: DVec3::Z, size: 1.0 }
}

pub(super) fn bands<'a>(survey: &Survey, candidates: impl Iterator<Item = &'a Candidate>) -> Vec<Band<'a>> {
    let mut groups: BTreeMap<_, Vec<&Candidate>> = BTreeMap::new();
    for candidate in candidates {
        // A disabled chain belongs to an outfit that is not worn.
        let Candidate { strand, hint, is_enabled, anchor, .. } = candidate;
        groups
            .entry((*anchor, strand.chain.is_spring(), *is_enabled, *hint == Hint::Other))
            .or_default()
            .push(candidate);
    }
    let mut bands = Vec::new();
    for ((anchor, ..), mut members) in groups {
        let axis = survey.body.as_ref().map(|body| body.axis).unwrap_or_else(|| {
            let axis = bare_axis(survey, anchor);
            let radii: f64 = members.iter().map(|member| axis.radius(member.strand.head())).sum();
            Axis { size: (radii / members.len() as f64 / WAIST_RADIUS).max(1e-4), ..axis }
        });
        let height = |member: &Candidate| axis.height(member.strand.head());
        members.sort_by(|a, b| height(a).total_cmp(&height(b)));
        for band in members.chunk_by(|a, b| height(b) - height(a) < BAND_GAP * axis.size) {
            let middle = band[band.len() / 2].strand.head();
            let axis = survey.body.as_ref().map_or(axis, |body| body.axis_at(middle));
            bands.push(Band { axis, members: band.to_vec() });
        }
    }
    bands
}
