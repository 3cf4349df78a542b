//! A run of avatars that one thread takes through a phase of the frame.

use fearless_simd::{Level, Simd};
use tassel_core::host::avatar::Avatar;
use tassel_core::host::broad_phase::{BroadPhase, Proxy};
use tassel_core::host::frame::FrameInput;
use tassel_core::host::plan::Plan;
use tassel_core::host::solver::Planning;
use tassel_core::layout::{PLAN_FRESH_HANDS, PLAN_HANDS, PLAN_STILL_HANDS};
use tassel_core::rig::RigExt;

use crate::ahead::{Ahead, fetch_all, fetch_headers, fetch_input};
use crate::body::{AvatarState, Canvas};
use crate::hands::Hands;
use crate::pass::{Passes, Scratch};

/// Like `fearless_simd::dispatch`, without a copy of every kernel for SSE4.2, which would gain nothing.
macro_rules! dispatch {
    ($level:expr, $simd:ident => $work:expr) => {{
        #[cfg(target_arch = "x86_64")]
        match $level {
            Level::Avx512($simd) => $simd.vectorize(#[inline(always)] || $work),
            Level::Avx2($simd) => $simd.vectorize(#[inline(always)] || $work),
            other => {
                let $simd = other.as_sse2().expect("every x86-64 processor has SSE2");
                $simd.vectorize(#[inline(always)] || $work)
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!($level, $simd => $work)
    }};
}

/// One task's scratch memory, and what it found. Aligned so that no two share a cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
pub struct Worker {
    plan: Plan,
    pub scratch: Scratch,
    canvas: Canvas,
    pub planning: Planning,
    pub awake: usize,
    pub ticks: usize,
}

impl Worker {
    pub fn clear(&mut self) {
        self.planning.clear();
        self.scratch.contacts.list.clear();
        (self.awake, self.ticks, self.scratch.contacts.dropped) = (0, 0, 0);
    }
}

pub struct Batch<'a> {
    /// The index of its first avatar.
    pub first: usize,
    pub avatars: &'a mut [Option<Avatar>],
    pub bodies: &'a mut [AvatarState],
    pub worker: &'a mut Worker,
}

impl Batch<'_> {
    /// The first phase, where avatars may meet: poses them, and publishes their hands and bounds.
    pub fn publish(self, level: Level, frame: &FrameInput, hands: &mut [Hands], proxies: &mut [Option<Proxy>]) {
        dispatch!(level, simd => self.publish_with(simd, frame, hands, proxies));
    }

    /// The second phase; or both at once, while each avatar is in the cache, where none can meet anything.
    pub fn solve(self, level: Level, frame: &FrameInput, broad_phase: &BroadPhase, hands: &[Hands]) {
        dispatch!(level, simd => self.solve_with(simd, frame, broad_phase, hands));
    }

    #[inline(always)]
    fn publish_with<S: Simd>(self, simd: S, frame: &FrameInput, hands: &mut [Hands], proxies: &mut [Option<Proxy>]) {
        for (offset, body) in self.bodies.iter_mut().enumerate() {
            if let [Some(next), later @ ..] = &self.avatars[offset + 1..]
                && !body.asleep
            {
                fetch_all(&later[..later.len().min(1)]);
                fetch_input(next, frame.hands);
                fetch_all(&proxies[offset + 1..][..1]);
                fetch_all(if frame.hands { &hands[offset + 1].parts[..] } else { &[] });
            }
            let Some(avatar) = &mut self.avatars[offset] else {
                proxies[offset] = None;
                continue;
            };
            begin(simd, self.first + offset, avatar, body, frame, self.worker);
            if avatar.flags & (PLAN_HANDS | PLAN_STILL_HANDS) == PLAN_HANDS {
                let fresh = avatar.flags & PLAN_FRESH_HANDS != 0;
                hands[offset].publish(
                    simd,
                    avatar.rig.program(),
                    body.pose(avatar),
                    fresh,
                    &mut self.worker.canvas.matrices,
                );
            }
            avatar.update_proxy(&mut proxies[offset]);
        }
    }

    #[inline(always)]
    fn solve_with<S: Simd>(self, simd: S, frame: &FrameInput, broad_phase: &BroadPhase, hands: &[Hands]) {
        let (globals, worker) = (frame.globals(), self.worker);
        let (mut avatars, mut bodies) = (self.avatars.iter_mut(), self.bodies.iter_mut());
        for index in self.first.. {
            let (Some(avatar), Some(body)) = (avatars.next(), bodies.next()) else { return };
            let Some(avatar) = avatar else { continue };
            let mut ahead = Ahead::default();
            if let ([Some(next), later @ ..], [next_body, later_bodies @ ..]) = (avatars.as_slice(), bodies.as_slice())
                && !next_body.asleep
            {
                fetch_all(later.get(1..2).unwrap_or_default());
                if let Some(Some(after)) = later.first()
                    && after.rig.identity() != next.rig.identity()
                {
                    fetch_headers(after);
                }
                fetch_all(&later_bodies[..later.len().min(1)]);
                fetch_all(broad_phase.proxies.get(index + 1..index + 2).unwrap_or_default());
                ahead = next_body.fetch(avatar, next);
            }
            if !frame.surrounded {
                begin(simd, index, avatar, body, frame, worker);
            }
            avatar.plan(index, body.asleep, frame, broad_phase, &mut worker.plan);
            worker.scratch.contacts.avatar = index as u32;
            body.solve(
                simd,
                &Passes { avatar, plan: &worker.plan, globals: &globals, hands, ahead },
                &mut worker.scratch,
                &mut worker.canvas,
            );
            worker.planning.crowded += usize::from(worker.plan.crowded);
            worker.awake += usize::from(!body.asleep);
            worker.ticks += body.ticks as usize;
        }
    }
}

#[inline(always)]
fn begin<S: Simd>(
    simd: S,
    index: usize,
    avatar: &mut Avatar,
    body: &mut AvatarState,
    frame: &FrameInput,
    worker: &mut Worker,
) {
    if let Some(node) = avatar.begin_frame(frame) {
        worker.planning.refused.push((index, node));
    }
    body.pose_avatar(simd, avatar);
}
