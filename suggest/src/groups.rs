//! Sorts strands into groups that share their settings, so that a skirt is tuned in one place.

use glam::DVec3;

use crate::kind::Kind;
use crate::search::Loose;
use crate::strand::{Strand, common_offset};
use crate::survey::Survey;

/// The most that a strand's length may differ from its group's first, as a factor.
const LIKE_LENGTH: f64 = 1.5;
/// The most that two endpoints may differ, as a share of the longer.
const LIKE_ENDPOINT: f64 = 0.45;

pub struct Group {
    pub kind: Kind,
    pub is_named: bool,
    /// There is at least one.
    pub strands: Vec<Strand>,
}

impl Group {
    /// The strand of the median length.
    pub fn typical(&self) -> &Strand {
        let mut strands: Vec<&Strand> = self.strands.iter().collect();
        strands.sort_by(|a, b| a.length.total_cmp(&b.length));
        strands[strands.len() / 2]
    }

    fn takes(&self, survey: &Survey, loose: &Loose) -> bool {
        let (first, other) = (&self.strands[0], &loose.strand);
        let longer_endpoint = first.endpoint.length().max(other.endpoint.length());
        (self.kind, self.is_named) == (loose.kind, loose.is_named)
            && survey.region(first.root) == survey.region(other.root)
            && first.depth.abs_diff(other.depth) <= first.depth / 3
            && first.length.max(other.length) <= LIKE_LENGTH * first.length.min(other.length)
            && first.endpoint.distance(other.endpoint) <= LIKE_ENDPOINT * longer_endpoint
    }
}

pub fn groups(survey: &Survey, found: Vec<Loose>) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for loose in found {
        match groups.iter_mut().find(|group| group.takes(survey, &loose)) {
            Some(group) => group.strands.push(loose.strand),
            None => groups.push(Group { kind: loose.kind, is_named: loose.is_named, strands: vec![loose.strand] }),
        }
    }
    for group in &mut groups {
        let endpoints: Vec<DVec3> = group.strands.iter().map(|strand| strand.endpoint).collect();
        let endpoint = common_offset(&endpoints);
        group.strands.iter_mut().for_each(|strand| strand.set_endpoint(survey, endpoint));
    }
    groups
}
