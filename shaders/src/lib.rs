//! The WGSL sources of tassel, composed into the kernels of a frame. Use them through the `tassel` crate.
//!
//! `pose`, `chains` and `output` are the twins of the folders of those names in `tassel-cpu`, file by file. The
//! derivations are there, and `chains/mod.rs` there gives an order to read in. A twin that has another algorithm says
//! why. `math`, `flatten` and `fold_shape` have their twins in `tassel-core`. `geometry`, `hand_parts`, `pose/input`
//! and `send` only move records, and need none.
//!
//! Sixteen invocations serve an avatar, one for each lane of its rows. The records, their loaders and the shared
//! constants are in the generated `layout.wgsl`. An enum's variant is a constant there, such as `ShapeKind_Sphere`. A
//! `switch` on one names every variant, beside the `default` that WGSL demands.

#[cfg(test)]
mod tests;

macro_rules! compose {
    ($($file:literal),*) => {
        concat!($(include_str!(concat!($file, ".wgsl"))),*)
    };
}

/// The constants and records that every kernel starts with.
pub const LAYOUT: &str = compose!("layout");

/// No kernel takes more workgroup memory.
pub const WORKGROUP_BYTES: u32 = 9 << 10;

const COMMON: &str = compose!("math", "buffers", "workgroup", "avatar");

const POSE: &str = compose!(
    "pose/constraints",
    "pose/hand_parts",
    "pose/hands",
    "pose/input",
    "pose/layers",
    "pose/matrices",
    "pose/rotation",
    "pose/twist",
    "kernels/pose"
);

const SOLVE: &str = compose!(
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
    "chains/sheet/hinge",
    "chains/sheet/inside",
    "chains/sheet/link",
    "chains/sheet/settle",
    "chains/sheet/strands",
    "chains/sheet/walk",
    "chains/sleep",
    "chains/sweep",
    "chains/tick",
    "chains/transforms",
    "kernels/solve"
);

const FINISH: &str = compose!(
    "pose/constraints",
    "pose/matrices",
    "pose/rotation",
    "chains/geometry",
    "output/parameters",
    "output/send",
    "output/skin",
    "output/smooth",
    "kernels/finish"
);

/// One pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kernel {
    /// Takes in the input, runs layers, constraints and twist, and publishes hands.
    Pose,
    /// Runs passes over springs that have only their own colliders and limits.
    SolvePlain,
    /// Runs passes over any chains but sheets.
    SolveExtras,
    /// Runs passes over any chains.
    SolveSheets,
    /// Writes parameters, the chains' rotations and stretches, and skinning matrices.
    Finish,
}

/// What makes one lane's writes to the state visible to another, after a storage barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// The barrier alone.
    Plain,
    /// The buffer is decorated, which is naga's own extension of WGSL.
    Coherent,
    /// Every access is atomic.
    Atomic,
}

impl Kernel {
    /// In the order of a frame.
    pub const ALL: [Self; 5] = [Self::Pose, Self::SolvePlain, Self::SolveExtras, Self::SolveSheets, Self::Finish];

    /// As the manual has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pose => "pose",
            Self::SolvePlain => "solve, plain",
            Self::SolveExtras => "solve, extras",
            Self::SolveSheets => "solve, sheets",
            Self::Finish => "finish",
        }
    }

    /// Its entry point is `main`.
    pub fn source(self, visibility: Visibility) -> String {
        let state = match visibility {
            Visibility::Plain => compose!("state/plain"),
            Visibility::Coherent => compose!("state/coherent"),
            Visibility::Atomic => compose!("state/atomic"),
        };
        // A constant and not an override, so that every compiler's front end already leaves the extras out.
        let (extras, own) = match self {
            Self::Pose => ("", POSE),
            Self::SolvePlain => ("const EXTRAS = false;\nconst SHEETS = false;\n", SOLVE),
            Self::SolveExtras => ("const EXTRAS = true;\nconst SHEETS = false;\n", SOLVE),
            Self::SolveSheets => ("const EXTRAS = true;\nconst SHEETS = true;\n", SOLVE),
            Self::Finish => ("", FINISH),
        };
        [LAYOUT, state, COMMON, extras, own].concat()
    }
}
