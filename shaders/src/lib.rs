//! The WGSL sources of tassel, composed into the three kernels of a frame. Use them through the `tassel` crate.
//!
//! `pose`, `chains` and `output` are the twins of the folders of those names in `tassel-cpu`, file by file. The
//! derivations are there, and `chains/mod.rs` there gives an order to read in. `math`, `flatten` and `fold_shape` have
//! their twins in `tassel-core`. `geometry` and `hand_parts` only find records, and need none.
//!
//! Sixteen invocations serve an avatar, one for each lane of its rows. Buffers are arrays of words, whose offsets are
//! in the generated `layout.wgsl`. An enum's variant is a constant there, such as `ShapeKind_Sphere`. A `switch` on
//! one names every variant, beside the `default` that WGSL demands.

#[cfg(test)]
mod tests;

macro_rules! compose {
    ($($file:literal),*) => {
        concat!(
            include_str!("layout.wgsl"),
            include_str!("math.wgsl"),
            include_str!("buffers.wgsl"),
            include_str!("avatar.wgsl"),
            $(include_str!(concat!($file, ".wgsl"))),*
        )
    };
}

/// The constants and offsets that every kernel starts with.
pub const LAYOUT: &str = include_str!("layout.wgsl");

/// Takes in the input, runs layers, constraints and twist, and publishes hands.
pub const POSE: &str = compose!(
    "pose/lanes",
    "pose/rotation",
    "pose/layers",
    "pose/constraints",
    "pose/twist",
    "pose/matrices",
    "pose/hand_parts",
    "pose/hands",
    "kernels/pose"
);

/// Runs passes over the chains. Its `EXTRAS` constant may be set to false for plain springs.
pub const SOLVE: &str = compose!(
    "pose/hand_parts",
    "chains/attach",
    "chains/collide",
    "chains/colliders",
    "chains/commit",
    "chains/constrain",
    "chains/contact",
    "chains/cull",
    "chains/events",
    "chains/flatten",
    "chains/geometry",
    "chains/grab",
    "chains/gravity",
    "chains/guard",
    "chains/input",
    "chains/integrate",
    "chains/joint",
    "chains/lead",
    "chains/limit",
    "chains/nearby",
    "chains/pass",
    "chains/push",
    "chains/rows",
    "chains/segment",
    "chains/shapes",
    "chains/sleep",
    "chains/sweep",
    "chains/tick",
    "chains/transforms",
    "kernels/solve"
);

/// Writes parameters, the chains' rotations and stretches, and skinning matrices.
pub const FINISH: &str = compose!(
    "pose/lanes",
    "pose/rotation",
    "pose/constraints",
    "pose/matrices",
    "chains/geometry",
    "output/parameters",
    "output/smooth",
    "output/skin",
    "kernels/finish"
);
