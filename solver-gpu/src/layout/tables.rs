//! A rig and a tuning in the constants.

use tassel_core::layout::{NodeOp, SheetSettings, Span, TaskKind};
use tassel_core::{shared_constants, shared_enums, shared_structs};

shared_constants! {
    /// The `parent` of a [`WalkOp`] whose parent is the node that its lane did last.
    KEPT = u32::MAX - 1;
}

shared_enums! {
    /// Strands read each other between these, so each is a task of its own.
    enum SheetPhase {
        /// Solves a sheet's grabs, and runs its rows in a pass that does not tick it as a sheet.
        #[default]
        Begin,
        /// These three run once for each depth.
        Predict,
        Hinge,
        Finish,
    }
}

shared_structs! {
    /// Where a rig's tables are.
    struct RigTables: Pod {
        /// A task of nodes has at most one for each lane.
        tasks: u32,
        nodes: u32,
        colliders: u32,
        center_transforms: u32,
        links: u32,
        runs: u32,
        geometries: u32,
        cells: u32,
        involved: u32,
        /// For each step and lane, an involved node or `NONE`.
        flatten_order: u32,
        aims: u32,
        node_of_slot: u32,
        skin_walk: u32,
        skin_outputs: u32,
    }

    struct RigCounts: Pod {
        row_count: u32,
        spring_rows: u32,
        task_count: u32,
        flatten_steps: u32,
        longest_chain: u32,
        skin_steps: u32,
        matrix_count: u32,
        /// Where the regions start that follow the hands', and where the last ends.
        kinematic_slot: u32,
        chains_slot: u32,
        other_slot: u32,
        slot_count: u32,
        /// What lanes share in a pass starts with the model transforms. These come next, and the last is needed only
        /// by an avatar that sweeps.
        shared_colliders: u32,
        shared_motions: u32,
        shared_cores: u32,
        shared_end: u32,
        /// What they share while skinning.
        shared_skin_end: u32,
    }

    /// Where a tuning's tables are.
    struct TuningTables: Pod {
        /// For each cell, a word with a `MASK_` bit for each of its row's masks that it is in.
        masks: u32,
        settings: u32,
        rates: u32,
        collider_settings: u32,
        ignores_rotation: u32,
        parameters: u32,
        parameter_cells: u32,
        /// A [`Drive`] for each slot.
        drives: u32,
        /// The quads of a pose that twist turns.
        restored: u32,
        /// A [`ModifierLane`](super::ModifierLane) for each lane, and what those point to.
        modifiers: u32,
        late_reads: u32,
        late_writes: u32,
        hand_walk: u32,
        hand_outputs: u32,
        global_lanes: u32,
    }

    struct TuningCounts: Pod {
        parameter_count: u32,
        has_modifiers: u32,
        restored_count: u32,
        late_count: u32,
        late_read_count: u32,
        hand_steps: u32,
        second_hand: u32,
        first_global: u32,
        part_count: u32,
        /// Where the parts are among what lanes share, behind the matrices of their walk.
        shared_parts: u32,
    }

    /// A `Task`, or one phase of a sheet's.
    struct DeviceTask: NoUninit {
        kind: TaskKind,
        items: Span,
        /// Where its [`SheetStep`] is, counted from the tasks.
        step: u32,
    }

    /// Its addresses count from the tasks.
    struct SheetStep: NoUninit {
        phase: SheetPhase,
        is_first_depth: u32,
        /// A [`SheetCell`] for each strand at its depth.
        cells: u32,
        /// That of the sheet's first joint.
        first_cell: u32,
        /// A word for each collider operation that the sheet keeps inside.
        colliders: u32,
        collider_count: u32,
        settings: SheetSettings,
    }

    struct SheetCell: Pod {
        /// `NONE` if the strand has ended.
        cell: u32,
        has_panel: u32,
        /// The distance between the panel's tails, at rest.
        width: f32,
    }

    struct LinkedNodeOp: Pod {
        operation: NodeOp,
        /// Whether its parent is in the same task.
        has_linked_parent: u32,
    }

    /// Colliders that a lane tests one after another.
    struct ColliderRun: Pod {
        /// A bit for each collider operation, from `first` on.
        first: u32,
        bits: u32,
        /// The lane's next among the runs, or `NONE`.
        next: u32,
    }

    /// What a row needs of a cell. Each index is `NONE` where it does not apply.
    struct CellLinks: Pod {
        start: u32,
        published: u32,
        center: u32,
        slot: u32,
        tests: ColliderRun,
        /// Its place among the chains that have joints.
        chain: u32,
    }

    /// A `Driven`, without what its place in the table says.
    struct Drive: Pod {
        cell: u32,
        stretched_by: u32,
        late: u32,
    }

    /// What one lane does in one step of a walk over matrices.
    struct WalkOp: Pod {
        /// `NONE` if it takes its parent's matrix as it is.
        slot: u32,
        /// Where the parent's matrix is shared, or `KEPT`, or `NONE` at the top.
        parent: u32,
        outputs: Span,
        /// Where it shares its own, or `NONE`.
        shares: u32,
    }

    struct SkinOutput: Pod {
        inverse_bind: [[f32; 4]; 3],
        matrix: u32,
    }

    /// A palm, a finger or a global collider, in the space of its node.
    struct HandOutput: Pod {
        start: [f32; 3],
        radius: f32,
        end: [f32; 3],
        part: u32,
        taper: f32,
    }
}
