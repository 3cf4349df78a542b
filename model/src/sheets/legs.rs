//! Makes colliders for legs that have none, or too few.

use super::body::{Body, Limb, STANDARD_LEG};
use super::drape::Drape;
use super::inside::cover;
use super::surface::{Panels, Surface};
use super::survey::Survey;
use crate::check;
use crate::description::{Collider, Description, MAX_COLLIDERS, MAX_SHEET_COLLIDERS, Shape};

/// A thigh's radii at the hip and the knee, as shares of the leg's length.
const THIGH: [f64; 2] = [0.095, 0.062];
/// A shin's, at the knee and the ankle.
const SHIN: [f64; 2] = [0.06, 0.04];
/// However tight the sheet, a capsule keeps this share of those radii.
const THINNEST: f64 = 0.15;
/// A hem that hangs this share of the way down the thigh meets the shin when the knee bends.
const MEETS_SHIN: f64 = 0.6;
/// However short the sheet, it can meet this share of a thigh.
const LEAST_COVERED: f64 = 0.3;
/// The steps along a limb at which its room is measured.
const STEPS: usize = 24;

/// Adds a capsule for each thigh and shin that the sheet can meet and `inside` does not cover, to the description and to
/// `inside`. Returns those.
pub(super) fn add_missing(
    description: &mut Description,
    survey: &Survey,
    drape: &Drape,
    inside: &mut Vec<usize>,
    notes: &mut Vec<String>,
) -> Vec<usize> {
    let Some(body) = survey.body.as_ref().filter(|_| drape.reaches_legs()) else { return Vec::new() };
    let shins = body.shins.iter().filter(|_| drape.hem < -MEETS_SHIN * body.thigh_length());
    let surface = drape.surface(Panels::Flat);
    let mut added = Vec::new();
    let under_sheet = (-drape.hem / body.thigh_length()).clamp(LEAST_COVERED, 1.0);
    let thighs = body.thighs.iter().map(|limb| (limb, THIGH, under_sheet));
    let mut bare: Vec<_> = thighs.chain(shins.map(|limb| (limb, SHIN, 1.0))).collect();
    bare.retain(|&(limb, _, fraction)| !cover(description, survey, drape, inside, limb, fraction));
    for (limb, shares, _) in bare {
        let name = limb.bone.name();
        let is_own = drape.strands.iter().any(|strand| survey.tree.contains(strand.first(), limb.node));
        let [start_radius, end_radius] = radii(body, limb, shares, &surface, drape.margin).map(|radius| radius as f32);
        let end = survey.tree.rest[limb.node].inverse().transform_point3(limb.end).as_vec3().to_array();
        let shape = Shape::TaperedCapsule { start: [0.0; 3], end, start_radius, end_radius };
        let collider = Collider { name: format!("{name} for sheets"), ..Collider::new(limb.node, shape) };
        // A sheet too tight for its legs would otherwise get the same capsule each time that it is fitted.
        let same = description.colliders.iter().position(|other| *other == collider);
        let is_full =
            inside.len() == MAX_SHEET_COLLIDERS || same.is_none() && description.colliders.len() == MAX_COLLIDERS;
        if is_full {
            notes.push(format!("{name} gets no collider: there are too many already"));
        } else if is_own || survey.tree.stripped[limb.node] || check::shape(&shape).is_err() {
            notes.push(format!("{name} gets no collider: its node cannot carry one"));
        } else {
            let index = same.unwrap_or_else(|| description.add_collider(collider));
            inside.extend(Some(index).filter(|index| !inside.contains(index)));
            added.extend(same.is_none().then_some(index));
        }
    }
    added
}

/// The radii at the limb's ends: a leg's usual ones, or less where the sheet would come nearer than `margin`.
fn radii(body: &Body, limb: &Limb, shares: [f64; 2], surface: &Surface, margin: f64) -> [f64; 2] {
    let usual = shares.map(|share| share * STANDARD_LEG * body.axis.size);
    let fractions = || (0..=STEPS).map(|step| step as f64 / STEPS as f64);
    let room = |fraction| surface.room_for_leg(limb.start.lerp(limb.end, fraction)) - margin;
    let rooms: Vec<f64> = fractions().map(room).collect();
    let thinnest = usual.map(|radius| THINNEST * radius);
    let start = rooms[0].clamp(thinnest[0], usual[0]);
    // A leg narrows downwards, so a tight waist says that the whole of it is slim.
    let end = rooms[STEPS].min(start).clamp(thinnest[1], usual[1]);
    let fits = fractions().zip(&rooms).map(|(fraction, room)| room / (start + (end - start) * fraction));
    let scale = fits.fold(1.0, f64::min);
    [(scale * start).max(thinnest[0]), (scale * end).max(thinnest[1])]
}
