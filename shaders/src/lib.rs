//! The WGSL sources of tassel, composed into the three kernels of a frame. Use them through the `tassel` crate.
//!
//! A file has a twin of the same name in `tassel-cpu` or `tassel-core`. Sixteen invocations serve an avatar, one for
//! each lane of its rows. Buffers are arrays of words, whose offsets are in the generated `layout.wgsl`.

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
    "skin",
    "hand_parts",
    "hands",
    "kernels/pose"
);

/// Runs passes over the chains. Its `EXTRAS` constant may be set to false for plain springs.
pub const SOLVE: &str = compose!(
    "shape",
    "flatten",
    "frames",
    "obstacle",
    "contact",
    "limit",
    "force",
    "swing",
    "hand_parts",
    "foreign",
    "touches",
    "grab",
    "collide",
    "rows",
    "pass",
    "sleep",
    "kernels/solve"
);

/// Writes parameters, what the chains show, and skinning matrices.
pub const FINISH: &str =
    compose!("pose/lanes", "pose/rotation", "pose/constraints", "shape", "measure", "show", "skin", "kernels/finish");

#[cfg(test)]
mod tests {
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    #[test]
    fn every_kernel_is_valid_without_optional_capabilities() {
        for source in [super::POSE, super::SOLVE, super::FINISH] {
            let module =
                naga::front::wgsl::parse_str(source).unwrap_or_else(|e| panic!("{}", e.emit_to_string(source)));
            let checked = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
            checked.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
            assert_eq!(module.entry_points[0].workgroup_size, [64, 1, 1]);
        }
    }
}
