//! All panels of a sheet, at one depth after another.

use glam::{DAffine3, DVec3};
use tassel_core::rig::SheetGrid;
use tassel_model::description::Sheet;

use super::hinge::{Panel, along_waist};
use super::inside::Inside;
use super::link;
use super::settle::Touch;
use super::strand::Strand;

/// A sheet in the middle of its tick.
pub struct SheetTick<'a> {
    pub sheet: &'a Sheet,
    pub grid: &'a SheetGrid,
    pub inside: Inside,
    /// Takes a point that is fixed to its anchor from the last pass to this one.
    pub anchor_motion: DAffine3,
    /// 1 or −1, so that normals point outwards.
    pub facing: f64,
    /// The world's `contact_slop`.
    pub slop: f64,
    /// How far the avatar's colliders have faded in, from 0 to 1.
    pub fade: f64,
    /// The size of each strand's first joint, and the way from there to the next strand. The first depth sets them.
    pub waist: Vec<(f64, DVec3)>,
}

impl SheetTick<'_> {
    /// What the panels at one `depth` ask of each of these `strands`.
    pub fn touches(&mut self, depth: usize, strands: &[Strand]) -> Vec<Touch> {
        let count = strands.len();
        let panels: Vec<_> = (0..count).filter_map(|own| Some((own, self.grid.panel(own, depth)?))).collect();
        if depth == 0 {
            self.waist = strands.iter().map(|strand| (strand.size, DVec3::ZERO)).collect();
            for &(own, next) in &panels {
                self.waist[own].1 = along_waist(&strands[own], &strands[next], self.width(own, 0));
            }
        }

        let mut touches = vec![Touch::default(); count];
        for &(own, next) in &panels {
            let pull = link::pull(&strands[own], &strands[next], self.width(own, depth), self.sheet);
            touches[own].pull += if strands[own].is_grabbed { DVec3::ZERO } else { pull };
            touches[next].pull -= if strands[next].is_grabbed { DVec3::ZERO } else { pull };
        }

        for &(own, next) in &panels {
            let linked = [own, next].map(|at| Strand { bone: strands[at].bone + touches[at].pull, ..strands[at] });
            let Some(panel) = Panel::new(linked, self.waist[own].1, self.width(own, depth), self.facing) else {
                continue;
            };
            if let Some([on_own, on_next]) = panel.pushes(&self.inside.colliders, self.slop, self.fade) {
                touches[own].pushes[0] = on_own;
                touches[next].pushes[1] = on_next;
            }
        }
        touches
    }

    fn width(&self, strand: usize, depth: usize) -> f64 {
        self.grid.rest_width(strand, depth) * self.waist[strand].0
    }
}
