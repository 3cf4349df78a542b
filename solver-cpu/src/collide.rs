//! One strip's tick: forces, length and limit, and then each collider in turn.

use fearless_simd::prelude::*;
use glam::Vec3;
use tassel_core::layout::*;

use crate::force::{Hanging, Inertia, RowInput};
use crate::limit::Limit;
use crate::obstacle::{ObstacleRow, Probe};
use crate::rows::Rows;
use crate::swing::{Response, Sweep, Swing};
use crate::wide::{Float, Strip, at_least, between, each_lane};

/// Skips the tests that clearly miss, and takes the first that may not. Lanes in `swept` miss nothing.
#[inline(always)]
fn next_near<S: Simd>(
    strip: Strip<S>,
    tests: &mut std::slice::Iter<LaneRef>,
    obstacles: &[ObstacleRow],
    probe: &Probe<S>,
    [swinging, swept]: [u32; 2],
) -> Option<(usize, u32)> {
    for test in tests {
        let (bits, (row, lane)) = (strip.bits(test.lanes) & swinging, row_and_lane(test.index));
        let skipped = Strip::<S>::WIDTH < LANES && bits == 0;
        if !skipped && (probe.near(&obstacles[row], lane) | swept) & bits != 0 {
            return Some((test.index as usize, bits));
        }
    }
    None
}

impl Rows<'_> {
    /// Forces, length, limit and colliders, for the lanes in `swinging`. Also returns the new slack.
    #[inline(always)]
    #[allow(clippy::too_many_arguments, reason = "they are registers of one inlined kernel")]
    pub(crate) fn swing<'l, S: Simd, const PHYSBONE: bool, const LIMITED: bool, const EXTRAS: bool>(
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
            slack *= strip.load(&rates.slack_keep);
            // Keeps it from fading into denormals, which are slow.
            slack = slack.abs().simd_gt(1e-7).select(slack, zero);
            let (natural, wanted) = (one + slack, distance / length);
            let eased = natural + (wanted - natural) * strip.load(&rates.stretch_motion);
            swing.stretch = between::<S>(grabbed.select(wanted, eased), swing.stretch_range);
        }
        swing.place_tail();
        self.ahead.fetch_row::<S, 1>(strip, index);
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
        if !self.around.nearby.is_empty() {
            let reach = swing.length * swing.stretch_range[1] + at_least::<S>(swing.radius, swing.head_radius);
            self.obstacles.select(strip, masks, swing.head, reach, self.around);
        }
        let (globals, share) = (self.globals, self.around.pass.contact_share);
        let whole = !PHYSBONE && share == 1.0 && globals.contact_slop == 0.0 && globals.max_contact_push >= 1e30;
        let response = Response { globals, share, whole };
        let lists = [&program.refs[program.rows[index].tests.range()], &self.obstacles.tests[..]];
        let continuous = if EXTRAS { strip.bits(masks.continuous) } else { 0 };
        let (rounds, stride) = (2 * self.globals.contact_passes as usize, if lists[1].is_empty() { 2 } else { 1 });
        let (mut round, mut tests) = (0, lists[0].iter());
        loop {
            let Some((found, bits)) =
                next_near(strip, &mut tests, &self.obstacles.rows, &swing.probe(), [swinging, continuous])
            else {
                round += stride;
                if round >= rounds {
                    return;
                }
                tests = lists[round % 2].iter();
                continue;
            };
            let (lanes, obstacle) = (strip.mask(bits), self.obstacles.rows[found / LANES].obstacle(found % LANES));
            let mut sweep = None;
            if bits & continuous != 0 {
                let previous_core = &self.obstacles.origins[found].previous_core;
                sweep = Some(Sweep {
                    lanes: strip.mask(bits & continuous),
                    tail: stored.tail,
                    bone: stored.bone,
                    previous_core,
                });
            }
            let Some(push) = swing.test(&obstacle, lanes, sweep, response) else { continue };
            let hit = lanes & push.distance.simd_gt(0.0);
            if !hit.any_true() {
                continue;
            }
            swing.apply(hit, &push);
            if EXTRAS && self.globals.contact_capacity != 0 {
                let points = swing.head.lerp(swing.tail, push.fraction);
                for lane in each_lane(hit.to_bitmask() as u32) {
                    let node = program.node_at(index * LANES + strip.first() + lane);
                    let point = obstacle.surface(Vec3::from(points.lane(lane)));
                    self.contacts.add(node, &self.obstacles.origins[found], point, self.globals);
                }
            }
        }
    }
}
