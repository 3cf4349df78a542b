//! A step of rows: each lane walks its segments from root to tip.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::Vec3;
use tassel_core::layout::*;
use tassel_core::math::{Affine, SHORTEST_BONE};
use tassel_core::rig::{Program, Tuning};
use tassel_core::state::State;

use crate::force::{Hanging, Inertia, RowInput};
use crate::foreign::{Around, Obstacles};
use crate::limit::Limit;
use crate::swing::{Response, Sweep, Swing};
use crate::touches::Touches;
use crate::wide::{Float, Mask, Strip, Turn, Vector, at_least, between, each_lane};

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
    pub frames: &'a mut [Frame],
    pub obstacles: &'a mut Obstacles,
    pub touches: &'a mut Touches,
}

/// A [`Frame`] in each lane.
#[derive(Clone, Copy)]
struct Parent<S: Simd> {
    position: Vector<S>,
    rotation: Turn<S>,
    scale: Float<S>,
    stretch: Float<S>,
}

impl<S: Simd> Parent<S> {
    #[inline(always)]
    fn splat(strip: Strip<S>, frame: &Frame) -> Self {
        Self {
            position: strip.splat_vector(frame.position),
            rotation: strip.splat_turn(frame.rotation),
            scale: strip.splat(frame.scale),
            stretch: strip.splat(frame.stretch),
        }
    }

    #[inline(always)]
    fn or(self, mask: Mask<S>, other: Self) -> Self {
        Self {
            position: self.position.or(mask, other.position),
            rotation: self.rotation.or(mask, other.rotation),
            scale: mask.select(self.scale, other.scale),
            stretch: mask.select(self.stretch, other.stretch),
        }
    }

    #[inline(always)]
    fn lane(&self, lane: usize) -> Frame {
        let [x, y, z] = self.rotation.v.lane(lane);
        Frame {
            position: self.position.lane(lane),
            scale: self.scale[lane],
            rotation: [x, y, z, self.rotation.w[lane]],
            stretch: self.stretch[lane],
        }
    }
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
            let mut parent = Parent::splat(strip, &Frame::ORIGIN);
            for index in rows.clone() {
                let row = &program.rows[index];
                if strip.bits(row.lanes) == 0 {
                    continue;
                }
                for start in &program.refs[row.starts.range()] {
                    let bits = strip.bits(start.lanes);
                    if bits != 0 {
                        parent = Parent::splat(strip, &self.frames[start.index as usize]).or(strip.mask(bits), parent);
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
                for lane in each_lane(strip.bits(row.published)) {
                    self.frames[program.places[index * LANES + strip.first() + lane].frame as usize] =
                        parent.lane(lane);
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
        parent: &Parent<S>,
        state: &mut RowState,
        bones: Option<&mut BoneState>,
    ) -> Parent<S> {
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
            let limit = Limit::new(strip, masks, input.settings, base);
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

        let velocity = match mode {
            MODE_TICK => outcome.tail - from,
            MODE_RESET => strip.splat_vector([0.0; 3]),
            MODE_STOW => outcome.rotation.unrotate(stored.velocity),
            MODE_RESUME => outcome.rotation.rotate(stored.velocity),
            _ => stored.velocity,
        };
        if mode <= MODE_RESET {
            let previous = if mode == MODE_TICK { strip.load_turn(&state.rotation) } else { outcome.local };
            strip.store_turn(&mut state.previous_rotation, previous);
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
        Parent {
            position: hanging.head,
            rotation: outcome.rotation,
            scale: parent.scale,
            stretch: if PHYSBONE { outcome.stretch } else { one },
        }
    }

    /// Forces, length, limit and colliders, for the lanes in `swinging`. Also returns the new slack.
    #[inline(always)]
    #[allow(clippy::too_many_arguments, reason = "they are registers of one inlined kernel")]
    fn swing<'l, S: Simd, const PHYSBONE: bool, const LIMITED: bool, const EXTRAS: bool>(
        &mut self,
        index: usize,
        input: &RowInput,
        hanging: &Hanging<S>,
        [stored, inertia]: [&Inertia<S>; 2],
        limit: Limit<'l, S>,
        slack: Float<S>,
        swinging: u32,
    ) -> (Swing<'l, S, PHYSBONE, LIMITED>, Float<S>) {
        let (strip, RowInput { masks, settings, rates, pass }) = (limit.strip, *input);
        let (Hanging { head, rest, length, size }, zero, one) = (*hanging, strip.splat(0.0), strip.splat(1.0));
        let radius = strip.load(&settings.radius) * size;
        let head_radius = if PHYSBONE { strip.load(&settings.head_radius) * size } else { radius };
        let mut swing = Swing {
            strip,
            head,
            rest,
            length,
            radius,
            head_radius,
            stretch_range: [one; 2],
            limit,
            direction: rest,
            stretch: one,
            tail: head,
        };
        let goal = if PHYSBONE { self.goals.get(index - self.program.spring_rows) } else { None };
        let next = if PHYSBONE {
            input.physbone(strip, hanging, inertia, goal)
        } else {
            input.spring(strip, hanging, inertia)
        };
        let (direction, distance) = swing.aim(next);
        swing.direction = direction;
        let (mut slack, mut grabbed) = (slack, strip.mask(0));
        if PHYSBONE {
            if let Some(goal) = goal {
                grabbed = strip.load(&goal.active).simd_gt(0.0);
            }
            let (elastic, [least, most]) = (strip.mask(strip.bits(masks.elastic)) | grabbed, &settings.stretch_range);
            swing.stretch_range = [elastic.select(strip.load(least), one), elastic.select(strip.load(most), one)];
            slack = slack * strip.load(&rates.slack_keep);
            // Keeps it from fading into denormals, which are slow.
            slack = slack.abs().simd_gt(1e-7).select(slack, zero);
            let (natural, wanted) = (one + slack, distance / length);
            let eased = natural + (wanted - natural) * strip.load(&rates.stretch_motion);
            swing.stretch = between::<S>(grabbed.select(wanted, eased), swing.stretch_range);
        }
        swing.place_tail();
        let free_stretch = swing.stretch;
        if pass.contact_share > 0.0 {
            self.collide::<S, PHYSBONE, LIMITED, EXTRAS>(index, masks, &mut swing, stored, swinging);
        }
        let slack = between::<S>(
            slack + (swing.stretch - free_stretch),
            [swing.stretch_range[0] - one, swing.stretch_range[1] - one],
        );
        (swing, grabbed.select(zero, slack))
    }

    #[inline(always)]
    fn collide<S: Simd, const PHYSBONE: bool, const LIMITED: bool, const EXTRAS: bool>(
        &mut self,
        index: usize,
        masks: &RowMasks,
        swing: &mut Swing<S, PHYSBONE, LIMITED>,
        stored: &Inertia<S>,
        swinging: u32,
    ) {
        let (strip, program) = (swing.strip, self.program);
        if !self.around.foreign.is_empty() {
            let reach = swing.length * swing.stretch_range[1] + at_least::<S>(swing.radius, swing.head_radius);
            self.obstacles.select(strip, masks, swing.head, reach, self.around);
        }
        let response = Response { rules: self.rules, share: self.around.pass.contact_share };
        let lists = [&program.refs[program.rows[index].tests.range()], &self.obstacles.tests[..]];
        for round in 0..2 * self.rules.contact_passes as usize {
            for test in lists[round % 2] {
                let bits = strip.bits(test.lanes) & swinging;
                if bits == 0 {
                    continue;
                }
                let (lanes, obstacle) = (strip.mask(bits), &self.obstacles.list[test.index as usize]);
                let swept = if EXTRAS { bits & strip.bits(masks.continuous) } else { 0 };
                let mut sweep = None;
                if swept != 0 {
                    let trace = &self.obstacles.origins[test.index as usize].trace;
                    sweep = Some(Sweep { lanes: strip.mask(swept), tail: stored.tail, bone: stored.bone, trace });
                }
                let Some(push) = swing.test(obstacle, lanes, sweep, response) else { continue };
                let hit = lanes & push.distance.simd_gt(0.0);
                if !hit.any_true() {
                    continue;
                }
                swing.apply(hit, &push);
                if EXTRAS && self.rules.contact_capacity != 0 {
                    let points = swing.head.lerp(swing.tail, push.fraction);
                    for lane in each_lane(hit.to_bitmask() as u32) {
                        let node = program.node_at(index * LANES + strip.first() + lane);
                        let point = obstacle.surface(Vec3::from(points.lane(lane)));
                        self.touches.add(node, &self.obstacles.origins[test.index as usize], point, self.rules);
                    }
                }
            }
        }
    }
}
