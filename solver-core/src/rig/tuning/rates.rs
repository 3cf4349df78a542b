//! Converts shares that are tuned for 60 ticks a second to any tick length.
//!
//! At 60 Hz a tail keeps a share `r` of its last displacement, and forces add `d` to it: `v′ = r·v + d`. A tick that
//! is `h` sixtieths of a second long has the same form, `V′ = R·V + D`, and two conditions fix its constants.
//!
//! - Without forces, motion must fade as fast. So `R = rʰ`.
//! - Under a steady force, it must reach the same speed. At 60 Hz `v` tends to `d / (1 − r)`, which is
//!   `h·d / (1 − r)` in a tick, and `V` tends to `D / (1 − R)`. So `D = d·h·(1 − rʰ) / (1 − r)`.
//!
//! As `r` nears 1 that factor nears `h²`, as in Verlet integration. Since all forces share it, the point where they
//! balance, and so the sag, does not depend on `h`.
//!
//! A force that is proportional to the head's movement in the tick is `h` times as large already, so its factor lacks
//! the `h`. That keeps the lag behind a steadily moving head the same too.

/// The factors for one tick length.
pub struct TickFactors {
    /// The share of the last displacement that is kept, `rʰ`.
    pub keep: f64,
    /// Multiplies a force's displacement: `h·(1 − rʰ) / (1 − r)`.
    pub force: f64,
}

impl TickFactors {
    /// For a joint that keeps the share `keep` at 60 Hz, and a tick of `length` sixtieths of a second.
    pub fn new(keep: f64, length: f64) -> Self {
        debug_assert!((0.0..=1.0).contains(&keep) && length > 0.0);
        let kept = share_over(keep, length);
        // Without damping the quotient is 0 / 0, and its limit is the length.
        let sum = if keep > 1.0 - 1e-9 { length } else { (1.0 - kept) / (1.0 - keep) };
        Self { keep: kept, force: sum * length }
    }
}

/// What is left after `length` sixtieths of a second of something that keeps `share` in each.
pub fn share_over(share: f64, length: f64) -> f64 {
    if length == 1.0 { share } else { libm::pow(share, length) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHARES: [f64; 5] = [0.0, 0.2, 0.5, 0.9, 0.99];
    /// From 240 Hz to 15 Hz. Each divides a second.
    const LENGTHS: [f64; 5] = [0.25, 0.5, 1.0, 2.0, 4.0];

    fn assert_near(value: f64, expected: f64) {
        assert!((value - expected).abs() <= 1e-6 * expected.abs(), "{value} is not {expected}");
    }

    #[test]
    fn a_tick_at_60_hz_changes_nothing() {
        for keep in SHARES.into_iter().chain([1.0]) {
            let factors = TickFactors::new(keep, 1.0);
            assert_eq!([factors.keep, factors.force], [keep, 1.0]);
        }
    }

    #[test]
    fn motion_fades_as_fast_at_any_rate() {
        for keep in SHARES {
            for length in LENGTHS {
                let ticks_in_a_second = (60.0 / length) as i32;
                assert_near(TickFactors::new(keep, length).keep.powi(ticks_in_a_second), keep.powi(60));
            }
        }
    }

    #[test]
    fn a_steady_force_gives_the_same_speed_at_any_rate() {
        for keep in SHARES {
            for length in LENGTHS {
                let factors = TickFactors::new(keep, length);
                let displacement = (0..10_000).fold(0.0, |last, _| factors.keep * last + factors.force);
                assert_near(displacement / length, 1.0 / (1.0 - keep));
            }
        }
    }

    #[test]
    fn without_damping_a_force_grows_with_the_square_of_the_tick() {
        for length in LENGTHS {
            assert_eq!(TickFactors::new(1.0, length).force, length * length);
            assert_near(TickFactors::new(1.0 - 1e-8, length).force, length * length);
        }
    }
}
