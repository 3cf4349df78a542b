//! An avatar's grabs as a back end is told of them: in a tick, and in the lead that ends a frame.
//!
//! Smoothing shows a chain as it was a tick ago, and so a held one behind its hand. The *lead* makes up for that. It is
//! how far the joints' goals have moved since the moment that is shown, and it is added to the output alone.

use glam::{DAffine3, DVec3};
use tassel_model::build;
use tassel_model::description::Hand;
use tassel_model::exhaustive::{Exhaustive, Smoothing};

use super::avatar::{Avatar, Grab, Holder};
use super::broad_phase::BroadPhase;
use super::frame::FrameInput;
use super::space::{AvatarSpace, Rigid};
use crate::layout::{GrabOp, NONE};
use crate::math::{AFFINE_IDENTITY, affine_from_f64};
use crate::rig::{Program, RigExt};

/// The moment that is shown lies between two ticks, and a lead needs the goals of both.
const TICKS_BEFORE_LEAD: u8 = 2;
/// A lead comes and goes over so many of its avatar's ticks, so that it changes the chain's speed by a quarter.
const EASING_TICKS: f64 = 4.0;

/// Adds the grabs of a tick at `time` in the frame, when the avatar has this `space`.
pub(super) fn add_grabs(
    avatar: &mut Avatar,
    space: &AvatarSpace,
    time: f64,
    broad_phase: &BroadPhase,
    operations: &mut Vec<GrabOp>,
) {
    build::assert_full();
    for grab in &mut avatar.grabs {
        let Some(operation) = following(avatar.rig.program(), grab, space, time, broad_phase) else { continue };
        operations.push(operation);
        grab.ticks = grab.ticks.saturating_add(1).min(TICKS_BEFORE_LEAD);
    }
}

/// For a reset, which clears the goals that leads are made from.
pub(super) fn forget_goals(avatar: &mut Avatar) {
    avatar.released.clear();
    for grab in &mut avatar.grabs {
        grab.ticks = 0;
        grab.lead = 0.0;
    }
}

/// Eases the leads in and out by the time of the frame, and adds those that show.
pub(super) fn add_leads(
    avatar: &mut Avatar,
    frame: &FrameInput,
    broad_phase: &BroadPhase,
    operations: &mut Vec<GrabOp>,
) {
    ease_leads(avatar, frame);
    let (shows_lead, is_a_tick_late) = match frame.settings.smoothing.exhaustive() {
        Smoothing::None => (false, false),
        Smoothing::Interpolate => (true, true),
        Smoothing::Extrapolate => (true, false),
    };
    let program = avatar.rig.program();
    let space = &avatar.trajectory.now;
    let follows = !avatar.schedule.detail.paused && !space.is_vanished();
    let coast = |grab: &Grab| is_a_tick_late.then(|| coasting(program, grab));
    let lead = |grab: &Grab| if follows { following(program, grab, space, 1.0, broad_phase) } else { coast(grab) };
    let held = avatar.grabs.iter().filter(|grab| shows_lead && grab.lead > 0.0);
    operations.extend(held.filter_map(|grab| Some(GrabOp { lead: grab.lead, ..lead(grab)? })));
    operations.extend(avatar.released.iter().filter_map(|grab| Some(GrabOp { lead: grab.lead, ..coast(grab)? })));
}

fn ease_leads(avatar: &mut Avatar, FrameInput { ticks, .. }: &FrameInput) {
    let passed = f64::from(ticks.count) + ticks.dropped as f64 + ticks.remainder - ticks.start.remainder;
    let step = (passed.max(0.0) / (EASING_TICKS * f64::from(avatar.schedule.stride))) as f32;
    if !avatar.schedule.detail.paused {
        for grab in avatar.grabs.iter_mut().filter(|grab| grab.ticks >= TICKS_BEFORE_LEAD) {
            grab.lead = (grab.lead + step).min(1.0);
        }
    }
    let program = avatar.rig.program();
    let root_of = |grab: &Grab| program.root_of(program.cell_of_node[grab.node]);
    avatar.released.retain_mut(|ended| {
        ended.lead -= step;
        // A new grab of the same strand writes goals of its own.
        let is_replaced = avatar.grabs.iter().any(|grab| grab.ticks > 0 && root_of(grab) == root_of(ended));
        ended.lead > 0.0 && !is_replaced
    });
}

/// A grab without its holder.
fn coasting(program: &Program, grab: &Grab) -> GrabOp {
    let cell = program.cell_of_node[grab.node];
    GrabOp {
        cell,
        root: program.root_of(cell),
        fraction: grab.fraction,
        owner: NONE,
        palm: 0,
        firm: (grab.firm || grab.holds_spring).into(),
        lead: 0.0,
        coasts: 1,
        to_avatar: AFFINE_IDENTITY,
    }
}

/// A grab with its holder at `time` in the frame.
fn following(
    program: &Program,
    grab: &Grab,
    space: &AvatarSpace,
    time: f64,
    broad_phase: &BroadPhase,
) -> Option<GrabOp> {
    let (owner, palm, to_avatar) = match grab.holder {
        Holder::Point { now, before, .. } => {
            let holder = Rigid { position: before.lerp(now, time) + grab.offset, ..Rigid::default() };
            (NONE, 0, space.matrix_from(&holder, 1.0, DVec3::ONE))
        }
        Holder::Hand { avatar, hand } => {
            let owner = avatar.to_bits() as u32;
            let proxy = broad_phase.proxy(owner as usize)?;
            let other = proxy.before.towards(&proxy.now, time);
            let to_avatar = space.matrix_from(&other.in_world(), other.size, other.mirror);
            let palm = if hand == Hand::Left { 0 } else { proxy.second_hand };
            (owner, palm, to_avatar * DAffine3::from_translation(grab.offset))
        }
    };
    Some(GrabOp { owner, palm, coasts: 0, to_avatar: affine_from_f64(&to_avatar), ..coasting(program, grab) })
}
