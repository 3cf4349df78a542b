//! Holds a row's joints between the phases of a tick. A phase loads what it wants, and the compiler drops the rest.

use fearless_simd::prelude::*;
use tassel_core::layout::Lanes;

use super::constrain::{Give, Swing};
use super::input::RowInput;
use super::joint::{BoneCapsule, RestBone};
use super::limit::LimitRow;
use super::transforms::TransformRow;
use crate::simd::{Strip, Vector};

#[derive(Debug, Default)]
pub struct SwingRow {
    /// What the joints hang from. Once they do, the positions are their own heads.
    pub parents: TransformRow,
    /// The rest of a [`RestBone`].
    rest_rotation: [Lanes; 4],
    rest_direction: [Lanes; 3],
    length: Lanes,
    size: Lanes,
    /// Where the last tick left the tail, in the avatar's space now.
    last_tail: [Lanes; 3],
    /// A [`Swing`].
    tail: [Lanes; 3],
    direction: [Lanes; 3],
    pub limits: LimitRow,
    /// A PhysBone's [`Give`].
    stretch: Lanes,
    stretch_range: [Lanes; 2],
    earlier_slack: Lanes,
    earlier_pressed: Lanes,
    free_direction: [Lanes; 3],
    free_stretch: Lanes,
    stretch_before_contacts: Lanes,
}

impl SwingRow {
    #[inline(always)]
    pub fn store_rest<S: Simd>(&mut self, strip: Strip<S>, rest: &RestBone<S>) {
        strip.store_vector(&mut self.parents.position, rest.head);
        strip.store_quaternion(&mut self.rest_rotation, rest.rotation);
        strip.store_vector(&mut self.rest_direction, rest.direction);
        strip.store(&mut self.length, rest.length);
        strip.store(&mut self.size, rest.size);
    }

    #[inline(always)]
    pub fn rest<S: Simd>(&self, strip: Strip<S>) -> RestBone<S> {
        RestBone {
            head: strip.load_vector(&self.parents.position),
            rotation: strip.load_quaternion(&self.rest_rotation),
            direction: strip.load_vector(&self.rest_direction),
            length: strip.load(&self.length),
            size: strip.load(&self.size),
        }
    }

    #[inline(always)]
    pub fn store_last_tail<S: Simd>(&mut self, strip: Strip<S>, tail: Vector<S>) {
        strip.store_vector(&mut self.last_tail, tail);
    }

    #[inline(always)]
    pub fn last_tail<S: Simd>(&self, strip: Strip<S>) -> Vector<S> {
        strip.load_vector(&self.last_tail)
    }

    #[inline(always)]
    pub fn store_swing<S: Simd, const PHYSBONE: bool>(&mut self, strip: Strip<S>, swing: &Swing<S, PHYSBONE>) {
        self.store_pushed(strip, swing);
        if PHYSBONE {
            let give = &swing.give;
            strip.store(&mut self.stretch_range[0], give.stretch_range[0]);
            strip.store(&mut self.stretch_range[1], give.stretch_range[1]);
            strip.store(&mut self.earlier_slack, give.earlier_slack);
            strip.store(&mut self.earlier_pressed, give.earlier_pressed);
            strip.store_vector(&mut self.free_direction, give.free_direction);
            strip.store(&mut self.free_stretch, give.free_stretch);
            strip.store(&mut self.stretch_before_contacts, give.stretch_before_contacts);
        }
    }

    /// Stores what a push changes.
    #[inline(always)]
    pub fn store_pushed<S: Simd, const PHYSBONE: bool>(&mut self, strip: Strip<S>, swing: &Swing<S, PHYSBONE>) {
        strip.store_vector(&mut self.tail, swing.bone.tail);
        strip.store_vector(&mut self.direction, swing.direction);
        if PHYSBONE {
            strip.store(&mut self.stretch, swing.give.stretch);
        }
    }

    #[inline(always)]
    pub fn bone<S: Simd, const PHYSBONE: bool>(&self, input: &RowInput<S>) -> BoneCapsule<S> {
        BoneCapsule::new::<PHYSBONE>(input, &self.rest(input.strip), input.strip.load_vector(&self.tail))
    }

    #[inline(always)]
    pub fn direction<S: Simd>(&self, strip: Strip<S>) -> Vector<S> {
        strip.load_vector(&self.direction)
    }

    #[inline(always)]
    pub fn give<S: Simd, const PHYSBONE: bool>(&self, strip: Strip<S>) -> Give<S> {
        if !PHYSBONE {
            return Give::none(strip);
        }
        Give {
            stretch: strip.load(&self.stretch),
            stretch_range: [strip.load(&self.stretch_range[0]), strip.load(&self.stretch_range[1])],
            earlier_slack: strip.load(&self.earlier_slack),
            earlier_pressed: strip.load(&self.earlier_pressed),
            free_direction: strip.load_vector(&self.free_direction),
            free_stretch: strip.load(&self.free_stretch),
            stretch_before_contacts: strip.load(&self.stretch_before_contacts),
        }
    }

    #[inline(always)]
    pub fn swing<S: Simd, const PHYSBONE: bool>(&self, input: &RowInput<S>) -> Swing<S, PHYSBONE> {
        let strip = input.strip;
        Swing {
            bone: self.bone::<S, PHYSBONE>(input),
            direction: self.direction(strip),
            rest_direction: strip.load_vector(&self.rest_direction),
            give: self.give::<S, PHYSBONE>(strip),
        }
    }
}
