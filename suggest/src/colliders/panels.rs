//! The cloth between a skirt's strands. A sheet runs straight from one to the next, and so lies nearer to the legs
//! than either.

use glam::DVec3;

use super::reach::{MARGIN, exposed};
use crate::capsule::Capsule;
use crate::groups::Group;
use crate::kind::Kind;
use crate::presets::Preset;
use crate::strand::Strand;
use crate::survey::Survey;

/// The cosine of the widest angle round the body that is a panel and not an opening.
const WIDEST: f64 = 0.3;
/// How far below the hip joints a skirt's lining lies, and its least and greatest radius.
const LINING_DROP: f64 = 0.075;
const LINING_RADII: [f64; 2] = [0.06, 0.13];

/// Points on the panels between the proposed skirt strands that follow each other round the body.
pub fn panel_points(survey: &Survey, groups: &[Group]) -> Vec<DVec3> {
    let Some(body) = &survey.body else { return Vec::new() };
    let bearing = |strand: &Strand| body.axis.flat(strand.head).normalize_or_zero();
    let mut strands: Vec<&Strand> =
        groups.iter().filter(|group| group.kind == Kind::Skirt).flat_map(|group| &group.strands).collect();
    strands.sort_by(|a, b| bearing(a).to_angle().total_cmp(&bearing(b).to_angle()));

    let mut points = Vec::new();
    for (strand, next) in strands.iter().zip(strands.iter().cycle().skip(1)) {
        if bearing(strand).dot(bearing(next)) > WIDEST {
            let [sides, next_sides] = [strand, next].map(|strand| exposed(Kind::Skirt, strand, false));
            for (&(from, _), (to, _)) in sides.iter().zip(next_sides) {
                points.extend([0.0, 0.25, 0.5, 0.75].map(|across| from.lerp(to, across)));
            }
        }
    }
    points
}

/// The largest capsule across the seat that the skirt has room for. A sheet only keeps legs in, and without this it
/// would swing in through the hips. `None` without a skirt, or if that is tight.
pub fn lining(survey: &Survey, groups: &[Group]) -> Option<Capsule> {
    let body = survey.body.as_ref()?;
    let points = panel_points(survey, groups);
    let clearance = (Preset::of(Kind::Skirt).radii[0] + 2.0 * MARGIN) * survey.size;
    let half_span = 0.6 * body.half_width() * survey.up.cross(body.axis.forward);
    let [least, most] = LINING_RADII.map(|radius| radius * survey.size);
    let set_back = |back: f64| {
        let center = body.axis.origin - (survey.up * LINING_DROP + body.axis.forward * back) * survey.size;
        let core = Capsule { ends: [center - half_span, center + half_span], radii: [0.0; 2] };
        let room = points.iter().map(|&point| core.distance(point)).reduce(f64::min)? - clearance;
        (room >= least).then_some(Capsule { radii: [room.min(most); 2], ..core })
    };
    [0.03, 0.02, 0.01, 0.0].into_iter().filter_map(set_back).max_by(|a, b| a.radii[0].total_cmp(&b.radii[0]))
}
