//! Which colliders a strand can meet, and how much room it has among them at rest.

use glam::DVec3;
use tassel_model::description::HumanBone::{Hips, LeftLowerArm, RightLowerArm};
use tassel_model::description::{Curve, Curved};
use tassel_model::sheets::body::Region;

use crate::capsule::Capsule;
use crate::kind::Kind;
use crate::strand::Strand;
use crate::survey::Survey;

/// The steps along a bone at which its room is measured.
const STEPS: usize = 6;
/// A strand grows out of the body, so its radius starts at nothing, and is whole this share of the way along.
const WHOLE_FROM: f32 = 0.7;
/// Between two steps a bone may come this much nearer than at either.
pub const MARGIN: f64 = 0.001;

/// Whether a strand of this kind can meet `capsule`, which `node` carries, as the body moves.
pub fn can_meet(survey: &Survey, kind: Kind, strand: &Strand, node: usize, capsule: &Capsule) -> bool {
    use Region::*;
    let region = survey.region(node);
    let matters = match (kind, region) {
        (Kind::Wing | Kind::Bow, _) => false,
        (Kind::Ear | Kind::Tuft, _) => matches!(region, None | Some(Head)) && strand.fall(survey) > -0.2,
        (_, None) => true,
        (Kind::ShortHair, Some(region)) => matches!(region, Head | Neck | Trunk),
        (Kind::Skirt, Some(region)) => matches!(region, Thigh | Shin) || survey.tree.parts[node] == Some(Hips),
        (Kind::Tail, Some(region)) => matches!(region, Trunk | Thigh | Shin),
        (Kind::Sleeve, Some(region)) => matches!(region, Trunk | Thigh),
        (Kind::Cape, Some(region)) => !matches!(region, Head | Neck),
        (Kind::Hair, Some(_)) => true,
        (Kind::Ribbon | Kind::Accessory, Some(region)) => region != Arm || survey.region(strand.root) == Some(Arm),
    };
    // Limbs come nearer than they are at rest, and so does what hangs from an arm.
    let travel = match (survey.tree.parts[node], region) {
        _ if survey.region(strand.root) == Some(Arm) => 0.5,
        (Some(LeftLowerArm | RightLowerArm), _) => -0.1,
        (_, Some(Shin)) => 0.1,
        _ => 0.0,
    };
    matters && capsule.distance(strand.head) < 0.8 * strand.length + travel * survey.size
}

/// A kind's radius along its strands. A sheet is as thick at the waist as at the hem.
pub fn tapered(kind: Kind, radius: f32) -> Curved {
    match kind {
        Kind::Skirt | Kind::Cape => radius.into(),
        _ => Curved::new(radius, Curve::linear(&[[0.0, 0.0], [WHOLE_FROM, 1.0]])),
    }
}

/// Points of the strand that `capsule` would push, each with its share of the strand's radius.
///
/// A root never moves. If it lies inside, the solver tests only the first bone's tail.
pub fn exposed(kind: Kind, strand: &Strand, is_root_inside: bool) -> Vec<(DVec3, f64)> {
    let shares = tapered(kind, 1.0);
    let mut points = Vec::new();
    for bone in &strand.bones {
        let first_step = if bone.depth == 0 && is_root_inside { STEPS } else { 1 };
        for step in first_step..=STEPS {
            let fraction = step as f64 / STEPS as f64;
            let share = shares.at((bone.depth as f64 + fraction) / strand.depth as f64);
            points.push((bone.head.lerp(bone.tail, fraction), share));
        }
        // A fork aims between its children, whose own heads lie elsewhere.
        if bone.depth > 0 && strand.is_forked {
            points.push((bone.head, shares.at(bone.depth as f64 / strand.depth as f64)));
        }
    }
    points
}

/// The largest radius with which the strand starts clear of a shape, given the distance to that.
pub fn room(survey: &Survey, kind: Kind, strand: &Strand, distance: impl Fn(DVec3) -> f64) -> f64 {
    let points = exposed(kind, strand, distance(strand.head) < 0.0);
    points.iter().map(|&(point, share)| (distance(point) - MARGIN * survey.size) / share).fold(f64::INFINITY, f64::min)
}
