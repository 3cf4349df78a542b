//! Robust statistics, and rounding for a tidy file.

/// The value that this `share` of `values` lies below. `None` if there are none.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    let place = (values.len().checked_sub(1)? as f64 * share).round() as usize;
    Some(*values.select_nth_unstable_by(place, f64::total_cmp).1)
}

/// Zero if there are no values.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantile(values, 0.5).unwrap_or(0.0)
}

/// The nearest multiple of `step`, and never a negative zero.
pub fn rounded(value: f64, step: f64) -> f64 {
    (value / step).round() * step + 0.0
}

/// The multiple of `step` below. What is a multiple but for rounding stays.
pub fn rounded_down(value: f64, step: f64) -> f64 {
    (value / step + 1e-4).floor() * step
}
