//! Closes the seam of a cycle, in position and in speed. Cycles here have their last frame as well as their first.

use glam::{DQuat, DVec3};

use super::tree::Tree;
use crate::Transform;

/// A node's speed may change at the seam by this share of the most that it does elsewhere, which leaves room for the
/// rounding of whatever plays the clip.
const SEAM_SHARE: f64 = 0.98;
/// A change of speed at the seam that is this many times any other is a jump.
const JUMP: f64 = 1.5;
/// A change of a frame's move by less than this many metres is rounding.
const ROUNDING: f64 = 1e-6;

/// A change of a transform's translation, rotation (as an axis times an angle) and scale.
type Change = [DVec3; 3];

fn change(from: &Transform, to: &Transform) -> Change {
    if from == to {
        return [DVec3::ZERO; 3];
    }
    let (from, to) = (from.parts(), to.parts());
    let turn = if from.1 == to.1 { DQuat::IDENTITY } else { to.1 * from.1.inverse() };
    [to.0 - from.0, (if turn.w < 0.0 { -turn } else { turn }).to_scaled_axis(), to.2 - from.2]
}

/// What does not change keeps its bits, so that it gets no keys.
fn apply(local: &mut Transform, change: Change, share: f64) {
    let (translation, rotation, scale) = local.parts();
    local.translation = (translation + change[0] * share).as_vec3().into();
    if change[1] * share != DVec3::ZERO {
        local.rotation = (DQuat::from_scaled_axis(change[1] * share) * rotation).as_quat().into();
    }
    local.scale = (scale + change[2] * share).as_vec3().into();
}

fn less(a: Change, b: Change) -> Change {
    std::array::from_fn(|part| a[part] - b[part])
}

/// How a node's velocity changes at `frame` of a closed cycle.
fn kink(frames: &[Vec<Transform>], node: usize, frame: usize) -> Change {
    let before = if frame == 0 { frames.len() - 2 } else { frame - 1 };
    less(change(&frames[frame][node], &frames[frame + 1][node]), change(&frames[before][node], &frames[frame][node]))
}

/// Makes the last frame the first, by spreading the gap evenly over the cycle, and eases the jump in speed that is left.
///
/// `previous` is the frame before the first, which tells how the speed really changed there. Without it, the seam may
/// have as sharp a change as any other frame. The jump is eased over `easing` frames on each side; at 0 it stays.
pub(super) fn close(frames: &mut [Vec<Transform>], previous: Option<&[Transform]>, easing: f64) {
    let last = frames.len() - 1;
    let reach = (easing as usize).min(last / 2);
    for node in 0..frames[0].len() {
        let first = frames[0][node];
        let real = previous.map(|before| less(change(&first, &frames[1][node]), change(&before[node], &first)));
        let gap = change(&frames[last][node], &first);
        if gap != [DVec3::ZERO; 3] {
            // The two ends meet half way, so that no frame moves by more than half of the gap.
            (0..last).for_each(|frame| apply(&mut frames[frame][node], gap, frame as f64 / last as f64 - 0.5));
        }
        frames[last][node] = frames[0][node];
        if easing == 0.0 {
            continue;
        }

        let seam = kink(frames, node, 0);
        let allowed = real.unwrap_or_else(|| {
            let sizes = (1..last).map(|frame| kink(frames, node, frame).map(DVec3::length));
            let most = sizes.fold(DVec3::ZERO, |most, sizes| most.max(sizes.into()));
            std::array::from_fn(|part| seam[part].clamp_length_max(most[part]))
        });
        ease(frames, node, less(seam, allowed), reach.max(1));
    }
}

/// Takes `kink` out of a node's change of velocity at the seam, by moving the `reach` frames on each side of it.
///
/// They move by a cubic that falls to zero, and whose first step down is half of the kink on each side.
fn ease(frames: &mut [Vec<Transform>], node: usize, kink: Change, reach: usize) {
    let last = frames.len() - 1;
    let cubic = |distance: usize| (1.0 - distance as f64 / reach as f64).powi(3);
    for distance in (0..reach).filter(|_| kink != [DVec3::ZERO; 3]) {
        for frame in [distance, last - distance] {
            apply(&mut frames[frame][node], kink, 0.5 * cubic(distance) / (1.0 - cubic(1)));
        }
    }
}

/// Whether the body's speed changes far more at the seam of a closed cycle than any of its nodes' does elsewhere.
pub(super) fn jumps_in_speed(frames: impl Iterator<Item = Vec<Transform>>, tree: &Tree) -> bool {
    let mut paths: Vec<Vec<DVec3>> = frames.map(|frame| positions(&frame, tree)).collect();
    paths.pop();
    let sharpest = |frame| (0..paths[0].len()).map(|node| bend(&paths, node, frame)).fold(0.0, f64::max);
    sharpest(0) > JUMP * (1..paths.len()).map(sharpest).fold(ROUNDING, f64::max)
}

fn positions(frame: &[Transform], tree: &Tree) -> Vec<DVec3> {
    tree.worlds(frame).iter().map(|world| world.translation).collect()
}

/// How much a node's velocity in the world changes at `frame`. `paths` has each frame's positions but the last's.
fn bend(paths: &[Vec<DVec3>], node: usize, frame: usize) -> f64 {
    let [before, at, after] = [paths.len() - 1, 0, 1].map(|offset| paths[(frame + offset) % paths.len()][node]);
    (before + after - 2.0 * at).length()
}

/// Rounds the seam's own frame off, as little as will do, until no node's speed in the world changes more there than
/// at some other frame. A clip's keys are corners, and the first may be the sharpest.
pub(super) fn round_off(frames: &mut [Vec<Transform>], tree: &Tree) {
    let last = frames.len() - 1;
    let mut paths: Vec<Vec<DVec3>> = frames[..last].iter().map(|frame| positions(frame, tree)).collect();
    let first = frames[0].clone();
    let kinks: Vec<Change> = (0..first.len()).map(|node| kink(frames, node, 0)).collect();
    for share in [1.0 / 32.0, 1.0 / 16.0, 0.125, 0.25, 0.375, 0.5, 0.75, 1.0] {
        let is_smooth = |node: usize| {
            let seam = bend(&paths, node, 0);
            seam < ROUNDING || (1..last).any(|frame| seam <= SEAM_SHARE * bend(&paths, node, frame))
        };
        if last < 3 || (0..first.len()).all(is_smooth) {
            return;
        }
        for (node, kink) in kinks.iter().enumerate() {
            (frames[0][node], frames[last][node]) = (first[node], first[node]);
            ease(frames, node, kink.map(|part| part * share), 1);
        }
        paths[0] = positions(&frames[0], tree);
    }
    // No corner was the cause: a chain whips round just then, as it would in any cycle.
    frames[last].clone_from(&first);
    frames[0] = first;
}
