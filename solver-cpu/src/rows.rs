//! A step of rows: each lane walks its segments from root to tip.

use std::ops::Range;

use fearless_simd::prelude::*;
use tassel_core::layout::*;
use tassel_core::math::{Affine, SHORTEST_BONE};
use tassel_core::rig::{Program, State, Tuning};

use crate::ahead::Ahead;
use crate::force::{Hanging, Inertia, RowInput};
use crate::foreign::{Around, Obstacles};
use crate::frames::ModelTransforms;
use crate::limit::Limit;
use crate::touches::ContactRecords;
use crate::wide::{Float, Mask, Strip, Turn, Vector};

/// All that rows read and write in a pass, but for the avatar's state.
pub struct Rows<'a> {
    pub program: &'a Program,
    pub tuning: &'a Tuning,
    pub geometries: &'a [RowGeometry],
    pub globals: &'a Globals,
    pub around: Around<'a>,
    pub centers: &'a [Affine],
    /// By row of PhysBones; empty without grabs.
    pub goals: &'a [RowGoal],
    pub ahead: &'a Ahead,
    pub transforms: &'a mut [ModelTransform],
    pub obstacles: &'a mut Obstacles,
    pub contacts: &'a mut ContactRecords,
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
    pub fn run<S: Simd>(&mut self, simd: S, task: &Task, state: &mut State) {
        macro_rules! kernel {
            ($($flag:literal),*) => {
                simd.vectorize(#[inline(always)] || self.walk::<S, $($flag),*>(simd, task.items.range(), state))
            };
        }
        let extras = self.tuning.any.continuous != 0
            || self.globals.contact_capacity != 0
            || self.around.pass.mode != PassMode::Tick;
        match (task.kind == TaskKind::PhysBones, extras, self.tuning.any.limited != 0) {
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
            let mut parent = ModelTransforms::splat(strip, &ModelTransform::ORIGIN);
            for index in rows.clone() {
                let row = &program.rows[index];
                self.ahead.fetch_row::<S, 0>(strip, index);
                if strip.bits(row.lanes) == 0 {
                    continue;
                }
                for start in &program.refs[row.starts.range()] {
                    let bits = strip.bits(start.lanes);
                    if bits != 0 {
                        parent = ModelTransforms::splat(strip, &self.transforms[start.index as usize])
                            .or(strip.mask(bits), parent);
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
                    parent.publish(strip, strip.bits(row.published), &program.cells[index * LANES..], self.transforms);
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
        parent: &ModelTransforms<S>,
        state: &mut RowState,
        bones: Option<&mut PhysBoneState>,
    ) -> ModelTransforms<S> {
        let (row, shape, masks) = (&self.program.rows[index], &self.geometries[index], input.masks);
        let mode = if EXTRAS { input.pass.mode } else { PassMode::Tick };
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
        if mode == PassMode::Tick {
            let inertia = stored.carried(strip, input, &self.program.refs[row.centers.range()], self.centers);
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
            let held = strip.mask(strip.bits(masks.holds | if mode.keeps_rotations() { masks.swings } else { 0 }));
            let local = strip.load_turn(&state.rotation).or(held, strip.load_turn(&shape.rotation));
            let (rotation, stretch) = (parent.rotation * local, held.select(stretch, one));
            let tail = hanging.head + rotation.rotate(axis).times(hanging.length * stretch);
            outcome = outcome
                .or(strip.mask(swung), Outcome { rotation, local, tail, stretch, slack: held.select(slack, zero) });
        }

        self.ahead.fetch_row::<S, 2>(strip, index);
        let velocity = match mode {
            PassMode::Tick => outcome.tail - from,
            PassMode::Reset => strip.splat_vector([0.0; 3]),
            PassMode::Pause => outcome.rotation.unrotate(stored.velocity),
            PassMode::Resume => outcome.rotation.rotate(stored.velocity),
            PassMode::Reattach => stored.velocity,
        };
        if mode == PassMode::Tick {
            for (previous, rotation) in state.previous_rotation.iter_mut().zip(&state.rotation) {
                strip.store(previous, strip.load(rotation));
            }
        } else if mode == PassMode::Reset {
            strip.store_turn(&mut state.previous_rotation, outcome.local);
        }
        strip.store_vector(&mut state.tail, outcome.tail);
        strip.store_vector(&mut state.velocity, velocity);
        strip.store_turn(&mut state.rotation, outcome.local);
        if let Some(bones) = bones {
            if !mode.keeps_rotations() {
                strip
                    .store(&mut bones.previous_stretch, if mode == PassMode::Tick { stretch } else { outcome.stretch });
            }
            strip.store_vector(&mut bones.bone, outcome.tail - hanging.head);
            strip.store(&mut bones.stretch, outcome.stretch);
            strip.store(&mut bones.slack, outcome.slack);
        }
        ModelTransforms {
            position: hanging.head,
            rotation: outcome.rotation,
            scale: parent.scale,
            stretch: if PHYSBONE { outcome.stretch } else { one },
        }
    }
}
