//! A step of rows: each lane walks its segments from root to tip.

use std::ops::Range;

use fearless_simd::prelude::*;
use tassel_core::layout::*;
use tassel_core::math::{Affine, SHORTEST_BONE};
use tassel_core::rig::{Program, Tuning};
use tassel_core::state::State;

use crate::ahead::Ahead;
use crate::force::{Hanging, Inertia, RowInput};
use crate::foreign::{Around, Obstacles};
use crate::frames::Frames;
use crate::limit::Limit;
use crate::touches::Touches;
use crate::wide::{Float, Mask, Strip, Turn, Vector};

/// All that rows read and write in a pass, but for the avatar's state.
pub struct Rows<'a> {
    pub program: &'a Program,
    pub tuning: &'a Tuning,
    pub shapes: &'a [RowShape],
    pub rules: &'a Rules,
    pub around: Around<'a>,
    pub carries: &'a [Affine],
    /// By row of PhysBones; empty without grabs.
    pub goals: &'a [RowGoal],
    pub ahead: &'a Ahead,
    pub frames: &'a mut [Frame],
    pub obstacles: &'a mut Obstacles,
    pub touches: &'a mut Touches,
}

/// A strip's joints after a pass.
#[derive(Clone, Copy)]
struct Outcome<S: Simd> {
    /// In the avatar's space.
    rotation: Turn<S>,
    local: Turn<S>,
    tail: Vector<S>,
    stretch: Float<S>,
    slack: Float<S>,
}

impl<S: Simd> Outcome<S> {
    #[inline(always)]
    fn or(self, mask: Mask<S>, other: Self) -> Self {
        Self {
            rotation: self.rotation.or(mask, other.rotation),
            local: self.local.or(mask, other.local),
            tail: self.tail.or(mask, other.tail),
            stretch: mask.select(self.stretch, other.stretch),
            slack: mask.select(self.slack, other.slack),
        }
    }
}

impl Rows<'_> {
    /// Picks the kernel that has only what these rows need.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, step: &Step, state: &mut State) {
        macro_rules! kernel {
            ($($flag:literal),*) => {
                simd.vectorize(#[inline(always)] || self.walk::<S, $($flag),*>(simd, step.items.range(), state))
            };
        }
        let extras =
            self.tuning.any.continuous != 0 || self.rules.contact_capacity != 0 || self.around.pass.mode != MODE_TICK;
        match (step.kind == STEP_PHYSBONES, extras, self.tuning.any.limited != 0) {
            (false, false, false) => kernel!(false, false, false),
            (false, false, true) => kernel!(false, true, false),
            (false, true, _) => kernel!(false, true, true),
            (true, false, false) => kernel!(true, false, false),
            (true, false, true) => kernel!(true, true, false),
            (true, true, _) => kernel!(true, true, true),
        }
    }

    /// `EXTRAS` are sweeps, events and the modes other than a tick.
    #[inline(always)]
    fn walk<S: Simd, const PHYSBONE: bool, const LIMITED: bool, const EXTRAS: bool>(
        &mut self,
        simd: S,
        rows: Range<usize>,
        state: &mut State,
    ) {
        let (program, pass) = (self.program, self.around.pass);
        let rates = self.tuning.rates_for(pass.stride);
        for strip in Strip::all(simd) {
            let mut parent = Frames::splat(strip, &Frame::ORIGIN);
            for index in rows.clone() {
                let row = &program.rows[index];
                self.ahead.fetch_row::<S, 0>(strip, index);
                if strip.bits(row.lanes) == 0 {
                    continue;
                }
                for start in &program.refs[row.starts.range()] {
                    let bits = strip.bits(start.lanes);
                    if bits != 0 {
                        parent = Frames::splat(strip, &self.frames[start.index as usize]).or(strip.mask(bits), parent);
                    }
                }
                let input = RowInput {
                    pass,
                    masks: &self.tuning.masks[index],
                    settings: &self.tuning.settings[index],
                    rates: &rates[index],
                };
                let bones = if PHYSBONE { Some(&mut state.bones[index - program.spring_rows]) } else { None };
                parent = self.advance::<S, PHYSBONE, LIMITED, EXTRAS>(
                    strip,
                    index,
                    &input,
                    &parent,
                    &mut state.rows[index],
                    bones,
                );
                if strip.bits(row.published) != 0 {
                    parent.publish(strip, strip.bits(row.published), &program.places[index * LANES..], self.frames);
                }
            }
        }
    }

    /// Runs one strip of one row, and returns its frames.
    #[inline(always)]
    fn advance<S: Simd, const PHYSBONE: bool, const LIMITED: bool, const EXTRAS: bool>(
        &mut self,
        strip: Strip<S>,
        index: usize,
        input: &RowInput,
        parent: &Frames<S>,
        state: &mut RowState,
        bones: Option<&mut BoneState>,
    ) -> Frames<S> {
        let (row, shape, masks) = (&self.program.rows[index], &self.shapes[index], input.masks);
        let mode = if EXTRAS { input.pass.mode } else { MODE_TICK };
        let (axis, base) = (strip.load_vector(&shape.axis), parent.rotation * strip.load_turn(&shape.rotation));
        let hanging = Hanging {
            head: parent.position
                + parent.rotation.rotate(strip.load_vector(&shape.offset).times(parent.scale * parent.stretch)),
            rest: base.rotate(axis),
            length: strip.load(&shape.length) * parent.scale,
            size: strip.load(&shape.size) * parent.scale,
        };
        let (zero, one) = (strip.splat(0.0), strip.splat(1.0));
        let (bone, stretch, slack) = match &bones {
            Some(bones) => (strip.load_vector(&bones.bone), strip.load(&bones.stretch), strip.load(&bones.slack)),
            None => (hanging.rest, one, zero),
        };
        let stored =
            Inertia { tail: strip.load_vector(&state.tail), velocity: strip.load_vector(&state.velocity), bone };

        let mut outcome = Outcome {
            rotation: base,
            local: strip.load_turn(&shape.rotation),
            tail: hanging.head,
            stretch: one,
            slack: zero,
        };
        let (mut swung, mut from) = (0, stored.tail);
        if mode == MODE_TICK {
            let inertia = stored.carried(strip, input, &self.program.refs[row.carries.range()], self.carries);
            swung = strip.bits(masks.swings) & hanging.length.simd_gt(0.5 * SHORTEST_BONE).to_bitmask() as u32;
            let limit = Limit::new(strip, masks, input.settings, shape, base);
            let (swing, slack) = self.swing::<S, PHYSBONE, LIMITED, EXTRAS>(
                index,
                input,
                &hanging,
                [&stored, &inertia],
                limit,
                slack,
                swung,
            );
            let rotation = base.then_arc(axis, hanging.rest, swing.direction);
            outcome = Outcome {
                rotation,
                local: parent.rotation.to(rotation),
                tail: swing.tail,
                stretch: swing.stretch,
                slack,
            };
            from = inertia.tail;
        }
        if EXTRAS || strip.bits(row.lanes) != swung {
            let held = strip.mask(strip.bits(masks.holds | if mode > MODE_RESET { masks.swings } else { 0 }));
            let local = strip.load_turn(&state.rotation).or(held, strip.load_turn(&shape.rotation));
            let (rotation, stretch) = (parent.rotation * local, held.select(stretch, one));
            let tail = hanging.head + rotation.rotate(axis).times(hanging.length * stretch);
            outcome = outcome
                .or(strip.mask(swung), Outcome { rotation, local, tail, stretch, slack: held.select(slack, zero) });
        }

        self.ahead.fetch_row::<S, 2>(strip, index);
        let velocity = match mode {
            MODE_TICK => outcome.tail - from,
            MODE_RESET => strip.splat_vector([0.0; 3]),
            MODE_STOW => outcome.rotation.unrotate(stored.velocity),
            MODE_RESUME => outcome.rotation.rotate(stored.velocity),
            _ => stored.velocity,
        };
        if mode == MODE_TICK {
            for (previous, rotation) in state.previous_rotation.iter_mut().zip(&state.rotation) {
                strip.store(previous, strip.load(rotation));
            }
        } else if mode == MODE_RESET {
            strip.store_turn(&mut state.previous_rotation, outcome.local);
        }
        strip.store_vector(&mut state.tail, outcome.tail);
        strip.store_vector(&mut state.velocity, velocity);
        strip.store_turn(&mut state.rotation, outcome.local);
        if let Some(bones) = bones {
            if mode <= MODE_RESET {
                strip.store(&mut bones.previous_stretch, if mode == MODE_TICK { stretch } else { outcome.stretch });
            }
            strip.store_vector(&mut bones.bone, outcome.tail - hanging.head);
            strip.store(&mut bones.stretch, outcome.stretch);
            strip.store(&mut bones.slack, outcome.slack);
        }
        Frames {
            position: hanging.head,
            rotation: outcome.rotation,
            scale: parent.scale,
            stretch: if PHYSBONE { outcome.stretch } else { one },
        }
    }
}
