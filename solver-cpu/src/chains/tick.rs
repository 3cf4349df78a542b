//! One tick of one strip of joints. The phases are inlined into one kernel, so a joint stays in registers throughout.

use fearless_simd::prelude::*;
use tassel_core::layout::PassMode;

use super::collide::{Collisions, collide};
use super::commit::commit;
use super::constrain::constrain;
use super::input::RowInput;
use super::integrate::{Goal, inertia_now, integrate};
use super::joint::{JointState, rest_bone};
use super::push::Response;
use super::transforms::ModelTransforms;
use crate::prefetch::RowPart;

/// Returns the model transforms that the joints' children hang from.
///
/// The joints are PhysBones if `PHYSBONE`, or else springs. Without a `response`, nothing collides in this pass.
#[inline(always)]
pub fn tick<S: Simd, const PHYSBONE: bool>(
    input: &RowInput<S>,
    parent: &ModelTransforms<S>,
    mut state: JointState,
    response: Option<Response>,
    collisions: &mut Collisions,
) -> ModelTransforms<S> {
    let RowInput { shared, strip, index, .. } = *input;
    debug_assert_eq!(shared.pass.mode, PassMode::Tick);
    debug_assert_eq!(state.physbone.is_some(), PHYSBONE);

    let rest = rest_bone(input, parent);
    let inertia = inertia_now(input, &state.inertia(strip));
    let goal = if PHYSBONE { Goal::of_row(input) } else { None };

    let free_bone = integrate::<S, PHYSBONE>(input, &rest, &inertia, parent.rotation, &state, goal);
    let mut swing = constrain::<S, PHYSBONE>(input, &rest, free_bone, state.strain(strip), goal);
    shared.prefetcher.prefetch_row(strip, index, RowPart::Second);
    if let Some(response) = response {
        collide(input, &state, &mut swing, response, collisions);
    }
    shared.prefetcher.prefetch_row(strip, index, RowPart::Third);
    commit(input, parent, &rest, &inertia, &swing, &mut state)
}
