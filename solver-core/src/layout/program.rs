//! What the compiler decides from a rig's structure alone.

use super::Lanes;
use crate::{shared_constants, shared_enums, shared_structs};

shared_constants! {
    /// No index.
    NONE = u32::MAX;
}

shared_enums! {
    /// What a [`Task`] does with its items. Within a stage, tasks run in this order.
    enum TaskKind {
        /// Computes the model transforms of nodes that are in no lane.
        #[default]
        Nodes,
        /// Places the rig's colliders on their nodes.
        Colliders,
        /// Finds how far centres have moved since the last pass.
        Centers,
        /// Runs rows of springs.
        Springs,
        /// Runs rows of PhysBones.
        PhysBones,
        /// Runs the rows of one sheet, which are of either.
        Sheet,
    }
}

shared_structs! {
    /// A range of indices into some table.
    struct Span: Pod {
        start: u32,
        end: u32,
    }

    /// A run of work that needs only the tasks before it.
    struct Task: NoUninit {
        kind: TaskKind,
        /// Node, collider or centre operations, or rows.
        items: Span,
    }

    /// A node relative to its parent's model transform, with mirrors and uneven scales folded away.
    struct Link: Pod {
        offset: [f32; 3],
        /// Multiplies the parent's scale.
        scale: f32,
        rotation: [f32; 4],
    }

    /// Computes the model transform of a node that is in no lane. Transform 0 is the avatar's own.
    struct NodeOp: Pod {
        transform: u32,
        parent: u32,
        slot: u32,
        /// Its entry among the involved nodes.
        involved: u32,
        /// Whether it is read from the pose on every tick; if not, `rest` serves until a chain is animated.
        reads_pose: u32,
        parent_rest_scale: f32,
        inverse_rest_scale: f32,
        rest: Link,
    }

    /// Places one of the rig's colliders on a model transform.
    struct ColliderOp: Pod {
        collider: u32,
        transform: u32,
        involved: u32,
    }

    /// An item that only some lanes of a row use.
    struct LaneRef: Pod {
        index: u32,
        /// A bit for each lane that uses it.
        lanes: u32,
    }

    /// A row's structure. Its spans are of [`LaneRef`]s.
    struct Row: Pod {
        /// The lanes in use.
        lanes: u32,
        /// The lanes whose model transforms a later task reads.
        published: u32,
        /// The model transforms that new segments start from.
        starts: Span,
        /// Collider operations, in an order that keeps each lane's own.
        tests: Span,
        /// Centres: those of springs, and the parents of immobile PhysBones.
        centers: Span,
    }

    /// What all panels of a sheet share.
    struct SheetSettings: Pod {
        strands: u32,
        /// Nonzero if the last strand has a panel to the first.
        closed: u32,
        /// The centre that follows the node which its strands hang from.
        anchor: u32,
        /// Times the handedness of its first joint, it makes normals point outwards.
        facing: f32,
        link: f32,
        /// The multiple of its width at rest at which a panel is taut.
        taut: f32,
        thickness: f32,
        friction: f32,
        /// The most of its lengths that it moves a tail by in a second.
        pace: f32,
    }

    /// The bones of a row, in metres for the model at rest.
    struct RowGeometry: Pod {
        /// From the parent's head to the joint's, in the parent's axes.
        offset: [Lanes; 3],
        /// Relative to the parent.
        rotation: [Lanes; 4],
        /// The unit vector from head to tail, in the joint's own axes.
        axis: [Lanes; 3],
        /// Zero for a node that only passes its parent's model transform on.
        length: Lanes,
        /// Multiplies radii and forces.
        size: Lanes,
        /// As in a [`RigidNode`](super::RigidNode).
        handedness: Lanes,
    }

    /// What stands in one lane of one row.
    struct Cell: Pod {
        /// `NONE` if it is empty.
        involved: u32,
        /// The model transform that it publishes, or `NONE`.
        transform: u32,
        /// The model transform of its parent, if it starts a segment; otherwise `NONE`.
        start: u32,
        /// The cell of its parent, if that belongs to the same chain; otherwise `NONE`.
        parent: u32,
        /// The involved nodes whose mean it aims at.
        aims: Span,
        /// Added to that, in its own space.
        endpoint: [f32; 3],
    }

    /// A node whose pose a tick may need, after its parent.
    struct Involved: Pod {
        slot: u32,
        parent: u32,
        /// The largest axis of its scale in the avatar's space, at rest.
        rest_size: f32,
        rest_rotation: [f32; 4],
    }

    /// A node in a walk that computes matrices, after its parent.
    struct Walk: Pod {
        slot: u32,
        /// The parent's entry in the walk, or `NONE`.
        parent: u32,
    }

    /// A palm, a finger or a global collider, on a node of the hand walk.
    struct HandOp: Pod {
        walk: u32,
        start: [f32; 3],
        end: [f32; 3],
        /// In the units of its node.
        radius: f32,
    }

    /// A skinning matrix, from a node of the whole walk.
    struct SkinOp: Pod {
        walk: u32,
        inverse_bind: [[f32; 4]; 3],
    }
}

impl TaskKind {
    /// Whether its items are rows.
    #[inline(always)]
    pub fn has_rows(self) -> bool {
        match self {
            Self::Nodes | Self::Colliders | Self::Centers => false,
            Self::Springs | Self::PhysBones | Self::Sheet => true,
        }
    }
}
