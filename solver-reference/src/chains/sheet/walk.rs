//! A sheet's tick, from its waist to its hem.

use tassel_core::layout::NONE;
use tassel_core::rig::NodeRef;

use super::inside::Inside;
use super::panels::SheetTick;
use super::settle::{Settling, Touch, pace};
use super::strand::Strand;
use crate::chains::collide::{Collisions, collide};
use crate::chains::commit::commit;
use crate::chains::constrain::{Swing, constrain};
use crate::chains::input::{JointInput, PassInput};
use crate::chains::integrate::{inertia, integrate};
use crate::chains::joint::JointState;
use crate::chains::push::Response;
use crate::chains::runner::Runner;
use crate::chains::tick::tick;

/// Every pass finds a sheet's anchor and its colliders, so that the next tick sees only their motion since this pass.
pub fn begin_sheet<'a>(runner: &mut Runner<'a>, index: usize) -> SheetTick<'a> {
    let input = runner.input;
    let sheet = &input.context.avatar.rig.description().sheets[index];
    let grid = &input.anatomy().sheets.list[index];
    let anchor_motion =
        runner.motion_of(NodeRef { node: grid.anchor.map_or(NONE, |node| node as u32), animated: false });
    let colliders = runner.place_colliders(grid.chain, &sheet.colliders);
    let settings = &input.context.frame.settings;
    SheetTick {
        sheet,
        grid,
        inside: Inside::new(colliders, (input.pass.fresh_cores == 0).then_some(anchor_motion), input.sixtieths()),
        anchor_motion,
        facing: f64::from(grid.facing) * input.skeleton.handedness(grid.strands[0][0]),
        slop: settings.contact_slop.into(),
        fade: f64::from(input.pass.contact_share / settings.contact_correction).sqrt(),
        waist: Vec::new(),
    }
}

pub fn tick_sheet(runner: &mut Runner, mut sheet: SheetTick, states: &mut [JointState]) {
    let pass_input = runner.input;
    let joints = &pass_input.anatomy().joints;
    let grid = sheet.grid;
    let mut strands = vec![Strand::default(); grid.strands.len()];
    for depth in 0..grid.depths() {
        let mut begun = Vec::new();
        for (number, strand) in strands.iter_mut().enumerate() {
            let Some(&node) = grid.strands[number].get(depth) else { continue };
            let Some(joint) = joints.of_node[node] else {
                strand.head = runner.transforms.swung(Some(node)).position;
                continue;
            };
            let (input, collisions) = runner.begin_joint(joint, states);
            *strand = match input.swings {
                true => Strand::swinging(&predict(&input, &states[joint]), sheet.sheet.thickness.into()),
                false => Strand { head: input.rest.head, size: input.rest.size, ..Strand::default() },
            };
            begun.push((number, joint, input, collisions));
        }

        let touches = match pass_input.pass.contact_share > 0.0 {
            true => sheet.touches(depth, &strands),
            false => vec![Touch::default(); strands.len()],
        };
        for (number, joint, input, mut collisions) in begun {
            let state = &mut states[joint];
            if input.swings {
                tick_in_sheet(pass_input, &sheet, &input, &touches[number], &mut collisions, state);
            } else {
                tick(&input, &mut collisions, state);
                state.calm_seconds = 0.0;
            }
            runner.end_joint(joint, &input, &collisions, state);
            strands[number] = Strand { head: state.tail, ..Strand::default() };
        }
    }
}

/// The first two phases of a joint's tick, which change no state.
fn predict<'a>(input: &'a JointInput<'a>, state: &JointState) -> Swing<'a> {
    constrain(input, integrate(input, &inertia(input, state), state), state)
}

fn tick_in_sheet(
    PassInput { pass, context, .. }: &PassInput,
    sheet: &SheetTick,
    input: &JointInput,
    touch: &Touch,
    collisions: &mut Collisions,
    state: &mut JointState,
) {
    let last_tail = inertia(input, state).tail;
    let carried = sheet.anchor_motion.transform_point3(state.tail);
    // A hand must be able to drag the tails around the one that it holds.
    let movement = sheet.inside.movement.filter(|_| pass.contact_share > 0.0 && pass.grabs.is_empty());
    let movement = movement.map(|movement| movement.max(carried.distance(last_tail)));
    let response = Response { share: context.frame.settings.contact_correction.into(), ..collisions.response };
    let settling = Settling { carried, movement, response, pace: pace(sheet.fade, sheet.grid.is_split) };

    let mut swing = predict(input, state);
    let touched = settling.settle(&mut swing, touch, state);
    let on_inside = touch.longer().map(|push| {
        let collider = &sheet.inside.colliders[push.collider].placed;
        (collider.identity, collider.shape.surface(swing.bone().end))
    });
    collide(&mut swing, state.bone_segment(), collisions);
    if !collisions.contacts.is_empty() {
        // It may have been pushed into a leg, and must be free to come out again.
        state.calm_seconds = 0.0;
    }
    collisions.contacts.splice(..0, on_inside);

    state.store_previous();
    commit(&swing, state);
    state.velocity = state.tail - last_tail;
    settling.rub(f64::from(sheet.sheet.friction) * touched, state);
}
