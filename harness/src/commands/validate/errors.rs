//! The distribution of any number of errors, in constant memory.

/// The most that a tail may be off after one tick from the same state, in metres.
pub const ONE_TICK_LIMIT: f64 = 0.05e-3;
/// One in so many may be past that, for where the model itself jumps.
pub const TAILS_PER_OUTLIER: u64 = 100_000;
/// Such a jump at worst turns a chain end for end, so an outlier may be off by this many times its reach and no more.
const JUMP_PER_REACH: f64 = 2.0;
/// What all tails but one in [`TAILS_PER_STRAY`] must stay within over a whole run, in metres.
pub const WHOLE_RUN_LIMIT: f64 = 1e-3;
pub const TAILS_PER_STRAY: u64 = 100;

/// The most outliers that are kept by name.
const NAMED_OUTLIERS: usize = 10;
/// An error's bucket is its f32 without these bits, so buckets are under 1% wide.
const DROPPED_BITS: u32 = 16;

/// Percentiles are rounded up to a bucket. The counts, which decide, are exact.
pub struct Errors {
    buckets: Vec<u64>,
    pub count: u64,
    pub past_one_tick_limit: u64,
    /// Those past the one-tick limit that no jump could explain.
    pub past_any_jump: u64,
    pub past_whole_run_limit: u64,
    pub worst: f64,
    pub worst_place: String,
    /// The first errors past the one-tick limit. Of a run of them, as down one chain, only the first is kept.
    pub outliers: Vec<(f64, String)>,
    last_was_outlier: bool,
}

impl Default for Errors {
    fn default() -> Self {
        Self {
            buckets: vec![0; bucket_of(f64::INFINITY) + 1],
            count: 0,
            past_one_tick_limit: 0,
            past_any_jump: 0,
            past_whole_run_limit: 0,
            worst: 0.0,
            worst_place: String::new(),
            outliers: Vec::new(),
            last_was_outlier: false,
        }
    }
}

fn bucket_of(error: f64) -> usize {
    (error as f32).to_bits().div_ceil(1 << DROPPED_BITS) as usize
}

impl Errors {
    /// `error` is in metres, and may be infinite but not NaN. `reach` is the length of the bones that swing the point.
    pub fn add(&mut self, error: f64, reach: f64, place: impl Fn() -> String) {
        self.buckets[bucket_of(error)] += 1;
        self.count += 1;
        self.past_one_tick_limit += u64::from(error > ONE_TICK_LIMIT);
        self.past_any_jump += u64::from(error > JUMP_PER_REACH * reach + ONE_TICK_LIMIT);
        self.past_whole_run_limit += u64::from(error > WHOLE_RUN_LIMIT);
        let continues = std::mem::replace(&mut self.last_was_outlier, error > ONE_TICK_LIMIT);
        if self.last_was_outlier && !continues && self.outliers.len() < NAMED_OUTLIERS {
            self.outliers.push((error, place()));
        }
        if error > self.worst || self.count == 1 {
            self.worst = error;
            self.worst_place = place();
        }
    }

    /// The error that `share` of them are within.
    pub fn percentile(&self, share: f64) -> f64 {
        let wanted = (share * self.count as f64).ceil() as u64;
        let mut seen = 0;
        let bucket = self.buckets.iter().position(|count| {
            seen += count;
            seen >= wanted
        });
        bucket.map_or(self.worst, |bucket| f64::from(f32::from_bits((bucket as u32) << DROPPED_BITS)).min(self.worst))
    }

    pub fn passes_one_tick(&self) -> bool {
        self.worst.is_finite() && self.past_any_jump == 0 && self.past_one_tick_limit <= self.count / TAILS_PER_OUTLIER
    }

    pub fn passes_whole_run(&self) -> bool {
        self.worst.is_finite() && self.past_whole_run_limit <= self.count / TAILS_PER_STRAY
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REACH: f64 = 0.1;

    fn errors(groups: &[(usize, f64)]) -> Errors {
        let mut errors = Errors::default();
        for &(count, error) in groups {
            (0..count).for_each(|_| errors.add(error, REACH, || error.to_string()));
        }
        errors
    }

    #[test]
    fn one_outlier_in_a_hundred_thousand_passes_and_no_more() {
        assert!(errors(&[(99_999, 0.049e-3), (1, 0.1)]).passes_one_tick());
        assert!(!errors(&[(99_998, 0.0), (1, 0.051e-3)]).passes_one_tick());
    }

    #[test]
    fn an_outlier_further_off_than_its_chain_can_swing_fails() {
        assert!(errors(&[(1_000_000, 0.0), (1, 2.0 * REACH)]).passes_one_tick());
        assert!(!errors(&[(1_000_000, 0.0), (1, 2.01 * REACH)]).passes_one_tick());
    }

    #[test]
    fn one_stray_in_a_hundred_passes_and_no_more() {
        assert!(errors(&[(99, 0.99e-3), (1, 0.1)]).passes_whole_run());
        assert!(!errors(&[(98, 0.0), (2, 1.01e-3)]).passes_whole_run());
    }

    #[test]
    fn a_tail_that_is_not_finite_is_never_excused() {
        let errors = errors(&[(1_000_000, 0.0), (1, f64::INFINITY)]);
        assert!(!errors.passes_one_tick() && !errors.passes_whole_run());
    }

    #[test]
    fn percentiles_are_within_a_hundredth_and_never_too_low() {
        let errors = errors(&[(50, 1e-6), (49, 3e-4), (1, 0.2)]);
        for (share, expected) in [(0.5, 1e-6), (0.99, 3e-4), (1.0, 0.2)] {
            assert!((expected..expected * 1.01).contains(&errors.percentile(share)), "{share}");
        }
        assert_eq!(errors.worst_place, "0.2");
    }
}
