//! When the events of a run happen.

/// A frame's place in the run. Events are set at shares of the run, so that a short one has them all.
#[derive(Clone, Copy)]
pub struct RunTime {
    pub frame: u64,
    /// The length of the run.
    pub frames: u64,
}

impl RunTime {
    fn frame_at(self, share: f64) -> u64 {
        (share * self.frames as f64).ceil() as u64
    }

    pub fn is(self, share: f64) -> bool {
        self.frame == self.frame_at(share)
    }

    pub fn is_past(self, share: f64) -> bool {
        self.frame >= self.frame_at(share)
    }

    pub fn seconds(self) -> f64 {
        self.frame as f64 / 60.0
    }
}
