//! Tells what a strand on a humanoid is from where it hangs. In doubt it is left alone: it may be a face or a prop.

use tassel_model::description::HumanBone;
use tassel_model::sheets::body::{Body, Region};

use super::named::{SHOULDERS, follows_body};
use super::refusal::Refusal;
use crate::kind::Kind;
use crate::numbers::median;
use crate::strand::Strand;
use crate::survey::Survey;

/// The least fall of what hangs.
const HANGS: f64 = 0.5;
/// The fewest strands that make a garment.
const FEWEST_IN_GARMENT: usize = 3;
/// The height of the eyes above the head's joint, where the bone map has none.
const EYE_HEIGHT: f64 = 0.07;

/// The nameless strands that could be parts of garments.
pub struct Crowd {
    round_hips: usize,
    on_shoulders: usize,
    /// The median length of those round the hips.
    skirt_length: f64,
}

impl Crowd {
    pub fn new<'a>(survey: &Survey, strands: impl Iterator<Item = &'a Strand>) -> Self {
        let mut skirt_lengths = Vec::new();
        let mut on_shoulders = 0;
        for strand in strands {
            match survey.body.as_ref().and_then(|body| garment(survey, body, strand)) {
                Some(Kind::Skirt) => skirt_lengths.push(strand.length),
                Some(_) => on_shoulders += 1,
                None => {}
            }
        }
        Self { round_hips: skirt_lengths.len(), on_shoulders, skirt_length: median(skirt_lengths) }
    }
}

pub fn kind(survey: &Survey, strand: &Strand, crowd: &Crowd) -> Result<Kind, Refusal> {
    let body = survey.body.as_ref().filter(|_| !strand.bones.is_empty()).ok_or(Refusal::Unknown)?;
    match survey.region(strand.root) {
        None => Err(Refusal::Unknown),
        Some(Region::Arm | Region::Shin | Region::Foot) => Err(Refusal::Body),
        Some(Region::Head) => on_head(survey, body, strand).ok_or(Refusal::Unknown),
        Some(_) if follows_body(survey, strand) => Err(Refusal::Body),
        Some(_) => on_trunk(survey, body, strand, crowd).ok_or(Refusal::Unknown),
    }
}

fn on_head(survey: &Survey, body: &Body, strand: &Strand) -> Option<Kind> {
    let joint =
        survey.position_of(HumanBone::Head).filter(|_| survey.tree.parts[strand.root] == Some(HumanBone::Head))?;
    let eye = survey.position_of(HumanBone::LeftEye);
    let eye_height = eye.map_or(EYE_HEIGHT, |eye| (eye - joint).dot(survey.up) / survey.size);
    let above_eyes = (strand.head - joint).dot(survey.up) / survey.size - eye_height;
    let [start, tip] =
        [strand.head, strand.tip].map(|point| (body.axis.flat(point) - body.axis.flat(joint)) / survey.size);
    let length = strand.length / survey.size;
    let fall = strand.fall(survey);

    // A jaw, a tongue, a cheek or an eyelid starts in front of the joint, near the middle and below the brow.
    let is_clear_of_face = above_eyes > 0.05 || start.x < -0.02 || start.y.abs() > 0.075;
    let is_run = strand.nodes.len() > 1;
    if fall < -HANGS && is_run && above_eyes > 0.04 && start.y.abs() > 0.03 && tip.y.abs() > 0.03 {
        return Some(Kind::Ear);
    }
    let hangs = fall > HANGS && length > 0.05 && (is_clear_of_face || length > 0.25);
    let trails = is_run && tip.x < -0.15;
    (hangs && (is_run || survey.skin.is_some()) || trails).then_some(Kind::Hair)
}

fn on_trunk(survey: &Survey, body: &Body, strand: &Strand, crowd: &Crowd) -> Option<Kind> {
    let is_long_run = strand.nodes.len() > 2 && strand.length > 0.15 * survey.size;
    let [start, tip] = [strand.head, strand.tip].map(|point| body.axis.flat(point) / survey.size);
    let starts_as_tail = body.share_of_trunk(strand.head) < 0.4 && start.x < 0.0 && start.y.abs() < 0.04;
    let is_tail = is_long_run && starts_as_tail && tip.x < -0.15 && survey.region(strand.root) == Some(Region::Trunk);
    match garment(survey, body, strand) {
        Some(Kind::Skirt) if crowd.round_hips >= FEWEST_IN_GARMENT => {
            let leaves_skirt = strand.length > 1.5 * crowd.skirt_length || strand.fall(survey) < 0.7;
            Some(if is_tail && leaves_skirt { Kind::Tail } else { Kind::Skirt })
        }
        Some(Kind::Cape) if crowd.on_shoulders >= FEWEST_IN_GARMENT => Some(Kind::Cape),
        _ if is_tail => Some(Kind::Tail),
        Some(_) if is_long_run && survey.region(strand.root) != Some(Region::Thigh) => Some(Kind::Ribbon),
        _ => None,
    }
}

/// The garment that it would be part of, given enough like it.
fn garment(survey: &Survey, body: &Body, strand: &Strand) -> Option<Kind> {
    let region = survey.region(strand.root)?;
    let is_on_trunk = matches!(region, Region::Trunk | Region::Neck | Region::Shoulder);
    let is_on_hip = region == Region::Thigh && strand.nodes.len() > 2 && body.share_of_trunk(strand.head) > -0.2;
    let hangs = strand.nodes.len() > 1 && strand.fall(survey) > HANGS && strand.length > 0.1 * survey.size;
    let is_outside = body.axis_at(strand.tip).radius(strand.tip) > 0.09 * survey.size;
    let kind = if body.share_of_trunk(strand.head) > SHOULDERS { Kind::Cape } else { Kind::Skirt };
    ((is_on_trunk || is_on_hip) && hangs && is_outside && !follows_body(survey, strand)).then_some(kind)
}
