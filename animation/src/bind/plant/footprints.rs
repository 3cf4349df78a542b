//! Where on the floor a foot goes.
//!
//! The avatar's ankle is the source's, scaled, plus an offset x. While the foot is down x must hold still, so that the
//! foot moves only as the source's does, even in a walk on the spot. In the air x should be d, which gives the
//! retargeted pose. So x minimises Σ dt·|xᵢ − dᵢ|² + (τ²/dt)·|xᵢ₊₁ − xᵢ − rᵢ|², where the time τ is long on the floor
//! and short in the air, and r is what a roll about the ball of the foot needs. No threshold can make that pop.

use glam::{DVec3, Vec3Swizzles};

use super::foot::Step;
use super::times::Moment;

/// τ in the air and on the floor, in seconds.
const LOOSE: f64 = 0.06;
const HELD: f64 = 300.0;
/// The seconds that a jump between two keys counts as.
const JUMP: f64 = 0.004;

/// Sets the level part of each step's goal. With `is_loop` the last offset is the first.
pub(super) fn hold(steps: &mut [Step], moments: &[Moment], is_loop: bool) {
    let seconds = |span: usize| moments[span + 1].seconds_since(moments[span]).max(JUMP);
    let link = |(span, pair): (usize, &[Step])| {
        let contact = pair[0].contact.min(pair[1].contact);
        let time = LOOSE * libm::pow(HELD / LOOSE, contact);
        let roll = (pair[0].overhang - pair[1].overhang).xz() * pair[0].on_ball.midpoint(pair[1].on_ball);
        (time * time / seconds(span), roll)
    };
    let links: Vec<_> = steps.windows(2).enumerate().map(link).collect();

    // Forwards, each offset becomes the best for the steps up to it, with the weight of all that speaks for it.
    let mut offsets: Vec<_> = steps.iter().map(|step| (step.retargeted[2] - step.guide).xz()).collect();
    let mut weights = vec![JUMP; steps.len()];
    for (span, &(stiffness, roll)) in links.iter().enumerate() {
        let passed_on = weights[span] * stiffness / (weights[span] + stiffness);
        weights[span + 1] = seconds(span) + passed_on;
        offsets[span + 1] = offsets[span + 1].lerp(offsets[span] + roll, passed_on / weights[span + 1]);
    }
    // Backwards, the later steps have their say.
    for (span, &(stiffness, roll)) in links.iter().enumerate().rev() {
        offsets[span] = offsets[span].lerp(offsets[span + 1] - roll, stiffness / (weights[span] + stiffness));
    }

    if is_loop {
        // The gap between the ends is made up where the foot is loosest, which is in the air.
        let gap = offsets[links.len()] - offsets[0];
        let slack: f64 = links.iter().map(|(stiffness, _)| stiffness.recip()).sum();
        let mut share = -0.5;
        for (index, offset) in offsets.iter_mut().enumerate() {
            *offset -= gap * share;
            share += links.get(index).map_or(0.0, |(stiffness, _)| stiffness.recip() / slack);
        }
    }
    for (step, offset) in steps.iter_mut().zip(offsets) {
        step.goal = DVec3::new(step.guide.x + offset.x, step.goal.y, step.guide.z + offset.y);
    }
}
