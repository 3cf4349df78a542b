//! What goes to the device in a frame, and what comes back.

use tassel_core::layout::{ColliderSource, Globals, LANES, PassMode, Span};
use tassel_core::{shared_constants, shared_structs};

shared_constants! {
    /// The invocations of an avatar, one for each lane.
    ROW_LANES = LANES as u32;
    AVATARS_PER_WORKGROUP = 4;
    /// The quads of workgroup memory in which an avatar's lanes pass things on. What is beyond spills into its state.
    SHARED_QUADS = 96;
    /// The largest record there.
    LARGEST_SHARED = 4;

    /// The bits of a [`Job`]'s `changed` that stand for regions.
    ALL_REGIONS = tassel_core::host::avatar::ALL_REGIONS as u32;

    /// Beside the `PLAN_` flags: the avatar is paused, and has no passes.
    JOB_PAUSED = 1 << 31;
    /// The job only shows a pose that was written after the step.
    JOB_LATE = 1 << 30;
    /// Its ticks need the last one's colliders, for a continuous chain or for a sheet.
    JOB_SWEEPS = 1 << 29;
    /// Its annex is new, and is to be filled.
    JOB_OPENS_ANNEX = 1 << 28;
    /// Its payload starts with the orientation that the device is to keep from now on.
    JOB_NEW_ORIENTATION = 1 << 27;
    /// The first of three bits, which are set for each of X, Y and Z that its placement mirrors.
    JOB_MIRROR_X = 1 << 24;
}

shared_structs! {
    /// What one dispatch runs.
    struct Dispatch: Pod {
        /// Where its [`Job`]s are in the packet, and how many.
        first_job: u32,
        jobs: u32,
        /// Which of each job's passes the solve kernel runs.
        first_pass: u32,
        passes: u32,
        /// Whether an avatar's output includes its bones.
        sends_bones: u32,
        globals: Globals,
    }

    /// One avatar's work in a frame.
    struct Job: Pod {
        /// Where its [`AvatarHeader`](super::AvatarHeader) is in the state.
        avatar: u32,
        flags: u32,
        changed: u32,
        alpha: f32,
        /// Where its [`SentPass`]es are. Avatars whose passes are alike share them.
        passes: u32,
        pass_count: u32,
        /// The pass that is run again, in the high half, and how many more times. Warm-ups are sent that way.
        repeat: u32,
        contact_iterations: u32,
        /// Where all that is its own starts. The next two, and what its passes point to, count from there.
        payload: u32,
        /// Its layers' controls, then the regions of its input that changed, each as `Transform`s without padding.
        input: u32,
        /// The weight of each chain that has joints, or `NONE` if all are 1.
        weights: u32,
        /// The word of the output buffer at which its [`Status`] goes. Its parameter values, bones and pose follow.
        output: u32,
    }

    /// A `Pass`, with all that tells one avatar's from another's left in the job's payload.
    struct SentPass: NoUninit {
        /// Where its `RigidMotion` is, or `NONE` if the avatar stands still.
        motion: u32,
        /// Where its orientation is, or `NONE` if that is the one which the device has kept.
        orientation: u32,
        time: f32,
        trail_entry: u32,
        previous_time: f32,
        fresh_cores: u32,
        velocity_scale: f32,
        contact_share: f32,
        wind: [f32; 3],
        stride: u32,
        nearby: Span,
        grabs: Span,
        mode: PassMode,
        _unused: [u32; 3],
    }

    /// The start of a `NearbyCollider` in a packet. Of its fields, those follow that its kind uses: a world collider's
    /// shape, or an avatar's parts and another avatar's `now`. The last tick's come last, if a chain is continuous.
    struct Nearby: NoUninit {
        kind: ColliderSource,
        owner: u32,
        /// Where the owner's range of the hands buffer starts.
        hands: u32,
    }

    /// The start of an avatar's output.
    struct Status: Pod {
        asleep: u32,
        ticks: u32,
        lost_contacts: u32,
    }

    /// The start of a page's report. `ContactRecord`s come next, without padding.
    struct Tally: Pod {
        awake: u32,
        ticks: u32,
        /// Poses in the caller's buffer that were unusable.
        refused: u32,
        /// The frame's contacts, those that found no room too.
        contacts: u32,
    }
}
