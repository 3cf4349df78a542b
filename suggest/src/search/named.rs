//! Checks a strand's name against its place. A `tail` on the head is hair, and one on a thigh is the thigh's end.

use tassel_model::description::HumanBone;
use tassel_model::sheets::body::Region;

use super::refusal::Refusal;
use crate::capsule::distance_to_bone;
use crate::kind::Kind;
use crate::names::Role;
use crate::strand::Strand;
use crate::survey::Survey;

/// A human ear's bones span less, and start lower above the head's joint.
const LONG_EAR: f64 = 0.07;
const HIGH_EAR: f64 = 0.12;
/// Cloth that starts farther up the trunk than this share hangs from the shoulders.
pub const SHOULDERS: f64 = 0.65;
/// Bones nearer than this to the body's own lie inside it.
const INSIDE_LIMB: f64 = 0.03;
/// A bow that is one longer bone shoots arrows.
const LONGEST_LOOP: f64 = 0.4;

pub fn kind(survey: &Survey, strand: &Strand, named: Kind) -> Result<Kind, Refusal> {
    if strand.bones.is_empty() {
        return Err(Refusal::NoLength);
    }
    let Some(body) = &survey.body else { return on_creature(survey, strand, named) };
    let is_on_hand = survey.tree.parts[strand.root].is_some_and(is_hand);
    let region = survey.region(strand.root);
    let is_on_limb = matches!(region, Some(Region::Arm | Region::Thigh | Region::Shin | Region::Foot));
    let is_on_eye = matches!(survey.tree.parts[strand.root], Some(HumanBone::LeftEye | HumanBone::RightEye));
    match (named, region) {
        _ if is_on_eye => Err(Refusal::Body),
        (Kind::Tail | Kind::Ear | Kind::Hair, _) if is_on_limb => Err(Refusal::Misplaced),
        // Without a skin, nothing tells a bone beside the skeleton from any other object.
        (_, None) if survey.description.skin_joints.is_empty() => Err(Refusal::Misplaced),
        _ if follows_body(survey, strand) => Err(Refusal::Body),
        (Kind::Sleeve | Kind::Skirt | Kind::Cape, Some(Region::Arm)) => Ok(Kind::Sleeve),
        // A bow in the hand is a weapon, and its string is taut.
        _ if is_on_hand => Err(Refusal::Prop),
        (Kind::Ribbon, _) if strand.depth == 1 && strand.length > LONGEST_LOOP * survey.size => Err(Refusal::Prop),
        (Kind::Tail | Kind::Skirt | Kind::Cape, Some(Region::Head)) => Ok(Kind::Hair),
        (Kind::Skirt | Kind::Cape, _) if body.share_of_trunk(strand.head) > SHOULDERS => Ok(Kind::Cape),
        (Kind::Cape, _) => Ok(Kind::Skirt),
        (Kind::Ear, _) => {
            let is_long = strand.head.distance(strand.tip) > LONG_EAR * survey.size;
            let is_high = body.axis.height(strand.head) > body.head_height + HIGH_EAR * survey.size;
            if is_long || is_high { Ok(Kind::Ear) } else { Err(Refusal::SmallEar) }
        }
        _ => Ok(named),
    }
}

fn on_creature(survey: &Survey, strand: &Strand, named: Kind) -> Result<Kind, Refusal> {
    let has_limbs = || {
        let mut ancestors = std::iter::successors(survey.tree.parents[strand.root], |&node| survey.tree.parents[node]);
        ancestors.any(|node| survey.names[node].role == Role::Limb)
    };
    if named == Kind::Wing && has_limbs() { Err(Refusal::CreatureWing) } else { Ok(named) }
}

fn is_hand(bone: HumanBone) -> bool {
    use HumanBone::*;
    Region::of(bone) == Region::Arm && !matches!(bone, LeftUpperArm | LeftLowerArm | RightUpperArm | RightLowerArm)
}

/// Whether it runs along the humanoid's own bones, as twist bones, control rigs and a garment's copy of the skeleton do.
pub fn follows_body(survey: &Survey, strand: &Strand) -> bool {
    let is_inside = |point| {
        survey.description.humanoid.iter().any(|(_, node)| {
            let above = survey.tree.parents[node].and_then(|parent| survey.position_of(survey.tree.parts[parent]?));
            above.is_some_and(|above| {
                distance_to_bone(point, above, survey.tree.position(node)) < INSIDE_LIMB * survey.size
            })
        })
    };
    let bones = strand.bones.iter().step_by(strand.bones.len().div_ceil(8).max(1));
    let middles = bones.map(|bone| bone.head.midpoint(bone.tail));
    is_inside(strand.tip) && 2 * middles.clone().filter(|&middle| is_inside(middle)).count() > middles.count()
}
