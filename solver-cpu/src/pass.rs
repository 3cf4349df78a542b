//! One run through an avatar's steps.

use fearless_simd::Simd;
use glam::Vec3;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::plan::Plan;
use tassel_core::layout::*;
use tassel_core::math::{AFFINE_IDENTITY, Affine, transform_point};
use tassel_core::rig::flatten::{fill_geometry, flatten};
use tassel_core::rig::{RigExt, State};
use tassel_core::shapes::fold_shape;

use crate::ahead::Ahead;
use crate::foreign::{Around, Obstacles};
use crate::frames::{Moment, motion_between, place_colliders, place_nodes};
use crate::grab::{Limb, Reach};
use crate::hands::{Hands, part_at};
use crate::obstacle::Origin;
use crate::rows::Rows;
use crate::touches::ContactRecords;

/// What a pass works out and forgets. Each thread reuses one from avatar to avatar, so it stays in the cache.
#[derive(Debug, Default)]
pub struct Scratch {
    pub contacts: ContactRecords,
    transforms: Vec<ModelTransform>,
    centers: Vec<Affine>,
    obstacles: Obstacles,
    rigid_nodes: Vec<RigidNode>,
    pub geometries: Vec<RowGeometry>,
    shape_rows: Vec<ShapeRow>,
    goals: Vec<RowGoal>,
    limbs: Vec<Limb>,
}

/// What all of an avatar's passes in a frame share.
pub struct Passes<'a> {
    pub avatar: &'a Avatar,
    pub plan: &'a Plan,
    pub globals: &'a Globals,
    pub hands: &'a [Hands],
    pub ahead: Ahead,
}

impl Passes<'_> {
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, pass: &Pass, moment: &Moment, state: &mut State, scratch: &mut Scratch) {
        let (program, tuning) = (self.avatar.rig.program(), &*self.avatar.tuning);
        let flexible = self.plan.flags & PLAN_FLEXIBLE != 0;
        scratch.rigid_nodes.clear();
        if flexible {
            simd.vectorize(
                #[inline(always)]
                || self.reshape(moment, scratch),
            );
        }
        let Scratch { contacts, transforms, centers, obstacles, rigid_nodes, geometries, shape_rows, goals, limbs } =
            scratch;
        let (geometries, shape_rows) = if flexible {
            (&geometries[..], &shape_rows[..])
        } else {
            (&program.geometries[..], &tuning.shape_rows[..])
        };
        let around = Around { pass, nearby: &self.plan.nearby[pass.nearby.range()], hands: self.hands };
        let grabs = &self.plan.grabs[pass.grabs.range()];
        transforms.resize(transforms.len().max(program.transforms), ModelTransform::ORIGIN);
        centers.resize(centers.len().max(program.centers.len()), AFFINE_IDENTITY);
        obstacles.begin(program.colliders.len(), around);
        goals.clear();
        if !grabs.is_empty() {
            goals.resize(state.bones.len(), RowGoal::default());
        }
        for task in &program.tasks {
            match task.kind {
                TaskKind::Nodes => {
                    place_nodes(simd, &program.nodes[task.items.range()], moment, rigid_nodes, transforms)
                }
                TaskKind::Colliders => {
                    place_colliders(
                        simd,
                        &program.colliders,
                        task.items.range(),
                        shape_rows,
                        transforms,
                        &mut obstacles.rows,
                    );
                    if tuning.any.continuous | self.globals.contact_capacity != 0 {
                        self.trace_colliders(task, state, obstacles);
                    }
                }
                TaskKind::Centers => {
                    for index in task.items.range() {
                        let now = transforms[program.centers[index] as usize];
                        let before = std::mem::replace(&mut state.centers[index], now);
                        if tuning.any.follows_center != 0 {
                            centers[index] = motion_between(&before, &now);
                        }
                    }
                }
                TaskKind::Springs | TaskKind::PhysBones => {
                    for grab in grabs.iter().filter(|grab| task.items.range().contains(&row_and_lane(grab.root).0)) {
                        let (parent, hand) =
                            (transforms[program.cells[grab.root as usize].start as usize], self.hand(grab, pass));
                        let mut reach = Reach { simd, program, tuning, geometries, parent, limbs };
                        simd.vectorize(
                            #[inline(always)]
                            || reach.solve(grab, hand, state, goals),
                        );
                    }
                    Rows {
                        program,
                        tuning,
                        geometries,
                        globals: self.globals,
                        around,
                        centers,
                        goals,
                        ahead: &self.ahead,
                        transforms,
                        obstacles,
                        contacts,
                    }
                    .run(simd, task, state);
                }
            }
        }
    }

    /// Works out the shape of the chains from the pose.
    #[inline(always)]
    fn reshape(&self, moment: &Moment, scratch: &mut Scratch) {
        let (program, ignores_rotation) = (self.avatar.rig.program(), &self.avatar.tuning.ignores_rotation);
        scratch.rigid_nodes.resize(program.involved.len(), RigidNode::default());
        scratch.geometries.resize(program.rows.len(), RowGeometry::default());
        flatten(program, &mut scratch.rigid_nodes, |index, slot| match (moment.local(slot), ignores_rotation[index]) {
            (local, 0) => local,
            (local, _) => local.with_rotation(program.involved[index].rest_rotation),
        });
        fill_geometry(program, &scratch.rigid_nodes, &mut scratch.geometries);
        scratch.shape_rows.resize(self.avatar.tuning.shape_rows.len(), ShapeRow::default());
        for (index, (operation, settings)) in program.colliders.iter().zip(&self.avatar.tuning.colliders).enumerate() {
            scratch.shape_rows[index / LANES]
                .set(index % LANES, &fold_shape(&settings.local, &scratch.rigid_nodes[operation.involved as usize]));
        }
    }

    /// Notes where the colliders of a step were on the last tick, and whose they are.
    fn trace_colliders(&self, task: &Task, state: &mut State, obstacles: &mut Obstacles) {
        for index in task.items.range() {
            let PackedShape { start, end, .. } = obstacles.rows[index / LANES].solid.get(index % LANES);
            let before = std::mem::replace(&mut state.previous_cores[index], PreviousCore { start, end });
            let previous_core =
                if self.plan.flags & PLAN_FRESH_CORES != 0 { PreviousCore { start, end } } else { before };
            let owner = self.avatar.rig.program().colliders[index].collider;
            obstacles.origins[index] = Origin { previous_core, kind: ColliderSource::Rig, owner, part: 0 };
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
