//! The numbers that the SIMD kernels and their WGSL twins must have alike, by the file of `chains` that uses them.

use crate::shared_floats;

shared_floats! {
    // In `integrate`.
    /// Where gravity and the rest direction cancel to below this squared length, rounding would pick the direction.
    CANCELLED_SQUARED = 1e-10;

    // In `guard`.
    /// The slowing that a force of one length in a tick adds to a pressed bone.
    PRESSED_SLOWING = 3.0;
    /// At one half, each swing would overshoot as far as the last.
    OVERSHOOT_MARGIN = 0.55;
    /// Falloff's stiffness changes within a swing, so it counts for this much more than it is.
    FALLOFF_MARGIN = 1.5;
    /// Forces that cancel to below this leave a bone anywhere, so it counts as opposite its target.
    NO_BALANCE = 1e-6;
    /// These bound two divisors: the length of the vector to the target, and the sine of a bone's angle from vertical.
    SHORTEST_WANTED = 1e-4;
    LEAST_SINE = 0.1;
    /// A turn in a tick below this many radians is a tremor.
    TREMOR = 1e-4;

    // In `constrain`.
    /// Below these, a slack and a bone's pressing become zero, so that they do not fade into slow denormal numbers.
    LEAST_SLACK = 1e-7;
    LEAST_PRESSED = 1e-5;
    /// A bone is fully pressed when its limit and contacts move its tail by this share of its length.
    PRESSING_MOVE = 0.002;
    /// Bounds what a jump of the head adds to a velocity, in lengths.
    MOST_SURPLUS = 100.0;

    // In `limit`.
    /// Some directions have no one nearest allowed direction. Within this of those, all back ends take a fixed one.
    DEGENERATE = 1e-4;
    /// `sin(θ − α)` falls to zero again half a turn beyond α. A cosine this far below α's catches those angles.
    FAR_BEYOND = 0.5;

    // In `cull`.
    /// The share by which a length is made longer, to cover its rounding.
    LENGTH_MARGIN = 1e-3;

    // In `contact`.
    /// A contact along a bone fades in while the head's clearance grows to this share of the bone's length.
    HEAD_FADE = 0.1;

    // In `push`.
    /// Bounds the leverage of a contact near the head.
    LEAST_FRACTION = 0.05;

    // In `segment`.
    /// Two segments count as parallel when the squared sine of their angle is well below this.
    PARALLEL_BIAS = 1e-4;

    // In `sweep`.
    /// A path is swept only if its square is more than this share of the reach's. It takes a whole reach to get from
    /// the surface past the core, and this leaves a margin for a point that began inside. Leaving shorter paths to the
    /// plain test gives a resting contact one normal, so that it does not shake.
    SHORTEST_PATH_SQUARED = 0.5;
    /// A path shorter than this share of the reach is not searched. It is below the last, so rounding decides nothing.
    SKIPPED_PATH = 0.67;
    /// The share by which lengths are made longer to rule a hit out, which covers the error of a nearest point.
    SWEEP_MARGIN = 0.05;

    // In `sheet/inside`.
    /// An inside collider is widened to where it will be after so many seconds, since an output may be that old.
    LEAD_SECONDS = 1.0 / 60.0;
    /// That moves an end by at most so many of its radii, and widens it by as much.
    MOST_LEAD = 2.0;

    // In `sheet/link`.
    /// The share of its excess width that each tail of a panel takes up at a `link` of 1. Past a third it would shake.
    LINK_SHARE = 0.3;

    // In `sheet/hinge`. Angles are the tangents of their halves.
    /// How much the spread of two strands counts towards their way along the waist. It serves those that start together.
    FAN_SHARE = 0.01;
    /// A panel is wider by this share of a collider's reach, on each side.
    SIDE_MARGIN = 0.3;
    /// What sliding a ball along its core costs, against leaving it beside the panel.
    SLIDE_COST = 0.3;
    /// The most of its squared distance that a ball's squared radius counts for. A head within it then has a way out.
    MOST_FILLED = 0.98;
    /// A ball more than 125° outwards is behind the panel, and no bound is below −90° or above 150°.
    FARTHEST_BALL = 1.920_982;
    LOWEST_BOUND = -1.0;
    HIGHEST_BOUND = 3.732_051;
    /// How far a push goes along the bound for each step towards it. It keeps a lifted bone from toppling sideways.
    ALONG_BOUND = 2.5;

    // In `sheet/settle`.
    /// A tail is fully touched when it is pushed by this share of its length.
    TOUCHING_PUSH = 0.002;
    /// As its colliders begin to fade in, a tail is moved by at most so many of its lengths in a second.
    FADING_PACE = 9.0;
    /// All is still while the colliders and the anchor are slower than this, in metres a second.
    CALM_SPEED = 0.05;
    /// Touched tails begin to be held after so many calm seconds, and are fully held after these.
    HOLD_START = 0.75;
    HOLD_END = 1.0;
    /// A held tail may move so many times as far as the colliders do.
    HELD_LEVER = 8.0;
    /// A move of up to so many metres is rounding.
    ROUNDING_MOVE = 2e-6;

    // In `grab`.
    /// The held point has reached the hand when it is within this share of the chain's length.
    REACHED = 1e-5;
    /// A chain is straight when its ends are this share of its length apart.
    STRAIGHT = 0.9999;
    /// A straight chain points at a hand that is within this share of its length from its line.
    IN_LINE = 0.01;
    /// Such a chain is bent sideways by this share of its length.
    FIRST_BEND = 0.05;
    /// A limited chain changes its shape at a stroke only if that leaves at most this share of the gap to the hand.
    WORTHWHILE = 0.9;
}
