//! Records a frame's contacts, from which the host makes events. Nothing here changes the motion.

use fearless_simd::prelude::*;
use tassel_core::layout::{ContactRecord, LANES, Lanes, read_lane};

use super::colliders::{PlacedColliders, Source};
use super::input::{PassInput, RowInput};
use crate::simd::{Mask, Vector, each_lane};

#[derive(Debug, Default)]
pub struct ContactRecords {
    /// The avatar being solved.
    pub avatar: u32,
    pub list: Vec<ContactRecord>,
    /// How many found no room in `list`.
    pub dropped: usize,
    /// The avatars of those, in order.
    pub cut_short: Vec<u32>,
}

impl ContactRecords {
    pub fn clear(&mut self) {
        self.list.clear();
        self.dropped = 0;
        self.cut_short.clear();
    }

    /// Records that the joints in `lanes` have touched a collider, at these `points` of their bones.
    #[inline(always)]
    pub fn record<S: Simd>(
        &mut self,
        input: &RowInput<S>,
        lanes: Mask<S>,
        points: Vector<S>,
        colliders: &PlacedColliders,
        collider: usize,
    ) {
        let strip = input.strip;
        let mut row_points = [Lanes::default(); 3];
        strip.store_vector(&mut row_points, points);
        let row_bits = (lanes.to_bitmask() as u32) << strip.first();
        self.record_row(input.shared, input.index, row_bits, &row_points, colliders, collider);
    }

    /// The same for `row_bits`. It is kept out of the tick's kernel, as most worlds have no contact events.
    #[cold]
    #[inline(never)]
    pub fn record_row(
        &mut self,
        shared: &PassInput,
        row: usize,
        row_bits: u32,
        points: &[Lanes; 3],
        colliders: &PlacedColliders,
        collider: usize,
    ) {
        let Source { kind, owner, part, .. } = colliders.sources[collider];
        for lane in each_lane(row_bits) {
            if self.list.len() >= shared.globals.contact_capacity as usize {
                self.dropped += 1;
                if self.cut_short.last() != Some(&self.avatar) {
                    self.cut_short.push(self.avatar);
                }
                continue;
            }
            let node = shared.program.node_at(row * LANES + lane) as u32;
            let point = colliders.get(collider).surface(read_lane(points, lane).into()).into();
            self.list.push(ContactRecord { avatar: self.avatar, node, kind, owner, part, point });
        }
    }
}
