//! How a sheet hangs on its wearer.

use glam::DVec3;

use super::body::Axis;
use super::strands::Strand;
use super::surface::{Panels, Surface};
use super::survey::Survey;
use crate::description::{Description, Sheet};

pub(super) struct Drape<'a> {
    pub strands: &'a [Strand],
    pub closed: bool,
    pub axis: Axis,
    /// Whether one of its chains lists each collider.
    pub listed: Vec<bool>,
    /// The mean height of its heads.
    pub waist: f64,
    /// The lowest height that a tail can reach.
    pub hem: f64,
    /// How far it stays from its colliders.
    pub margin: f64,
}

impl<'a> Drape<'a> {
    pub fn new(description: &Description, survey: &Survey, sheet: &Sheet, strands: &'a [Strand]) -> Self {
        let mut chains: Vec<_> = strands.iter().map(|strand| strand.chain).collect();
        chains.sort_unstable();
        chains.dedup();
        let mut listed = vec![false; description.colliders.len()];
        chains.iter().flat_map(|chain| chain.colliders(description)).for_each(|&collider| listed[collider] = true);

        let middle = strands.iter().map(Strand::head).sum::<DVec3>() / strands.len() as f64;
        let axis = survey.body.as_ref().map(|body| body.axis_at(middle)).unwrap_or_else(|| {
            // The middle of an open sheet lies in the sheet, and tells neither side.
            let carriers = description.colliders.iter().zip(&listed).filter(|(_, is_listed)| **is_listed);
            let mut behind: Vec<usize> = carriers.map(|(collider, _)| collider.node).collect();
            if behind.is_empty() {
                behind.extend(strands.iter().filter_map(|strand| survey.tree.parents[strand.first()]));
            }
            let sum: DVec3 = behind.iter().map(|&node| survey.tree.position(node)).sum();
            let origin = if sheet.closed || behind.is_empty() { middle } else { sum / behind.len() as f64 };
            let fall: DVec3 = strands.iter().map(|strand| strand.head() - strand.tip()).sum();
            let up = fall.normalize_or(DVec3::Y);
            Axis { origin, up, forward: up.any_orthonormal_vector(), size: 1.0 }
        });
        let reaches = strands.iter().map(|strand| axis.height(strand.head()) - strand.length());
        let hem = reaches.fold(f64::INFINITY, f64::min);
        let margin = strands.iter().map(|strand| strand.radius).fold(sheet.thickness.into(), f64::max);
        Self { strands, closed: sheet.closed, axis, listed, waist: axis.height(middle), hem, margin }
    }

    pub fn surface(&self, panels: Panels) -> Surface {
        Surface::new(self.strands, self.closed, &self.axis, panels)
    }

    /// Whether a raised thigh can meet it. Heights must be a body's.
    pub fn reaches_legs(&self) -> bool {
        self.hem < 0.1 * self.axis.size
    }
}
