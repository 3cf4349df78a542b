//! Gives each part of the body a collider, unless the model's own cover it.

mod floor;
mod measure;
mod panels;
mod parts;
pub mod reach;
mod thinning;

use std::collections::HashSet;

use glam::DVec3;
use tassel_model::description::{Collider, Description, MAX_COLLIDERS, Shape};
use tassel_model::sheets::body::Region;

pub use floor::Floor;
pub use panels::panel_points;
use parts::{Part, Source};
use thinning::thinned;

use crate::capsule::Capsule;
use crate::groups::Group;
use crate::numbers::rounded_down;
use crate::suggestion::Suggestion;
use crate::survey::Survey;

/// The most of the model's own colliders that stand for one part.
const MOST_REUSED: usize = 6;
/// The cosine of the angle within which a capsule is laid along its node's axis, so that its numbers are tidy.
const ALIGNED: f64 = 0.998;

/// A collider that proposed chains may list.
pub struct Obstacle {
    pub index: usize,
    pub node: usize,
    pub capsule: Capsule,
    /// It is no part of the body, so only skirts meet it.
    pub is_lining: bool,
}

/// Adds the colliders that are missing, and returns all that stand for the body, in the order of their indices.
pub fn propose(survey: &Survey, groups: &[Group], suggestion: &mut Suggestion) -> Vec<Obstacle> {
    let mut obstacles = Vec::new();
    for part in parts::parts(survey, groups) {
        let own = covering(survey, &part);
        if own.is_empty() && suggestion.description.colliders.len() < MAX_COLLIDERS {
            obstacles.extend(add(survey, groups, &part, suggestion));
        }
        obstacles.extend(own);
    }
    obstacles.sort_by_key(|obstacle| (obstacle.index, obstacle.is_lining));
    obstacles.dedup_by_key(|obstacle| obstacle.index);
    obstacles
}

/// The model's own colliders on the part, if together they hold most of its core.
fn covering(survey: &Survey, part: &Part) -> Vec<Obstacle> {
    let tree = &survey.tree;
    let core = [0.1, 0.3, 0.5, 0.7, 0.9].map(|fraction| part.capsule.ends[0].lerp(part.capsule.ends[1], fraction));
    let holds = |obstacle: &Obstacle, point: DVec3| obstacle.capsule.distance(point) < 0.25 * part.capsule.radii[1];
    let is_on_part = |node: usize| match survey.region(part.node) {
        Some(Region::Trunk) => survey.region(node) == Some(Region::Trunk),
        Some(_) => tree.parts[node] == tree.parts[part.node],
        None => node == part.node,
    };
    let is_lining = part.source == Source::Skirt;
    let obstacle = |(index, collider): (usize, &Collider)| {
        let node = collider.node;
        let swings = survey.has_chain[node] && tree.bones[node].is_none();
        let is_solid = collider.enabled && !collider.inside && !collider.editor_only && !tree.stripped[node];
        let capsule = Capsule::of(collider, tree).filter(|_| is_solid && !swings && is_on_part(node))?;
        Some(Obstacle { index, node, capsule, is_lining })
            .filter(|obstacle| core.iter().any(|&point| holds(obstacle, point)))
    };
    let mut own: Vec<Obstacle> = survey.description.colliders.iter().enumerate().filter_map(obstacle).collect();
    let held = core.iter().filter(|&&point| own.iter().any(|obstacle| holds(obstacle, point))).count();
    own.truncate(if 2 * held > core.len() { MOST_REUSED } else { 0 });
    own
}

fn add(survey: &Survey, groups: &[Group], part: &Part, suggestion: &mut Suggestion) -> Option<Obstacle> {
    let node = part.node;
    let [start, end] = tidy_ends(survey, part);
    let mut fitted = Capsule { ends: [start, end].map(|end| survey.tree.place(node, end)), ..part.capsule };
    if start == end {
        fitted.radii = [fitted.radii[0].min(fitted.radii[1]); 2];
    }
    let is_lining = part.source == Source::Skirt;
    let mut capsule = if is_lining { fitted } else { thinned(survey, groups, node, fitted) };
    let thinning = (fitted.radii[0] - capsule.radii[0]).max(fitted.radii[1] - capsule.radii[1]);
    capsule.radii = capsule.radii.map(|radius| rounded_down(radius, survey.grain()));
    let [start_radius, end_radius] = capsule.radii.map(|radius| radius as f32);
    let shape = match (start == end, start_radius == end_radius) {
        _ if start_radius.min(end_radius) <= 0.0 => return None,
        (true, _) => Shape::Sphere { center: start, radius: start_radius },
        (false, true) => Shape::Capsule { start, end, radius: start_radius },
        (false, false) => Shape::TaperedCapsule { start, end, start_radius, end_radius },
    };
    let mut reason = match (part.source, &survey.skin) {
        (Source::Skirt, _) => "Fills the skirt, so that it cannot swing in through the hips.",
        (Source::Mesh, _) => "Fitted to the mesh, without its loose parts.",
        (Source::Skeleton, Some(_)) => "Sized from the skeleton, since the mesh does not show this part's shape.",
        (Source::Skeleton, None) => "Sized from the skeleton, since there is no mesh.",
    }
    .to_owned();
    if thinning >= survey.grain() {
        reason += " Made thinner, so that chains start outside it.";
    }
    let index = add_named(suggestion, &part.name, Collider::new(node, shape), reason);
    Some(Obstacle { index, node, capsule, is_lining })
}

/// The capsule's ends in its node's space. They are even multiples of the grain, so that its middle is round too.
fn tidy_ends(survey: &Survey, part: &Part) -> [[f32; 3]; 2] {
    let [start, end] = part.capsule.ends.map(|end| survey.offset_from(part.node, end));
    let mut half = (end - start) / 2.0;
    let along_axis = half.project_onto_normalized(DVec3::AXES[half.abs().max_position()]);
    if along_axis.length() > ALIGNED * half.length() {
        half = along_axis;
    }
    let middle = start.midpoint(end);
    [middle - half, middle + half].map(|end| survey.local(part.node, end, 2.0 * survey.grain()))
}

/// Adds `collider` under `name`, with a number if that is taken.
fn add_named(suggestion: &mut Suggestion, name: &str, mut collider: Collider, reason: String) -> usize {
    collider.name = free_name(&suggestion.description, name);
    let index = suggestion.description.add_collider(collider);
    suggestion.reasons.colliders.insert(index, reason);
    index
}

pub fn free_name(description: &Description, name: &str) -> String {
    let taken: HashSet<&str> = description.colliders.iter().map(|other| &other.name[..]).collect();
    let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}.{number}")));
    names.find(|name| !taken.contains(&name[..])).unwrap_or_default()
}
