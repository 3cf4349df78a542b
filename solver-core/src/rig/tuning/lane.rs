//! Writes one joint's constants into its lane.

use std::iter::StepBy;
use std::slice::IterMut;

use glam::Vec3;
use tassel_model::description::ChainOptions;

use crate::layout::{RowMasks, RowRates, RowSettings};

/// The tables of one joint's row, and its lane in them.
pub struct LaneWriter<'a> {
    pub lane: usize,
    /// The direction of its bone in its node's own space, at rest.
    pub axis: Vec3,
    pub masks: &'a mut RowMasks,
    pub settings: &'a mut RowSettings,
    /// The row's rates for a stride of 1, of 2, and so on.
    pub rates: StepBy<IterMut<'a, RowRates>>,
    /// The world's tick, in sixtieths of a second.
    pub tick_length: f64,
}

impl<'a> LaneWriter<'a> {
    /// The lane's bit of a mask, or zero.
    pub fn bit(&self, wanted: bool) -> u32 {
        u32::from(wanted) << self.lane
    }

    /// The rates of each stride, with the length of its tick in sixtieths of a second.
    pub fn strides(&mut self) -> impl Iterator<Item = (&'a mut RowRates, f64)> {
        let tick_length = self.tick_length;
        self.rates.by_ref().zip((1..).map(move |stride: u32| tick_length * f64::from(stride)))
    }

    /// Writes what springs and PhysBones have in common.
    pub fn write_options(&mut self, options: &ChainOptions, swings: bool) {
        self.masks.swings |= self.bit(swings);
        self.masks.continuous |= self.bit(swings && options.continuous);
        self.masks.world_colliders |= self.bit(swings && options.world_collision);
        self.settings.wind_response.0[self.lane] = options.wind_response;
    }
}
