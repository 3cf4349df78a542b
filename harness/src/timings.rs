//! Summaries of measured times.

use std::time::Duration;

#[derive(Default)]
pub struct Timings(Vec<Duration>);

impl Timings {
    pub fn push(&mut self, time: Duration) {
        self.0.push(time);
    }

    /// The time that `share` of them are below, in milliseconds. Zero if there are none.
    pub fn percentile_ms(&self, share: f64) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_unstable();
        let time = sorted.get((share * sorted.len() as f64) as usize).or(sorted.last());
        time.map_or(0.0, |time| time.as_secs_f64() * 1e3)
    }

    pub fn median_ms(&self) -> f64 {
        self.percentile_ms(0.5)
    }
}
