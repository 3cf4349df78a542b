//! What an avatar's next step owes it, and which change asks for what.

/// The most ticks of a warm-up: a minute, at the usual rate.
pub(crate) const MAX_WARM_UP: u32 = 3600;

/// Work that the avatar's next step must do, beside its ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Requests {
    /// It has not been through a step.
    pub start: bool,
    /// Its chains are to be put at rest.
    pub reset: bool,
    /// Its chains are to be hung from the pose again, with the rotations that they have.
    pub reattach: bool,
    /// Its next pose does not continue the last one.
    pub cut: bool,
    pub wake: bool,
    /// Its outputs are to be written, even if no time passes.
    pub refresh: bool,
    /// Its colliders' previous cores are out of date, so nothing may be swept from them.
    pub forget_cores: bool,
    /// It has no skinning matrices from the last frame.
    pub reskin: bool,
    /// Its outputs show a late pose, and are to be written again.
    pub unshow: bool,
    /// Its layers are to be played again.
    pub replay: bool,
    /// Its whole animated pose is to be made from the input again.
    pub repose: bool,
    /// Ticks to run on the standing pose.
    pub warm_up: u32,
}

/// Something that happened to an avatar between steps. A new pose or placement is not one: each step compares those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// Any of its options.
    Options,
    /// Which skinning matrices it gets.
    Skinning,
    Detail,
    /// The world's settings, or the world that it is in.
    WorldSettings,
    GrabEnded,
    /// Its animation, or the device buffer that its pose is read from.
    PoseSource,
    /// Its layers' times or weights.
    LayerControls,
    /// Its outputs were made from a pose that no step has taken in.
    LatePose,
    /// Any edit, or the length of its ticks.
    Tuning,
    /// Its own weight, or a chain's.
    Weight,
    /// An edit of a twist chain.
    Twists,
    /// An edit that makes its first chain continuous.
    SweepsBegan,
    /// An edit that enables one of its colliders, or gives it bounds.
    ColliderAppeared,
    /// An edit of what it publishes beside its hands.
    GlobalColliders,
    Rig,
    /// It came from a snapshot or a checkpoint. Those hold no outputs but the matrices that are to be the previous ones.
    Restored {
        with_skin: bool,
    },
}

impl Requests {
    /// Takes the ticks beyond the `most` out of its warm-up, and returns them.
    #[inline(always)]
    pub fn postpone_warm_up(&mut self, most: impl FnOnce() -> Option<u32>) -> u32 {
        let Some(most) = (self.warm_up > 0).then(most).flatten() else { return 0 };
        let postponed = self.warm_up.saturating_sub(most);
        self.warm_up -= postponed;
        postponed
    }

    /// The one place that says what a change invalidates.
    #[inline]
    pub fn note(&mut self, change: Change) {
        match change {
            Change::Options | Change::Detail | Change::WorldSettings | Change::GrabEnded => self.wake = true,
            Change::Skinning => {
                self.reskin = true;
                // Skinning reads the regions of the input that ticks leave alone.
                self.repose = true;
            }
            Change::PoseSource | Change::Twists | Change::GlobalColliders => self.repose = true,
            Change::LayerControls => self.replay = true,
            // It wakes nobody: what was written may be written back before the next step.
            Change::LatePose => self.unshow = true,
            Change::Tuning | Change::Weight => {
                self.wake = true;
                // A weight shows at once, without a tick.
                self.refresh = true;
            }
            // Cores are kept only while some chain is swept.
            Change::SweepsBegan => self.forget_cores = true,
            // Its way to where it appears must hit nothing.
            Change::ColliderAppeared => self.forget_cores = true,
            Change::Rig => {
                self.reattach = true;
                self.repose = true;
                self.refresh = true;
                self.reskin = true;
            }
            Change::Restored { with_skin } => {
                self.refresh = true;
                self.reskin = !with_skin;
            }
        }
    }
}
