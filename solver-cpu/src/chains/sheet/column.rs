//! Sixteen strands of a sheet at one depth, and their panels, laid out so that a lane can read its neighbour's.

use fearless_simd::prelude::*;
use tassel_core::layout::{LANES, Lanes};

use crate::chains::constrain::swinging;
use crate::chains::input::RowInput;
use crate::chains::integrate::grabbed;
use crate::chains::joint::JointState;
use crate::chains::swing_row::SwingRow;
use crate::simd::{Float, Strip, Vector, at_least};

/// A number for each lane, and one more for a neighbour in another column.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overhang([f32; LANES + 1]);

/// A strand's own number is the first of two, and the next strand's the second. So is a panel's the second, after that
/// of the panel before.
pub const OWN_STRAND: usize = 0;
pub const NEXT_STRAND: usize = 1;
pub const PREVIOUS_PANEL: usize = 0;
pub const OWN_PANEL: usize = 1;

impl Overhang {
    #[inline(always)]
    pub fn load<S: Simd>(&self, strip: Strip<S>, shift: usize) -> Float<S> {
        Float::<S>::from_slice(strip.simd, &self.0[strip.first() + shift..][..Strip::<S>::WIDTH]) * 1.0
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, strip: Strip<S>, shift: usize, value: Float<S>) {
        value.store_slice(&mut self.0[strip.first() + shift..][..Strip::<S>::WIDTH]);
    }
}

#[inline(always)]
pub fn load_vector<S: Simd>(strip: Strip<S>, [x, y, z]: &[Overhang; 3], shift: usize) -> Vector<S> {
    Vector { x: x.load(strip, shift), y: y.load(strip, shift), z: z.load(strip, shift) }
}

#[inline(always)]
pub fn store_vector<S: Simd>(strip: Strip<S>, [x, y, z]: &mut [Overhang; 3], shift: usize, value: Vector<S>) {
    x.store(strip, shift, value.x);
    y.store(strip, shift, value.y);
    z.store(strip, shift, value.z);
}

#[derive(Debug, Default)]
pub struct Column {
    pub swings: SwingRow,
    /// How many strands it has.
    pub count: usize,
    /// The row bits of the joints that are grabbed.
    pub grabbed: u32,

    /// A strand that does not swing at this depth has only a head, which is its tip if it has ended. The rest is zero.
    pub head: [Overhang; 3],
    /// From head to tail.
    pub bone: [Overhang; 3],
    /// The sum of its direction at rest and its direction now.
    pub heading: [Overhang; 3],
    /// Its length, and how far it stays from the inside colliders.
    pub lengths: [Overhang; 2],
    /// The size of its first joint, and the way from there to the next strand.
    pub size: Lanes,
    pub waist: [Lanes; 3],
    /// What links have added to its bone.
    pub pulled: [Lanes; 3],

    /// A panel's pull on its own strand, and its pushes on that and on the next.
    pub pull: [Overhang; 3],
    pub own_push: [Lanes; 3],
    pub next_push: [Overhang; 3],
    /// The collider operation that pushes.
    pub collider: [Overhang; 1],
}

impl Column {
    /// Its strips that have a strand.
    #[inline(always)]
    pub fn strips<S: Simd>(&self, simd: S) -> impl Iterator<Item = Strip<S>> + use<S> {
        Strip::each_with(simd, (1 << self.count) - 1)
    }

    /// Shows a strip of joints that have been constrained.
    #[inline(always)]
    pub fn show<S: Simd, const PHYSBONE: bool>(&mut self, input: &RowInput<S>, thickness: f32) {
        let strip = input.strip;
        let swing = self.swings.swing::<S, PHYSBONE>(input);
        let size = self.swings.rest(strip).size;
        self.set_heads(input, swing.bone.head);
        let swings = strip.mask(swinging(input, swing.bone.length));
        let (zero, none) = (strip.splat(0.0), strip.splat_vector([0.0; 3]));
        let bone = swing.bone.tail - swing.bone.head;
        store_vector(strip, &mut self.bone, OWN_STRAND, Vector::select(swings, bone, none));
        let heading = swing.rest_direction + swing.direction;
        store_vector(strip, &mut self.heading, OWN_STRAND, Vector::select(swings, heading, none));
        self.lengths[0].store(strip, OWN_STRAND, swings.select(swing.bone.length * swing.give.stretch, zero));
        let margin = at_least::<S>(swing.bone.tail_radius, size * thickness);
        self.lengths[1].store(strip, OWN_STRAND, swings.select(margin, zero));
        self.grabbed |= grabbed(input) << strip.first();
    }

    /// Shows a strip whose strands have all ended.
    #[inline(always)]
    pub fn show_ended<S: Simd>(&mut self, strip: Strip<S>) {
        for field in self.bone.iter_mut().chain(&mut self.heading).chain(&mut self.lengths) {
            field.store(strip, OWN_STRAND, strip.splat(0.0));
        }
    }

    /// Keeps a strip's committed tails, for the strands that end here.
    #[inline(always)]
    pub fn keep_tips<S: Simd>(&mut self, input: &RowInput<S>, state: &JointState) {
        self.set_heads(input, input.strip.load_vector(&state.row.tail));
    }

    #[inline(always)]
    fn set_heads<S: Simd>(&mut self, RowInput { strip, row, .. }: &RowInput<S>, heads: Vector<S>) {
        let heads = Vector::select(strip.mask_of_row(row.lanes), heads, load_vector(*strip, &self.head, OWN_STRAND));
        strip.reload();
        store_vector(*strip, &mut self.head, OWN_STRAND, heads);
    }
}

/// Gives each column's last strand a `field` of the strand after it, round the ring.
#[inline(always)]
pub fn share_with_previous<const N: usize>(columns: &mut [Column], field: impl Fn(&mut Column) -> &mut [Overhang; N]) {
    for own in 0..columns.len() {
        let next = if own + 1 == columns.len() { 0 } else { own + 1 };
        let numbers = field(&mut columns[next]).each_ref().map(|part| part.0[0]);
        let end = columns[own].count.min(LANES);
        field(&mut columns[own]).iter_mut().zip(numbers).for_each(|(part, number)| part.0[end] = number);
    }
}

/// Gives each column's first strand a `field` of the panel before it.
#[inline(always)]
pub fn share_with_next<const N: usize>(columns: &mut [Column], field: impl Fn(&mut Column) -> &mut [Overhang; N]) {
    for own in 0..columns.len() {
        let previous = own.checked_sub(1).unwrap_or(columns.len() - 1);
        let end = columns[previous].count.min(LANES);
        let numbers = field(&mut columns[previous]).each_ref().map(|part| part.0[end]);
        field(&mut columns[own]).iter_mut().zip(numbers).for_each(|(part, number)| part.0[0] = number);
    }
}
