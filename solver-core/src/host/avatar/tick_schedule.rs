//! When an avatar ticks, at its level of detail.

use tassel_model::exhaustive::{Exhaustive, Smoothing};
use tassel_model::settings;

use crate::host::options::Detail;
use crate::host::trail::Moment;

/// How long colliders take to come and go, in seconds.
const COLLIDER_FADE: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TickSchedule {
    pub detail: Detail,
    /// The world's ticks since the avatar's last.
    pub elapsed: u32,
    /// The length of its next tick and of its last, in the world's ticks.
    pub stride: u32,
    pub last_stride: u32,
    /// The length of the tick that its stored velocities are displacements of; zero before the first.
    pub velocity_seconds: f64,
    /// From 0, without colliders, to 1.
    pub collider_fade: f64,
    /// Whether a pause has turned its velocities into the joints' own axes.
    pub velocities_paused: bool,
    /// Where its output lies, from 0 at the tick before its last to 1 at its last.
    pub alpha: f32,
    /// How many of the world's ticks, from the avatar's last one on, came before its last pass. It is zero unless that
    /// pass was a reset, a resumption or the like, which no sweep may reach behind.
    pub ticks_before_pass: u32,
}

impl Default for TickSchedule {
    fn default() -> Self {
        Self {
            detail: Detail::FULL,
            elapsed: 0,
            stride: 1,
            last_stride: 1,
            velocity_seconds: 0.0,
            collider_fade: 1.0,
            velocities_paused: false,
            alpha: 1.0,
            ticks_before_pass: 0,
        }
    }
}

impl TickSchedule {
    /// Counts the world's tick number `tick`, and returns the stride of the avatar's own if it is due.
    #[inline]
    pub fn count(&mut self, tick: u64, key: u64) -> Option<u32> {
        self.elapsed += 1;
        if self.elapsed < self.stride {
            return None;
        }
        self.elapsed = 0;
        self.ticks_before_pass = 0;
        self.last_stride = self.stride;
        let wanted = self.detail.stride;
        if wanted > 1 {
            // Ticks one short drift into the avatar's own phase, which the golden ratio spreads evenly for any keys.
            let phase = ((key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) * u64::from(wanted)) >> 32;
            let next = if tick % u64::from(wanted) == phase { wanted } else { wanted - 1 };
            self.stride = next.clamp(self.stride - 1, self.stride + 1);
        } else {
            // By one at a time, as smoothing would show a sudden change of its delay as a jump.
            self.stride = (self.stride - 1).max(1);
        }
        Some(self.last_stride)
    }

    /// Takes note of a pass that is none of the world's ticks. It counts as the last of those if it `is_as_last_tick`.
    pub fn note_pass(&mut self, is_as_last_tick: bool) {
        self.ticks_before_pass = self.elapsed + u32::from(!is_as_last_tick);
    }

    /// Where its next sweep starts, as a frame begins: at its last pass, or else at the first moment after that which
    /// trails hold.
    #[inline]
    pub fn sweep_start(&self) -> Moment {
        self.elapsed
            .checked_sub(self.ticks_before_pass)
            .map_or(Moment::InFrame(0.0), |entry| Moment::Past(entry as usize))
    }

    /// Runs a tick of `seconds`. Returns the factor for stored velocities, and the share of contacts that counts.
    #[inline]
    pub fn run(&mut self, seconds: f64) -> (f64, f64) {
        let last = std::mem::replace(&mut self.velocity_seconds, seconds);
        let change = if self.detail.colliders { seconds } else { -seconds };
        self.collider_fade = (self.collider_fade + change * (1.0 / COLLIDER_FADE)).clamp(0.0, 1.0);
        // A velocity is stored as the displacement in a tick, so it grows with the tick.
        let velocity_scale = if last == seconds || last == 0.0 { 1.0 } else { seconds / last };
        (velocity_scale, self.collider_fade * self.collider_fade)
    }

    /// Sets `alpha` for a time `remainder` of a tick after the world's last.
    #[inline]
    pub fn update_alpha(&mut self, smoothing: settings::Smoothing, remainder: f64) {
        let progress = |stride: u32| ((self.elapsed as f32 + remainder as f32) / stride as f32).min(1.0);
        self.alpha = match smoothing.exhaustive() {
            Smoothing::None => 1.0,
            // It arrives just as the next tick does, so that a change of stride neither stalls nor skips.
            Smoothing::Interpolate => progress(self.stride),
            Smoothing::Extrapolate => 1.0 + progress(self.last_stride),
        };
    }

    /// False while it is paused, and once its colliders have faded out.
    #[inline]
    pub fn may_collide(&self) -> bool {
        !self.detail.paused && (self.detail.colliders || self.collider_fade != 0.0)
    }

    /// The longest stride that it may use before its detail changes again.
    pub fn longest_stride(&self) -> u32 {
        self.stride.max(self.detail.stride)
    }
}
