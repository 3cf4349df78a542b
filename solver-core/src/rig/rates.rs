//! Converts shares that are tuned for 60 ticks a second to any tick length.

/// The factors for a tick, for a joint that keeps a given share of its velocity at 60 Hz.
pub struct Factors {
    /// The share of velocity kept.
    pub keep: f64,
    /// Multiplies a displacement that grows with the tick by itself, as the head's movement does.
    pub carried: f64,
    /// Multiplies any other displacement.
    pub pushed: f64,
}

impl Factors {
    /// `length` is in sixtieths of a second.
    pub fn new(keep: f64, length: f64) -> Self {
        let kept = share_over(keep, length);
        let carried = if keep > 1.0 - 1e-9 { length } else { (1.0 - kept) / (1.0 - keep) };
        Self { keep: kept, carried, pushed: carried * length }
    }
}

/// What is left after `length` sixtieths of a second of something that keeps `share` in each.
pub fn share_over(share: f64, length: f64) -> f64 {
    if length == 1.0 { share } else { libm::pow(share, length) }
}
