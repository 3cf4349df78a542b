//! The cloth between a skirt's strands. A sheet runs straight from one to the next, and so lies nearer to the legs
//! than either.

use glam::DVec3;

use super::reach::exposed;
use crate::groups::Group;
use crate::kind::Kind;
use crate::strand::Strand;
use crate::survey::Survey;

/// The cosine of the widest angle round the body that is a panel and not an opening.
const WIDEST: f64 = 0.3;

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
