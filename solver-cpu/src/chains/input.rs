//! What the joints read and never write: in a pass, and in one row of it.

use fearless_simd::Simd;
use tassel_core::host::broad_phase::TickNeighbours;
use tassel_core::layout::*;
use tassel_core::math::Affine;
use tassel_core::rig::{Program, Tuning};
use tassel_model::build;

use crate::pose::Hands;
use crate::prefetch::Prefetcher;
use crate::simd::{Strip, Strips};

/// What all rows of a pass share.
#[derive(Clone, Copy)]
pub struct PassInput<'a> {
    pub pass: &'a Pass,
    pub program: &'a Program,
    pub tuning: &'a Tuning,
    pub globals: &'a Globals,
    /// The program's, or this pass's own if the avatar is flexible.
    pub geometries: &'a [RowGeometry],
    /// How each centre has moved since the last pass.
    pub center_motions: &'a [Affine],
    /// One for each row, or none if nothing is grabbed.
    pub goals: &'a [RowGoal],
    /// The world's colliders and the hands that the broad phase found near the avatar.
    pub nearby: &'a Nearby<'a>,
    /// Every avatar's.
    pub hands: &'a [Hands],
    pub prefetcher: &'a Prefetcher,
}

pub struct Nearby<'a> {
    /// The avatar's own parts, and the world's colliders.
    pub listed: &'a [NearbyCollider],
    pub neighbours: Option<TickNeighbours<'a>>,
}

impl Nearby<'_> {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        !build::FULL || (self.listed.is_empty() && self.neighbours.is_none())
    }
}

/// One strip of one row, and its constants.
#[derive(Clone, Copy)]
pub struct RowInput<'a, S: Simd> {
    pub shared: &'a PassInput<'a>,
    pub strip: Strip<S>,
    /// The row's index in the program.
    pub index: usize,
    pub row: &'a Row,
    pub geometry: &'a RowGeometry,
    pub masks: &'a RowMasks,
    pub settings: &'a RowSettings,
    pub rates: &'a RowRates,
}

impl<S: Simd> RowInput<'_, S> {
    /// The row's strips that hold a joint.
    #[inline(always)]
    pub fn strips(&self) -> Strips<S> {
        Strip::each_with(self.strip.simd, self.row.lanes)
    }
}
