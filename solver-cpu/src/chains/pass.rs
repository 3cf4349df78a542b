//! One run over an avatar's tasks, in the order that the compiler gave them.

use std::ops::Range;

use fearless_simd::Simd;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::broad_phase::Neighbours;
use tassel_core::host::plan::Plan;
use tassel_core::layout::*;
use tassel_core::math::{AFFINE_IDENTITY, Affine, Quaternion};
use tassel_core::rig::{RigExt, State};
use tassel_model::build;

use super::collide::Collisions;
use super::colliders::{PlacedColliders, Source};
use super::flatten::Flattened;
use super::grab::GrabScratch;
use super::input::{Nearby, PassInput};
use super::rows::run_rows;
use super::sheet::{SheetScratch, run_sheet};
use super::swing_row::SwingRow;
use super::transforms::{PoseAtTime, motion_between, transform_nodes};
use crate::pose::Hands;
use crate::prefetch::Prefetcher;
use crate::simd::run_kernel;

/// What a pass works out and forgets. Each thread reuses one from avatar to avatar, so it stays in the cache.
#[derive(Debug, Default)]
pub struct PassScratch {
    pub collisions: Collisions,
    swings: SwingRow,
    sheet: SheetScratch,
    transforms: Vec<ModelTransform>,
    center_motions: Vec<Affine>,
    pub flattened: Flattened,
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
    pub neighbours: Neighbours<'a>,
    pub prefetcher: &'a Prefetcher,
}

impl Passes<'_> {
    /// So many `ticks` of the plan come before it.
    #[inline(always)]
    pub fn run_pass<S: Simd>(
        &self,
        simd: S,
        pass: &Pass,
        ticks: u32,
        pose: &PoseAtTime,
        state: &mut State,
        scratch: &mut PassScratch,
    ) {
        let Self { avatar, plan, globals, hands, neighbours, prefetcher } = *self;
        let program = avatar.rig.program();
        let tuning = &*avatar.tuning;
        let neighbours = neighbours.in_tick(ticks as usize).filter(|_| pass.mode == PassMode::Tick);
        let nearby = &Nearby { listed: &plan.nearby[pass.nearby.range()], neighbours };
        let grabs = &plan.grabs[pass.grabs.range()];
        let flexible = plan.flags & PLAN_FLEXIBLE != 0;

        let PassScratch { collisions, swings, sheet, transforms, center_motions, flattened, grabs: held, .. } = scratch;
        let (links, geometries, shape_rows) = if flexible {
            run_kernel!(simd, flattened.fill(simd, avatar, pose));
            (&flattened.links[..], &flattened.geometries[..], &flattened.shape_rows[..])
        } else {
            (&[][..], &program.geometries[..], &tuning.shape_rows[..])
        };
        transforms.resize(transforms.len().max(program.transforms), ModelTransform::ORIGIN);
        debug_assert_eq!(transforms[0], ModelTransform::ORIGIN, "no task writes the avatar's own transform");
        center_motions.resize(center_motions.len().max(program.centers.len()), AFFINE_IDENTITY);
        collisions.colliders.begin(program.colliders.len());
        if !nearby.is_empty() {
            run_kernel!(simd, collisions.nearby.begin(simd, pass, nearby, hands, tuning.any.continuous != 0));
        }
        held.goals.clear();
        if pass.mode == PassMode::Reset {
            state.holds.fill(RowHold::default());
        }

        for task in &program.tasks {
            let items = task.items.range();
            match task.kind {
                TaskKind::Nodes => transform_nodes(simd, &program.nodes[items], pose, links, transforms),
                TaskKind::Colliders | TaskKind::Centers if pass.mode == PassMode::Lead => {}
                TaskKind::Colliders => {
                    let colliders = &mut collisions.colliders;
                    colliders.place_colliders(simd, &program.colliders, items.clone(), shape_rows, transforms);
                    if tuning.keeps_cores() || globals.contact_capacity != 0 {
                        self.note_sources(pass, items, state, colliders);
                    }
                }
                TaskKind::Centers => self.move_centers(items, transforms, state, center_motions),
                TaskKind::Springs | TaskKind::PhysBones | TaskKind::Sheet => {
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
                        build::assert_full();
                        if pass.mode == PassMode::Lead {
                            held.solve_leads(simd, &input, grabs, items, transforms, state, plan.alpha);
                            continue;
                        }
                        held.solve_grabs(simd, &input, grabs, items.clone(), transforms, state);
                    }
                    let input = PassInput { goals: &held.goals, ..input };
                    if task.kind == TaskKind::Sheet
                        && run_sheet(simd, &input, task.items, state, transforms, sheet, collisions)
                    {
                        continue;
                    }
                    run_rows(simd, &input, items, state, transforms, swings, collisions);
                }
            }
        }
    }

    /// Notes whose the colliders in `range` are and where they were, and stores where they are for the next tick.
    fn note_sources(&self, pass: &Pass, range: Range<usize>, state: &mut State, colliders: &mut PlacedColliders) {
        build::assert_full();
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
            if self.avatar.tuning.any.follows_center | self.avatar.tuning.any.in_sheet != 0 {
                motions[index] = motion_between(&before, &now);
            }
        }
    }
}
