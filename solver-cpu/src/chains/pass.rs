//! One run over an avatar's tasks, in the order that the compiler gave them.

use std::ops::Range;

use fearless_simd::Simd;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::plan::Plan;
use tassel_core::layout::*;
use tassel_core::math::{AFFINE_IDENTITY, Affine, Quaternion};
use tassel_core::rig::flatten::{fill_geometry, flatten};
use tassel_core::rig::{RigExt, State};
use tassel_core::shapes::fold_shape;

use super::collide::Collisions;
use super::colliders::{PlacedColliders, Source};
use super::grab::GrabScratch;
use super::input::PassInput;
use super::rows::run_rows;
use super::transforms::{PoseAtTime, motion_between, transform_nodes};
use crate::pose::Hands;
use crate::prefetch::Prefetcher;
use crate::simd::run_kernel;

/// What a pass works out and forgets. Each thread reuses one from avatar to avatar, so it stays in the cache.
#[derive(Debug, Default)]
pub struct PassScratch {
    pub collisions: Collisions,
    transforms: Vec<ModelTransform>,
    center_motions: Vec<Affine>,
    /// These three take the place of the compiled ones if the avatar is flexible.
    rigid_nodes: Vec<RigidNode>,
    pub geometries: Vec<RowGeometry>,
    shape_rows: Vec<ShapeRow>,
    pub grabs: GrabScratch,
    /// For measuring parameters after the passes.
    pub turns: Vec<Quaternion>,
}

/// What all of an avatar's passes in a frame share.
pub struct Passes<'a> {
    pub avatar: &'a Avatar,
    pub plan: &'a Plan,
    pub globals: &'a Globals,
    /// Every avatar's.
    pub hands: &'a [Hands],
    pub prefetcher: &'a Prefetcher,
}

impl Passes<'_> {
    #[inline(always)]
    pub fn run_pass<S: Simd>(
        &self,
        simd: S,
        pass: &Pass,
        pose: &PoseAtTime,
        state: &mut State,
        scratch: &mut PassScratch,
    ) {
        let Self { avatar, plan, globals, hands, prefetcher } = *self;
        let program = avatar.rig.program();
        let tuning = &*avatar.tuning;
        let nearby = &plan.nearby[pass.nearby.range()];
        let grabs = &plan.grabs[pass.grabs.range()];
        let flexible = plan.flags & PLAN_FLEXIBLE != 0;

        scratch.rigid_nodes.clear();
        if flexible {
            run_kernel!(simd, self.flatten_pose(pose, scratch));
        }
        let PassScratch {
            collisions,
            transforms,
            center_motions,
            rigid_nodes,
            geometries,
            shape_rows,
            grabs: held,
            ..
        } = scratch;
        let geometries = if flexible { &geometries[..] } else { &program.geometries[..] };
        let shape_rows = if flexible { &shape_rows[..] } else { &tuning.shape_rows[..] };
        transforms.resize(transforms.len().max(program.transforms), ModelTransform::ORIGIN);
        debug_assert_eq!(transforms[0], ModelTransform::ORIGIN, "no task writes the avatar's own transform");
        center_motions.resize(center_motions.len().max(program.centers.len()), AFFINE_IDENTITY);
        collisions.colliders.begin(program.colliders.len());
        collisions.nearby.begin(nearby, hands);
        held.goals.clear();
        if pass.mode == PassMode::Reset {
            state.holds.fill(RowHold::default());
        }

        for task in &program.tasks {
            let items = task.items.range();
            match task.kind {
                TaskKind::Nodes => transform_nodes(simd, &program.nodes[items], pose, rigid_nodes, transforms),
                TaskKind::Colliders | TaskKind::Centers if pass.mode == PassMode::Lead => {}
                TaskKind::Colliders => {
                    let colliders = &mut collisions.colliders;
                    colliders.place_colliders(simd, &program.colliders, items.clone(), shape_rows, transforms);
                    if tuning.any.continuous != 0 || globals.contact_capacity != 0 {
                        self.note_sources(pass, items, state, colliders);
                    }
                }
                TaskKind::Centers => self.move_centers(items, transforms, state, center_motions),
                TaskKind::Springs | TaskKind::PhysBones => {
                    let input = PassInput {
                        pass,
                        program,
                        tuning,
                        globals,
                        geometries,
                        center_motions,
                        goals: &[],
                        nearby,
                        hands,
                        prefetcher,
                    };
                    if !grabs.is_empty() {
                        if pass.mode == PassMode::Lead {
                            held.solve_leads(simd, &input, grabs, items, transforms, state, plan.alpha);
                            continue;
                        }
                        held.solve_grabs(simd, &input, grabs, items.clone(), transforms, state);
                    }
                    run_rows(simd, &PassInput { goals: &held.goals, ..input }, items, state, transforms, collisions);
                }
            }
        }
    }

    /// Works out a flexible avatar's geometry and shapes from the pose, as the compiler does from the rest pose.
    #[inline(always)]
    fn flatten_pose(&self, pose: &PoseAtTime, scratch: &mut PassScratch) {
        let program = self.avatar.rig.program();
        let tuning = &*self.avatar.tuning;
        scratch.rigid_nodes.resize(program.involved.len(), RigidNode::default());
        flatten(
            program,
            &mut scratch.rigid_nodes,
            #[inline(always)]
            |index, slot| {
                let local = pose.local(slot);
                let ignores_rotation = tuning.ignores_rotation[index] != 0;
                if ignores_rotation { local.with_rotation(program.involved[index].rest_rotation) } else { local }
            },
        );
        scratch.geometries.resize(program.rows.len(), RowGeometry::default());
        fill_geometry(program, &scratch.rigid_nodes, &mut scratch.geometries);
        scratch.shape_rows.resize(tuning.shape_rows.len(), ShapeRow::default());
        for (index, (operation, settings)) in program.colliders.iter().zip(&tuning.colliders).enumerate() {
            let shape = fold_shape(&settings.local, &scratch.rigid_nodes[operation.involved as usize]);
            scratch.shape_rows[index / LANES].set(index % LANES, &shape);
        }
    }

    /// Notes whose the colliders in `range` are and where they were, and stores where they are for the next tick.
    fn note_sources(&self, pass: &Pass, range: Range<usize>, state: &mut State, colliders: &mut PlacedColliders) {
        for index in range {
            let core = colliders.core(index);
            let stored = std::mem::replace(&mut state.previous_cores[index], core);
            let previous_core = if pass.fresh_cores != 0 { core } else { stored };
            let owner = self.avatar.rig.program().colliders[index].collider;
            colliders.sources[index] = Source { kind: ColliderSource::Rig, owner, part: 0, previous_core };
        }
    }

    /// Finds how the centres in `range` have moved since the last pass.
    #[inline(always)]
    fn move_centers(
        &self,
        range: Range<usize>,
        transforms: &[ModelTransform],
        state: &mut State,
        motions: &mut [Affine],
    ) {
        for index in range {
            let now = transforms[self.avatar.rig.program().centers[index] as usize];
            let before = std::mem::replace(&mut state.centers[index], now);
            if self.avatar.tuning.any.follows_center != 0 {
                motions[index] = motion_between(&before, &now);
            }
        }
    }
}
