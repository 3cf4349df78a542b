//! One run through an avatar's steps.

use fearless_simd::Simd;
use glam::Vec3;
use tassel_core::avatar::{Avatar, Plan};
use tassel_core::layout::*;
use tassel_core::math::{AFFINE_IDENTITY, Affine, transform_point};
use tassel_core::rig::flatten::{flatten, shape_rows, shape_solid};
use tassel_core::state::State;

use crate::ahead::Ahead;
use crate::foreign::{Around, Obstacles};
use crate::frames::{Moment, carry_between, place_colliders, place_nodes};
use crate::grab::{Limb, Reach};
use crate::hands::{Hands, part_at};
use crate::obstacle::Origin;
use crate::rows::Rows;
use crate::touches::Touches;

/// What a pass works out and forgets. Each thread reuses one from avatar to avatar, so it stays in the cache.
#[derive(Debug, Default)]
pub struct Scratch {
    pub touches: Touches,
    frames: Vec<Frame>,
    carries: Vec<Affine>,
    obstacles: Obstacles,
    flats: Vec<Flat>,
    pub shapes: Vec<RowShape>,
    solids: Vec<SolidRow>,
    goals: Vec<RowGoal>,
    limbs: Vec<Limb>,
}

/// What all of an avatar's passes in a frame share.
pub struct Passes<'a> {
    pub avatar: &'a Avatar,
    pub plan: &'a Plan,
    pub rules: &'a Rules,
    pub hands: &'a [Hands],
    pub ahead: Ahead,
}

impl Passes<'_> {
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, pass: &Pass, moment: &Moment, state: &mut State, scratch: &mut Scratch) {
        let (program, tuning) = (self.avatar.rig.program(), &*self.avatar.tuning);
        let flexible = self.plan.flags & PLAN_FLEXIBLE != 0;
        scratch.flats.clear();
        if flexible {
            simd.vectorize(
                #[inline(always)]
                || self.reshape(moment, scratch),
            );
        }
        let Scratch { touches, frames, carries, obstacles, flats, shapes, solids, goals, limbs } = scratch;
        let (shapes, solids) =
            if flexible { (&shapes[..], &solids[..]) } else { (&program.shapes[..], &tuning.solids[..]) };
        let around = Around { pass, foreign: &self.plan.foreign[pass.foreign.range()], hands: self.hands };
        let grabs = &self.plan.grabs[pass.grabs.range()];
        frames.resize(frames.len().max(program.frames), Frame::ORIGIN);
        carries.resize(carries.len().max(program.carries.len()), AFFINE_IDENTITY);
        obstacles.begin(program.colliders.len(), around);
        goals.clear();
        if !grabs.is_empty() {
            goals.resize(state.bones.len(), RowGoal::default());
        }
        for step in &program.steps {
            match step.kind {
                STEP_NODES => place_nodes(simd, &program.nodes[step.items.range()], moment, flats, frames),
                STEP_COLLIDERS => {
                    place_colliders(simd, &program.colliders, step.items.range(), solids, frames, &mut obstacles.rows);
                    if tuning.any.continuous | self.rules.contact_capacity != 0 {
                        self.trace_colliders(step, state, obstacles);
                    }
                }
                STEP_CARRIES => {
                    for index in step.items.range() {
                        let now = frames[program.carries[index] as usize];
                        let before = std::mem::replace(&mut state.carries[index], now);
                        if tuning.any.carried != 0 {
                            carries[index] = carry_between(&before, &now);
                        }
                    }
                }
                _ => {
                    for grab in grabs.iter().filter(|grab| step.items.range().contains(&row_and_lane(grab.root).0)) {
                        let (parent, hand) =
                            (frames[program.places[grab.root as usize].start as usize], self.hand(grab, pass));
                        let mut reach = Reach { simd, program, tuning, shapes, parent, limbs };
                        simd.vectorize(
                            #[inline(always)]
                            || reach.solve(grab, hand, state, goals),
                        );
                    }
                    Rows {
                        program,
                        tuning,
                        shapes,
                        rules: self.rules,
                        around,
                        carries,
                        goals,
                        ahead: &self.ahead,
                        frames,
                        obstacles,
                        touches,
                    }
                    .run(simd, step, state);
                }
            }
        }
    }

    /// Works out the shape of the chains from the pose.
    #[inline(always)]
    fn reshape(&self, moment: &Moment, scratch: &mut Scratch) {
        let (program, frozen) = (self.avatar.rig.program(), &self.avatar.tuning.frozen);
        scratch.flats.resize(program.involved.len(), Flat::default());
        scratch.shapes.resize(program.rows.len(), RowShape::default());
        flatten(program, &mut scratch.flats, |index, slot| match (moment.local(slot), frozen[index]) {
            (local, 0) => local,
            (local, _) => local.with_rotation(program.involved[index].rest_rotation),
        });
        shape_rows(program, &scratch.flats, &mut scratch.shapes);
        scratch.solids.resize(self.avatar.tuning.solids.len(), SolidRow::default());
        for (index, (operation, settings)) in program.colliders.iter().zip(&self.avatar.tuning.colliders).enumerate() {
            scratch.solids[index / LANES]
                .set(index % LANES, &shape_solid(&settings.local, &scratch.flats[operation.involved as usize]));
        }
    }

    /// Notes where the colliders of a step were on the last tick, and whose they are.
    fn trace_colliders(&self, step: &Step, state: &mut State, obstacles: &mut Obstacles) {
        for index in step.items.range() {
            let Solid { start, end, .. } = obstacles.rows[index / LANES].solid.get(index % LANES);
            let before = std::mem::replace(&mut state.traces[index], Trace { start, end });
            let trace = if self.plan.flags & PLAN_FRESH_TRACES != 0 { Trace { start, end } } else { before };
            let owner = self.avatar.rig.program().colliders[index].collider;
            obstacles.origins[index] = Origin { trace, kind: NONE, owner, part: 0 };
        }
    }

    /// Where a grab wants its point, in the avatar's space.
    fn hand(&self, grab: &GrabOp, pass: &Pass) -> Vec3 {
        let palm =
            self.hands.get(grab.owner as usize).map(|hands| part_at(&hands.parts[grab.palm as usize], pass.time));
        transform_point(
            &grab.to_avatar,
            palm.map_or(Vec3::ZERO, |palm| Vec3::from(palm.start).midpoint(palm.end.into())),
        )
    }
}
