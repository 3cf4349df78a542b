//! What only the GPU solver needs, to find an avatar's tables in its buffers.

use tassel_animation::program::{
    Section, {self as pose},
};
use tassel_core::layout::{Globals, HandState, HandTrail, LANES, NearbyParts, PreviousCore};
use tassel_core::rig::Region;
use tassel_core::{shared_constants, shared_structs};

shared_constants! {
    /// The invocations of an avatar, one for each lane.
    ROW_LANES = LANES as u32;
    AVATARS_PER_WORKGROUP = 4;
    /// Beside the `PLAN_` flags: the avatar is paused, and has no passes.
    JOB_PAUSED = 1 << 31;
    /// The job only shows a pose that was written after the step.
    JOB_LATE = 1 << 30;

    POSE_LANES = pose::POSE_LANES as u32;
    NODE_WORDS = pose::NODE_WORDS;
    ROTATION_WORD = pose::ROTATION_WORD;
    SCALE_WORD = pose::SCALE_WORD;

    /// Indices into `regions` of the [`RigTables`], and bits of a [`Job`]'s `changed`.
    REGION_KINEMATIC = Region::Kinematic as u32;
    REGION_CHAINS = Region::Chains as u32;
    REGION_OTHER = Region::Other as u32;
    REGIONS = Region::ALL.len() as u32;
}

shared_structs! {
    /// The start of a page's packet. Its [`Job`]s come next, then what they point to.
    struct PageHeader: Pod {
        globals: Globals,
        jobs: u32,
        /// The most passes that one dispatch runs for an avatar.
        passes_per_dispatch: u32,
        /// Whether an avatar's output includes its bones.
        sends_bones: u32,
    }

    /// One avatar's work in a frame.
    struct Job: Pod {
        /// Where its [`AvatarHeader`] is in the state buffer.
        avatar: u32,
        flags: u32,
        changed: u32,
        alpha: f32,
        /// Their spans count words of the packet, where a `NearbyCollider` has only the fields that it uses.
        passes: Section,
        /// The pass that is run again, in the high half, and how many more times. Warm-ups are sent that way.
        repeat: u32,
        /// Its layers' controls, then the regions of its input that changed.
        input: u32,
        /// The weight of each chain that has joints, or `NONE` if all are 1.
        weights: u32,
        /// Where its [`Status`] goes in the output buffer. Its parameter values, bones and animated pose follow.
        output: u32,
    }

    /// The start of an avatar's range of the state buffer. Its [`Progress`] comes next.
    struct AvatarHeader: Pod {
        index: u32,
        /// Where its [`RigTables`], its [`TuningTables`] and its layer program or `NONE` are in the constants.
        rig: u32,
        tuning: u32,
        layers: u32,
        control_words: u32,
        computes_pose: u32,
        /// Its first transform in the caller's pose buffer, or `NONE`.
        source: u32,
        /// Its first matrix in the skin buffer, and how many sets of them it has.
        skin: u32,
        skin_sets: u32,
        /// Where its range of the hands buffer starts.
        hands: u32,
    }

    /// What one dispatch of a frame leaves for the next.
    struct Progress: Pod {
        passes: u32,
        passes_done: u32,
        ticks: u32,
        /// Whether its outputs are written in this frame.
        writes_output: u32,
        /// Whether last frame's skinning matrices differ from this frame's.
        skin_moved: u32,
        /// Whether the report had no room for one of its contacts in this frame.
        lost_contacts: u32,
    }

    /// Where the parts of an avatar's range start, counted from its header.
    struct Parts: Pod {
        rows: u32,
        physbones: u32,
        sleep: u32,
        centers: u32,
        parameter_values: u32,
        angles: u32,
        previous_cores: u32,
        rests: u32,
        holds: u32,
        /// The last frame's pose, in the slots that a tick interpolates.
        before: u32,
        animated: u32,
        input: u32,
        /// Its chains' output, laid out as `StateLayout`'s output.
        rotations: u32,
        stretches: u32,
        late: u32,
        output_end: u32,
        /// From here on it is scratch memory.
        transforms: u32,
        center_motions: u32,
        colliders: u32,
        rigid_nodes: u32,
        geometries: u32,
        /// A tick's goals, and in the same words the leads that end a frame.
        goals: u32,
        limbs: u32,
        /// A quaternion for each cell of a PhysBone, if any has parameters.
        turns: u32,
        /// These two are needed outside passes only, and lie over the rest.
        matrices: u32,
        whole_pose: u32,
        /// So do these, beyond those two: the animated pose of a late job, and its twists' angles.
        late_pose: u32,
        late_angles: u32,
        end: u32,
    }

    /// The start of a rig's constants. Sections count words from here.
    struct RigTables: Pod {
        parts: Parts,
        spring_rows: u32,
        /// The first slot of each region, and the end of the last.
        regions: [u32; 5],
        tasks: Section,
        nodes: Section,
        colliders: Section,
        centers: Section,
        rows: Section,
        links: Section,
        refs: Section,
        geometries: Section,
        cells: Section,
        involved: Section,
        aims: Section,
        node_of_slot: Section,
        whole_walk: Section,
        whole_levels: Section,
        skin: Section,
    }

    /// What a row needs of its cells, lane by lane. Each is `NONE` where it does not apply.
    struct RowLinks: Pod {
        start: [u32; LANES],
        published: [u32; LANES],
        center: [u32; LANES],
        slot: [u32; LANES],
        /// Its place among the chains that have joints.
        chain: [u32; LANES],
    }

    /// The start of a tuning's constants. Sections count words from here.
    struct TuningTables: Pod {
        continuous: u32,
        second_hand: u32,
        first_global: u32,
        masks: Section,
        settings: Section,
        rates: Section,
        colliders: Section,
        ignores_rotation: Section,
        parameters: Section,
        parameter_cells: Section,
        /// One for each slot.
        driven: Section,
        /// The words of the modifier program, if there is one.
        modifiers: Section,
        late_reads: Section,
        late_writes: Section,
        hand_walk: Section,
        hand_levels: Section,
        hands: Section,
        global_lanes: Section,
    }

    /// One of the rig's colliders as a pass has placed it.
    struct PlacedCollider: Pod {
        start: [f32; 3],
        radius: f32,
        axis: [f32; 3],
        inverse_squared: f32,
        kind: u32,
        flags: u32,
        previous_core: PreviousCore,
    }

    /// A joint on the way from a chain's root to the hand that holds it.
    struct GrabLimb: Pod {
        cell: u32,
        span: [f32; 3],
        turns: u32,
        stretch: f32,
        /// Its local rotation in the shape that is being tried.
        local_rotation: [f32; 4],
        end: [f32; 3],
        tail: [f32; 3],
    }

    /// A ball that holds all of a hand's parts through the frame.
    struct HandBounds: Pod {
        center: [f32; 3],
        radius: f32,
    }

    /// A palm, a finger or a global collider in the hands buffer.
    struct PublishedPart: Pod {
        state: HandState,
        trail: HandTrail,
    }

    /// How a packet starts a `NearbyCollider` that is another avatar's, or a global collider. Its matrices come next.
    struct NearbyAvatar: Pod {
        kind: u32,
        owner: u32,
        /// Where the owner's range of the hands buffer starts.
        first: u32,
        parts: NearbyParts,
    }

    /// The start of an avatar's output.
    struct Status: Pod {
        asleep: u32,
        ticks: u32,
        lost_contacts: u32,
    }

    /// The start of the report buffer. `ContactRecord`s come next.
    struct Tally: Pod {
        awake: u32,
        ticks: u32,
        /// Poses in the caller's buffer that were unusable.
        refused: u32,
        /// Contacts since the last readback, those that found no room too.
        contacts: u32,
    }
}

macro_rules! pose_offsets {
    ($($name:ident { $($field:ident),* })*) => {
        pub(super) const POSE_OFFSETS: &[(&str, &str, usize)] = &[$(
            (stringify!($name), "words", size_of::<pose::$name>() / 4),
            $((stringify!($name), stringify!($field), std::mem::offset_of!(pose::$name, $field) / 4),)*
        )*];
    };
}

pose_offsets! {
    Section { start, count }
    LayerHeader { rows }
    ChannelRow { values, lanes, width, layers }
    LayerKeys { time_control, playable_control, lanes, additive, times, key_rate, degree, points }
    ModifierHeader { restored, early, twists, late }
    ConstraintRow { nodes, sources, weights, rest, inverse_source_rest, axis, kind, lanes, up, down }
    RouteNode { nodes, lanes }
    TwistRow { inverse_twist_from, end_rotation, states, lanes, weighted, following, bones }
    TwistBone { rotations, offsets, fixed_offset, amounts, own_weights, next_weights, lanes, reads_pose }
}

/// The name and value of each variant of the pose programs' enum. The match fails to compile if one is left out.
#[cfg(test)]
fn pose_variants() -> Vec<(&'static str, u32)> {
    macro_rules! variants {
        ($($variant:ident),*) => {{
            let value = |kind| match kind {
                $(pose::ConstraintRowKind::$variant)|* => kind as u32,
            };
            vec![$((concat!("ConstraintRowKind_", stringify!($variant)), value(pose::ConstraintRowKind::$variant))),*]
        }};
    }
    variants!(Rotation, Roll, Aim)
}

/// The source of `layout.wgsl`: every shared constant, and the word offset of every field.
#[cfg(test)]
fn wgsl_source() -> String {
    use std::fmt::Write;

    let mut source =
        String::from("// Generated from the Rust layout by `TASSEL_BLESS=1 cargo test -p tassel-gpu`.\n\n");
    for (name, value) in [&tassel_core::layout::shared_constants()[..], CONSTANTS, &pose_variants()].concat() {
        writeln!(source, "const {name} = {value}u;").unwrap();
    }
    for (record, field, words) in [&tassel_core::layout::shared_offsets()[..], OFFSETS, POSE_OFFSETS].concat() {
        let separator = if field == "words" { "\n" } else { "" };
        writeln!(source, "{separator}const {record}_{field} = {words}u;").unwrap();
    }
    source
}

#[test]
fn the_shaders_have_the_current_layout() {
    let current = wgsl_source();
    if std::env::var_os("TASSEL_BLESS").is_some_and(|value| value == "1") {
        return std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/../shaders/src/layout.wgsl"), current).unwrap();
    }
    assert!(
        tassel_shaders::LAYOUT.lines().eq(current.lines()),
        "shaders/src/layout.wgsl is stale: run `TASSEL_BLESS=1 cargo test -p tassel-gpu`"
    );
}
