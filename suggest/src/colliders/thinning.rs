//! Makes room in a fitted collider for the strands that lie on it at rest.

use glam::DVec3;
use tassel_model::sheets::body::Region;

use super::panels::panel_points;
use super::reach::{MARGIN, can_meet, exposed, room};
use crate::capsule::Capsule;
use crate::groups::Group;
use crate::kind::Kind;
use crate::presets::Preset;
use crate::survey::Survey;

/// A collider keeps at least this share of its radii.
const THINNEST: f64 = 0.7;

/// `fitted`, which `node` carries, less what the strands that can meet it need. One that lies deep inside gets nothing.
pub fn thinned(survey: &Survey, groups: &[Group], node: usize, fitted: Capsule) -> Capsule {
    let thinnest = Capsule { radii: fitted.radii.map(|radius| THINNEST * radius), ..fitted };
    let least_radius = |kind| Preset::of(kind).radii[0] * survey.size;
    let mut balls: Vec<(DVec3, f64)> = Vec::new();
    for &Group { kind, ref strands, .. } in groups {
        for strand in strands.iter().filter(|strand| can_meet(survey, kind, strand, node, &fitted)) {
            if room(survey, kind, strand, |point| thinnest.distance(point)) >= least_radius(kind) / 2.0 {
                let points = exposed(kind, strand, thinnest.distance(strand.head) < 0.0);
                balls.extend(points.into_iter().map(|(point, share)| (point, share * least_radius(kind))));
            }
        }
    }
    if matches!(survey.region(node), Some(Region::Thigh | Region::Shin)) {
        let points = panel_points(survey, groups).into_iter().filter(|&point| thinnest.distance(point) > 0.0);
        balls.extend(points.map(|point| (point, least_radius(Kind::Skirt))));
    }

    let mut capsule = fitted;
    let is_even = fitted.radii[0] == fitted.radii[1];
    for (point, radius) in balls {
        let depth = radius + 2.0 * MARGIN * survey.size - capsule.distance(point);
        if depth > 0.0 {
            // The radius at the point loses `depth`, mostly at the nearer end.
            let along = if is_even { 0.5 } else { capsule.nearest_fraction(point) };
            let shares = [1.0 - along, along].map(|nearness| nearness * nearness * nearness);
            let cuts = shares.map(|share| depth * share / (shares[0] * (1.0 - along) + shares[1] * along));
            capsule.radii = [0, 1].map(|end| (capsule.radii[end] - cuts[end]).max(thinnest.radii[end]));
        }
    }
    capsule
}
