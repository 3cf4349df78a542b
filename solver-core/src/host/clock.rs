//! Turns frames of any length into fixed ticks.

use tassel_model::settings::Settings;

use crate::layout::TRAIL_TICKS;

/// A longer frame drops its time all the same, and this keeps the count of ticks finite.
const LONGEST_FRAME: f64 = 1e9;
/// In frames. It keeps the times of a very short frame finite.
const LONGEST_SPACING: f64 = 1e6;

/// The world's time, in ticks. Substeps are ticks too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clock {
    /// Ticks run so far.
    pub ticks: u64,
    /// The share of a tick that has passed since the last one.
    pub remainder: f64,
    /// Seconds simulated so far, which gusts follow.
    pub seconds: f64,
    /// The `count` and `spacing` of the last frame's [`Ticks`], which trails take in at the start of the next.
    pub last_count: u32,
    pub last_spacing: f64,
}

/// The ticks of one frame. Times run from 0 at the last frame to 1 at this one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ticks {
    /// The clock before the first of them.
    pub start: Clock,
    /// Whether time passes. It may, and still be too little for a tick.
    pub advances: bool,
    pub count: u32,
    /// Ticks that were due before these, and are not run.
    pub dropped: u64,
    pub seconds_each: f64,
    /// The time from one tick to the next.
    pub spacing: f64,
    /// The share of a tick that is left after the last.
    pub remainder: f64,
}

/// Ticks a second, with substeps.
pub fn ticks_per_second(settings: &Settings) -> f64 {
    f64::from(settings.tick_rate) * f64::from(settings.substeps)
}

impl Clock {
    /// Takes a frame of `dt` seconds. One that is zero, below zero or not finite advances nothing.
    pub fn advance(&mut self, dt: f64, settings: &Settings) -> Ticks {
        if !(dt > 0.0 && dt.is_finite()) {
            return self.stand_still(settings);
        }
        let dt = dt.min(LONGEST_FRAME);
        let rate = ticks_per_second(settings);
        // Rounding in the caller's f32 must neither skip a tick nor double one, however long the world runs.
        let span = snap(dt * rate, 1e-6 * dt * rate);
        let total = snap(self.remainder + span, 1e-4);
        let allowed = snap(f64::from(settings.max_catch_up) * rate / 60.0, 1e-6).ceil().max(settings.substeps.into());
        let count = total.floor().min(allowed);
        let ticks = Ticks {
            start: *self,
            advances: true,
            count: count as u32,
            dropped: (total.floor() - count) as u64,
            seconds_each: 1.0 / rate,
            spacing: (1.0 / span).min(LONGEST_SPACING),
            remainder: total - total.floor(),
        };
        *self = Self {
            ticks: self.ticks.wrapping_add(count as u64),
            remainder: ticks.remainder,
            seconds: self.seconds + count / rate,
            last_count: ticks.count,
            last_spacing: ticks.spacing,
        };
        ticks
    }

    /// Whether frames could have led to it, which one from a snapshot must show.
    pub fn is_sound(&self) -> bool {
        (0.0..1.0).contains(&self.remainder)
            && self.seconds.is_finite()
            && (0.0..=LONGEST_SPACING).contains(&self.last_spacing)
    }

    /// The times of the last frame's ticks in that frame, latest first, as far back as a trail goes.
    #[inline]
    pub fn past_times(&self) -> impl DoubleEndedIterator<Item = f64> + ExactSizeIterator {
        let time = |age: u32| (1.0 - (self.remainder + f64::from(age)) * self.last_spacing).clamp(0.0, 1.0);
        (0..self.last_count.min(TRAIL_TICKS)).map(time)
    }

    /// A frame in which no time passes.
    fn stand_still(&self, settings: &Settings) -> Ticks {
        Ticks {
            start: *self,
            seconds_each: 1.0 / ticks_per_second(settings),
            remainder: self.remainder,
            ..Ticks::default()
        }
    }
}

impl Ticks {
    /// The world's count of ticks before the one at `index` among these.
    #[inline]
    pub fn number(&self, index: u32) -> u64 {
        self.start.ticks.wrapping_add(index.into())
    }

    /// The time at which `done` of these ticks have run.
    #[inline]
    pub fn time(&self, done: u32) -> f64 {
        (1.0 - (self.remainder + f64::from(self.count - done)) * self.spacing).clamp(0.0, 1.0)
    }
}

fn snap(ticks: f64, tolerance: f64) -> f64 {
    let whole = ticks.round();
    if whole >= 1.0 && (ticks - whole).abs() <= tolerance { whole } else { ticks }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_one_tick_long_runs_one_tick_for_ever() {
        for (rate, lead) in [(60.0, 0.0), (60.0, 0.999), (90.0, 0.5), (144.0, 0.001)] {
            let mut settings = Settings::default();
            settings.tick_rate = rate;
            let mut clock = Clock { remainder: lead, ..Clock::default() };
            assert!((0..2_000_000).all(|_| clock.advance((1.0 / rate).into(), &settings).count == 1));
        }
    }

    #[test]
    fn a_hitch_drops_the_earliest_ticks() {
        let ticks = Clock::default().advance(2.0, &Settings::default());
        assert_eq!((ticks.count, ticks.dropped), (4, 116));
        assert!((ticks.time(0) - 116.0 / 120.0).abs() < 1e-12 && ticks.time(4) == 1.0);
    }

    #[test]
    fn a_long_tick_always_fits_in_a_frame() {
        let mut settings = Settings::default();
        settings.tick_rate = 5.0;
        settings.substeps = 3;
        assert_eq!(Clock::default().advance(10.0, &settings).count, 3);
    }
}
