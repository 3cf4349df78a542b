//! Memory that all solvers pass a frame's numbers through, so that it stays in the cache.

use std::cell::Cell;
use std::thread::LocalKey;

pub type Room<T> = &'static [Cell<T>];

/// A room that is outgrown stays, for the solvers that have it. As each is twice the last, that wastes at most half.
pub fn room_for<T: Copy + Default>(shared: &'static LocalKey<Cell<Room<T>>>, items: usize) -> Room<T> {
    if shared.get().len() < items {
        shared.set(vec![Cell::default(); items.next_power_of_two()].leak());
    }
    shared.get()
}
