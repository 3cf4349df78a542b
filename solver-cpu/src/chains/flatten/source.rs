//! What a flexible avatar's geometry is made from in a pass.

use tassel_core::rig::{Departure, Program, Tuning};
use tassel_model::transform::Transform;

use crate::chains::transforms::PoseAtTime;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub program: &'a Program,
    pub tuning: &'a Tuning,
    pub pose: &'a PoseAtTime<'a>,
    pub departure: Departure,
}

impl Source<'_> {
    /// An involved node's local transform, with a unit rotation.
    #[inline(always)]
    pub fn local(&self, involved: usize, slot: usize) -> Transform {
        let local = self.pose.local(slot);
        let ignores_rotation = self.tuning.ignores_rotation[involved] != 0;
        if ignores_rotation { local.with_rotation(self.program.involved[involved].rest_rotation) } else { local }
    }
}
