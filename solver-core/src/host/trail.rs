//! Where a moving thing was at the world's last ticks.
//!
//! A sweep starts at its avatar's last tick. That may be many frames ago, and levels of detail give each avatar another
//! one. So whatever can be swept remembers its place at as many ticks as the longest stride has.

use super::clock::Clock;
use crate::layout::TRAIL_TICKS;

/// When a sweep starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    /// From 0 on the last frame to 1 on this one.
    InFrame(f64),
    /// An entry of the trails: 0 is the world's last tick before this frame.
    Past(usize),
}

#[derive(Debug, PartialEq)]
pub struct Trail<T> {
    /// Latest first. The last entry holds for all earlier ticks, and without any the thing has stood still.
    pub(crate) places: Vec<T>,
}

impl<T> Default for Trail<T> {
    fn default() -> Self {
        Self { places: Vec::new() }
    }
}

/// A copy has as much room as its source, so that no later frame allocates.
impl<T: Copy + PartialEq> Clone for Trail<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.copy_from(self);
        copy
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.copy_from(source);
    }
}

impl<T: Copy + PartialEq> Trail<T> {
    /// Makes room for all entries, so that no later frame allocates.
    pub fn reserve(&mut self) {
        self.places.reserve_exact((TRAIL_TICKS as usize).saturating_sub(self.places.len()));
    }

    pub fn is_reserved(&self) -> bool {
        self.places.capacity() > 0
    }

    /// Takes in the last frame, before the next begins. `place_at` takes a time in that frame.
    #[inline]
    pub fn record(&mut self, clock: &Clock, place_at: impl Fn(f64) -> T) {
        if self.places.is_empty() {
            self.places.push(place_at(0.0));
        }
        for time in clock.past_times().rev() {
            self.places.truncate(TRAIL_TICKS as usize - 1);
            self.places.insert(0, place_at(time));
        }
        let end = place_at(1.0);
        if self.places.iter().all(|place| *place == end) {
            self.places.clear();
        }
    }

    /// For a thing that has jumped, whose way there sweeps nothing.
    pub fn forget(&mut self) {
        self.places.clear();
    }

    /// Its place at [`Moment::Past`], or `None` if that is its place on the last frame.
    #[inline]
    pub fn get(&self, entry: usize) -> Option<&T> {
        self.places.get(entry).or(self.places.last())
    }

    /// Its places at so many ticks.
    #[inline]
    pub fn latest(&self, ticks: usize) -> &[T] {
        &self.places[..ticks.min(self.places.len())]
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Whether it is no longer than a trail can be, and `is_sound` holds for every place.
    pub fn is_sound(&self, is_sound: impl Fn(&T) -> bool) -> bool {
        self.places.len() <= TRAIL_TICKS as usize && self.places.iter().all(is_sound)
    }

    /// Becomes a copy of `other`, in the memory that it has.
    pub fn copy_from(&mut self, other: &Self) {
        self.places.clear();
        self.places.reserve_exact(other.places.capacity());
        self.places.extend_from_slice(&other.places);
    }
}

#[cfg(test)]
mod tests {
    use tassel_model::settings::Settings;

    use super::*;

    #[test]
    fn a_trail_holds_the_places_at_the_last_ticks_and_empties_once_they_are_all_one() {
        for frames_per_second in [20.0, 60.0, 90.0, 240.0] {
            // The thing's place is the time in ticks, until it stops after a second.
            let place_on = |frame: u32| (f64::from(frame) * 60.0 / frames_per_second).min(60.0);
            let mut clock = Clock::default();
            let mut trail = Trail::default();
            for frame in 0..2 * frames_per_second as u32 {
                clock.advance(1.0 / frames_per_second, &Settings::default());
                trail.record(&clock, |time| place_on(frame) + (place_on(frame + 1) - place_on(frame)) * time);
                for entry in 0..TRAIL_TICKS as usize {
                    let found = trail.get(entry).copied().unwrap_or(place_on(frame + 1));
                    let tick = clock.ticks.saturating_sub(entry as u64).min(60);
                    assert!((found - tick as f64).abs() < 1e-9, "frame {frame} at {frames_per_second}, entry {entry}");
                }
            }
            assert!(trail.is_empty());
        }
    }
}
