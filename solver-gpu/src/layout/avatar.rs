//! An avatar's memory on the device, and the header that says where all of it is.

use tassel_core::layout::{Link, Sleep};
use tassel_core::shared_structs;
use tassel_model::transform::Transform;

use super::{RigCounts, RigTables, TuningCounts, TuningTables};

shared_structs! {
    /// The start of an avatar's block of the state. Its [`Progress`] comes next, then the orientation that it keeps.
    ///
    /// Its addresses are those of the buffers, and a kernel starts by copying it to workgroup memory. So no table is
    /// more than one load away.
    struct AvatarHeader: Pod {
        /// These fill its first quads, so that they can be written alone.
        annex: AnnexParts,
        _unused: [u32; 3],
        index: u32,
        /// Its [`LayerTables`](super::LayerTables) in the constants, or `NONE`.
        layers: u32,
        control_quads: u32,
        computes_pose: u32,
        /// Its first transform in the caller's pose buffer, or `NONE`.
        source: u32,
        /// Its first matrix in the skin buffer, and how many sets of them it has.
        skin: u32,
        skin_sets: u32,
        /// Its range of its page's hands: a [`HandBounds`] for each hand, then a `HandState` and a trail for each part.
        hands: u32,
        parts: Parts,
        rig: RigTables,
        rig_counts: RigCounts,
        tuning: TuningTables,
        tuning_counts: TuningCounts,
    }

    /// What one dispatch leaves for the next.
    struct Progress: Pod {
        sleep: Sleep,
        ticks: u32,
        /// Whether its outputs are written in this frame.
        writes_output: u32,
        /// How many of the job's passes it runs: all or none. A tick rewrites the quad before this one.
        passes: u32,
        /// Whether last frame's skinning matrices differ from this frame's.
        skin_moved: u32,
        /// Whether the report had no room for one of its contacts in this frame.
        lost_contacts: u32,
    }

    /// The parts of the block that every avatar has. A number on its own takes a quad, as two invocations may not write
    /// one vector.
    struct Parts: Pod {
        rows: u32,
        physbones: u32,
        rests: u32,
        calms: u32,
        centers: u32,
        previous_cores: u32,
        parameter_values: u32,
        angles: u32,
        /// Its chains' output: for each cell, for each cell of a PhysBone, and for each late constraint.
        rotations: u32,
        stretches: u32,
        late_rotations: u32,
        /// The animated pose, which is the input unless the avatar computes one.
        pose: u32,
        /// The input without the chains' region, and the last frame's kinematic region.
        input: u32,
        before: u32,
        /// From here on it is scratch memory. A quaternion for each cell of a PhysBone, if any has parameters.
        turns: u32,
        /// A [`SheetStrand`], a [`SheetPanel`] and a model transform for each strand of its widest sheet.
        strands: u32,
        /// What its lanes share beyond their workgroup memory.
        spill: u32,
    }

    /// The parts of the *annex*, a second block that an avatar gets when it is first flexible, held or shown late.
    /// Without one they are all `NONE`, nothing holds its chains, and nothing but the input writes their pose.
    struct AnnexParts: Pod {
        holds: u32,
        /// The chains' region of the last frame's pose, and of the input.
        chains_before: u32,
        chains_input: u32,
        /// From here on it is scratch memory.
        rigid_nodes: u32,
        flexible_geometries: u32,
        /// A tick's goals, and in the same quads the leads that end a frame.
        goals: u32,
        /// For each lane, a [`GrabLimb`] for each joint of the longest chain.
        limbs: u32,
        /// These two are needed outside passes only, and lie over the other scratch memory.
        whole_pose: u32,
        late_pose: u32,
    }

    /// A node of a pose, with a quad for each property.
    struct LocalTransform: Pod {
        translation: [f32; 3],
        _unused: u32,
        rotation: [f32; 4],
        scale: [f32; 3],
    }

    /// What a node's operation leaves in the place of its model transform, until that is known.
    struct NodeLink: Pod {
        link: Link,
        parent: u32,
        /// Whether that parent is a `NodeLink` too.
        has_linked_parent: u32,
    }

    /// One of the rig's colliders as a pass has placed it.
    struct SharedCollider: Pod {
        start: [f32; 3],
        radius: f32,
        axis: [f32; 3],
        /// From the lowest bit: four of flags, four of its kind, and its taper in fixed point.
        tags: u32,
    }

    /// A joint on the way from a chain's root to the hand that holds it.
    struct GrabLimb: Pod {
        /// From its head to the next limb's, or to the held point, in its own axes.
        span: [f32; 3],
        stretch: f32,
        /// Where that ends, in the shape that is being tried.
        end: [f32; 3],
        /// Whether it turns towards the hand; if not, it follows its parent.
        turns: u32,
        local_rotation: [f32; 4],
        tail: [f32; 3],
        cell: u32,
    }

    /// A strand of a sheet at one depth. One that does not swing there has only a head, which is its tip if it has ended.
    struct SheetStrand: Pod {
        head: [f32; 3],
        length: f32,
        /// From head to tail.
        bone: [f32; 3],
        /// How far it stays from the inside colliders.
        margin: f32,
        /// The sum of its direction at rest and its direction now.
        heading: [f32; 3],
        is_grabbed: u32,
        /// That of its first joint.
        size: f32,
    }

    /// The panel from a strand to the next.
    struct SheetPanel: Pod {
        /// Its pushes on that strand and on the next, and the collider operation that they come from.
        own_push: [f32; 3],
        collider: u32,
        next_push: [f32; 3],
        /// The farthest that an inside collider has moved against the anchor.
        movement: f32,
        /// What links have added to the strand's bone.
        pulled: [f32; 3],
        _unused: u32,
        /// The way from the strand's first joint to the next strand's.
        waist: [f32; 3],
    }

    /// A ball that holds all of a hand's parts through the frame.
    struct HandBounds: Pod {
        center: [f32; 3],
        radius: f32,
    }
}

impl From<&Transform> for LocalTransform {
    fn from(&Transform { translation, rotation, scale }: &Transform) -> Self {
        Self { translation, _unused: 0, rotation, scale }
    }
}

impl From<LocalTransform> for Transform {
    fn from(LocalTransform { translation, rotation, scale, .. }: LocalTransform) -> Self {
        Self { translation, rotation, scale }
    }
}
