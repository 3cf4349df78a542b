//! Chooses the colliders that a sheet keeps inside.

use glam::DVec3;

use super::body::{Body, Limb, Region};
use super::drape::Drape;
use super::surface::{Panels, Surface, nearest_fraction};
use super::survey::Survey;
use crate::check::label;
use crate::description::{Description, MAX_SHEET_COLLIDERS, Shape};

/// The most colliders that are measured against one sheet.
const MAX_MEASURED: usize = 2 * MAX_SHEET_COLLIDERS;
/// The balls along a capsule that stand for it.
const BALLS: usize = 7;
/// How far a leg's collider may stick through at rest, in metres on the standard body. A sheet needs its legs.
const LEG_OVERLAP: f64 = 0.03;
/// The same for any other, which would only puff the sheet out.
const OTHER_OVERLAP: f64 = 0.01;
/// A collider farther than this from the sheet, and not on a leg, never meets it.
const FARTHEST: f64 = 0.3;

/// A sphere or a capsule at rest.
struct Solid {
    index: usize,
    node: usize,
    ends: [DVec3; 2],
    radii: [f64; 2],
    is_listed: bool,
    is_leg: bool,
}

impl Solid {
    fn ball(&self, fraction: f64) -> (DVec3, f64) {
        (self.ends[0].lerp(self.ends[1], fraction), self.radii[0] + (self.radii[1] - self.radii[0]) * fraction)
    }

    fn balls(&self) -> impl Iterator<Item = (DVec3, f64)> + '_ {
        let count = if self.ends[0] == self.ends[1] && self.radii[0] == self.radii[1] { 1 } else { BALLS };
        (0..count).map(|step| self.ball(step as f64 / (BALLS - 1) as f64))
    }

    fn extent(&self) -> f64 {
        self.ends[0].distance(self.ends[1]) + self.radii[0] + self.radii[1]
    }

    /// How far a ball sticks out of it.
    fn excess(&self, (center, radius): (DVec3, f64)) -> f64 {
        let (nearest, own) = self.ball(nearest_fraction(center, self.ends[0], self.ends[1]));
        nearest.distance(center) + radius - own
    }
}

/// The colliders inside `drape`, rising. Those that stick through it are told in `notes`.
pub(super) fn choose(description: &Description, survey: &Survey, drape: &Drape, notes: &mut Vec<String>) -> Vec<usize> {
    let mut solids: Vec<Solid> =
        (0..description.colliders.len()).filter_map(|index| solid(description, survey, drape, index)).collect();
    solids.sort_by(|a, b| {
        (b.is_leg, b.is_listed).cmp(&(a.is_leg, a.is_listed)).then_with(|| b.extent().total_cmp(&a.extent()))
    });
    solids.truncate(MAX_MEASURED);
    if survey.body.is_none() {
        // A shin is known by the thigh above it, so that comes first.
        solids.sort_by_key(|solid| !is_level_with(solid, drape));
    }

    let surface = drape.surface(Panels::Rounded);
    let mut kept: Vec<Solid> = Vec::new();
    for mut solid in solids {
        if survey.body.is_none() && !is_level_with(&solid, drape) {
            let leads_to_it = |thigh: &Solid| thigh.is_leg && survey.tree.contains(thigh.node, solid.node);
            if !kept.iter().any(leads_to_it) {
                continue;
            }
        } else if survey.body.is_none() {
            if !lies_behind(&solid, &surface, drape) {
                continue;
            }
            solid.is_leg &= drape.closed;
        }
        let Some(overlap) = overlap(&solid, &surface) else { continue };
        let size = drape.axis.size;
        if overlap > size * if solid.is_leg { LEG_OVERLAP } else { OTHER_OVERLAP } {
            let name = label("collider", solid.index, &description.colliders[solid.index].name);
            notes.push(format!("{name} is left out: it sticks {:.1} cm through the sheet at rest", 100.0 * overlap));
        } else if (solid.is_leg || -overlap < FARTHEST * size) && !is_redundant(&solid, &kept, survey) {
            kept.push(solid);
        }
    }
    let mut chosen: Vec<usize> = kept.iter().take(MAX_SHEET_COLLIDERS).map(|solid| solid.index).collect();
    chosen.sort_unstable();
    chosen
}

/// The least distance at rest from `drape` to these of its `colliders`. It is negative if one sticks through.
pub(super) fn clearance(description: &Description, survey: &Survey, drape: &Drape, colliders: &[usize]) -> f64 {
    let surface = drape.surface(Panels::Flat);
    let solids = colliders.iter().filter_map(|&index| solid(description, survey, drape, index));
    -solids.filter_map(|solid| overlap(&solid, &surface)).fold(f64::NEG_INFINITY, f64::max)
}

/// Whether those of its `colliders` that are on `limb` hold most of it, down to this `fraction` of its length.
pub(super) fn cover(
    description: &Description,
    survey: &Survey,
    drape: &Drape,
    colliders: &[usize],
    limb: &Limb,
    fraction: f64,
) -> bool {
    const STEPS: usize = 20;
    const MOST: usize = 15;

    let solids = colliders.iter().filter_map(|&index| solid(description, survey, drape, index));
    let solids: Vec<Solid> = solids.filter(|solid| survey.tree.parts[solid.node] == Some(limb.bone)).collect();
    let points = (0..STEPS).map(|step| limb.start.lerp(limb.end, fraction * (step as f64 + 0.5) / STEPS as f64));
    points.filter(|&point| solids.iter().any(|solid| solid.excess((point, 0.0)) <= 0.0)).count() >= MOST
}

/// The collider, if it is of a kind and on a part that the sheet could keep inside.
fn solid(description: &Description, survey: &Survey, drape: &Drape, index: usize) -> Option<Solid> {
    let collider = &description.colliders[index];
    let (tree, node) = (&survey.tree, collider.node);
    let swings = survey.joints.drivers[node].is_some_and(|driver| tree.bones[driver].is_none());
    if !collider.enabled || collider.inside || collider.editor_only || tree.stripped[node] || swings {
        return None;
    }
    let (ends, radii) = match collider.shape {
        Shape::Sphere { center, radius } => ([center; 2], [radius; 2]),
        Shape::Capsule { start, end, radius } => ([start, end], [radius; 2]),
        Shape::TaperedCapsule { start, end, start_radius, end_radius } => ([start, end], [start_radius, end_radius]),
        Shape::Plane { .. } => return None,
    };
    let ends = ends.map(|end| tree.place(node, end));
    let radii = radii.map(|radius| f64::from(radius).max(0.0));
    let mut solid = Solid { index, node, ends, radii, is_listed: drape.listed[index], is_leg: true };
    let can_matter = match (survey.region(node), &survey.body) {
        (Some(Region::Head | Region::Neck | Region::Shoulder | Region::Arm), _) | (None, Some(_)) => false,
        (Some(Region::Trunk), Some(_)) => {
            solid.is_leg = false;
            is_level_with(&solid, drape)
        }
        (Some(Region::Thigh | Region::Shin), Some(body)) => drape.reaches_legs() && is_on_limb(&solid, survey, body),
        (Some(Region::Foot), Some(body)) => drape.hem < -body.thigh_length() || solid.is_listed && drape.reaches_legs(),
        (_, None) => {
            let ends = [0, drape.strands.len() / 2].map(|strand| drape.strands[strand].first());
            solid.is_leg = !ends.iter().all(|&strand| tree.contains(node, strand));
            drape.closed || solid.is_listed
        }
    };
    can_matter.then_some(solid)
}

/// Whether it lies between the waist and the hem, in part.
fn is_level_with(solid: &Solid, drape: &Drape) -> bool {
    let [start, end] = solid.ends.map(|end| drape.axis.height(end));
    let radius = solid.radii[0].max(solid.radii[1]);
    start.min(end) < drape.waist + 0.25 * radius && start.max(end) + radius > drape.hem
}

/// Whether it stands for the leg itself, and not for something that is strapped to it.
fn is_on_limb(solid: &Solid, survey: &Survey, body: &Body) -> bool {
    let (center, radius) = solid.ball(0.5);
    let mut limbs = body.thighs.iter().chain(&body.shins);
    limbs.find(|limb| survey.tree.parts[solid.node] == Some(limb.bone)).is_some_and(|limb| {
        let nearest = limb.start.lerp(limb.end, nearest_fraction(center, limb.start, limb.end));
        nearest.distance(center) < radius + 0.03 * body.axis.size
    })
}

/// Whether all of its core that is level with the sheet lies behind that.
fn lies_behind(solid: &Solid, surface: &Surface, drape: &Drape) -> bool {
    let mut level = solid.balls().filter(|&(center, radius)| drape.axis.height(center) + radius > drape.hem);
    level.all(|(center, _)| {
        let nearest = surface.nearest(center);
        nearest.is_behind && !nearest.is_past_side
    })
}

/// How far it sticks through the surface, or less than zero if it is clear. `None` if it lies outside.
fn overlap(solid: &Solid, surface: &Surface) -> Option<f64> {
    if !solid.is_leg && !surface.nearest(solid.ball(0.5).0).is_behind {
        return None;
    }
    solid.balls().map(|(center, radius)| radius - surface.room_for_leg(center)).reduce(f64::max)
}

/// Whether the kept colliders that move with it nearly hold it. One that no chain lists must add more.
fn is_redundant(solid: &Solid, kept: &[Solid], survey: &Survey) -> bool {
    let carrier = |solid: &Solid| survey.tree.parts[solid.node].ok_or(solid.node);
    let share = if solid.is_listed { 0.1 } else { 0.4 };
    solid
        .balls()
        .all(|ball| kept.iter().any(|other| carrier(other) == carrier(solid) && other.excess(ball) <= share * ball.1))
}
