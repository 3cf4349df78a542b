//! Notices an object's signals, for code that looks once a frame.

use std::sync::Arc;

use godot::prelude::*;

use crate::flag::Flag;

pub struct Watcher {
    object: Gd<Object>,
    signals: &'static [&'static str],
    callable: Callable,
    has_fired: Arc<Flag>,
}

impl Watcher {
    /// It starts as if a signal had come.
    pub fn new(mut object: Gd<Object>, signals: &'static [&'static str]) -> Self {
        let has_fired = Arc::new(Flag::default());
        has_fired.raise();
        let flag = has_fired.clone();
        let callable = Callable::from_sync_fn("tassel", move |_| flag.raise());
        // The crate's own `connect` keeps a list for hot reloading, searches it each time, and warns of it on quitting.
        signals.iter().for_each(|&signal| _ = object.call("connect", vslice![signal, callable]));
        Self { object, signals, callable, has_fired }
    }

    /// Whether a signal has come since the last call.
    pub fn take(&self) -> bool {
        self.has_fired.take()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        if self.object.is_instance_valid() {
            self.signals.iter().for_each(|&signal| self.object.disconnect(signal, &self.callable));
        }
    }
}
