//! Where the parts of an avatar's block and of its annex lie, counted from the start of each.

use tassel_core::layout::*;
use tassel_core::math::Affine;
use tassel_core::rig::{MAX_GLOBAL_COLLIDERS, Region, Rig, RigExt};

use crate::layout::*;

#[derive(Clone, Copy)]
pub struct BlockLayout {
    pub parts: Parts,
    pub quads: usize,
    pub annex: AnnexParts,
    pub annex_quads: usize,
}

/// The quads of an avatar's range of the hands buffer, before its parts and for each of those.
pub const HAND_BOUNDS_QUADS: usize = quads::<HandBounds>(2);
pub const PART_QUADS: usize = quads::<HandState>(1) + quads::<PreviousCore>(TRAIL_TICKS as usize);

const STRAND_QUADS: usize = quads::<SheetStrand>(1) + quads::<SheetPanel>(1) + quads::<ModelTransform>(1);

#[derive(Default)]
struct Cursor(usize);

impl Cursor {
    /// Returns where so many quads start. What comes next starts on a cache line.
    fn take(&mut self, quads: usize) -> u32 {
        let start = self.0;
        self.0 += quads.next_multiple_of(LINE_QUADS);
        start as u32
    }
}

impl BlockLayout {
    pub fn new(rig: &Rig, counts: &RigCounts) -> Self {
        let mut block = Cursor::default();
        block.take(quads::<AvatarHeader>(1) + quads::<Progress>(1) + 1);
        let parts = parts(&mut block, rig, counts);
        let (annex, annex_quads) = annex_parts(rig, counts);
        Self { parts, quads: block.0, annex, annex_quads }
    }

    /// What lasts from frame to frame ends here, in the block.
    pub fn lasting(&self) -> usize {
        self.parts.turns as usize
    }

    /// The same in the annex.
    pub fn annex_lasting(&self) -> usize {
        self.annex.rigid_nodes as usize
    }
}

fn parts(block: &mut Cursor, rig: &Rig, counts: &RigCounts) -> Parts {
    let program = rig.program();
    let layout = rig.state_layout();
    let rows = program.rows.len();
    let physbone_rows = rows - program.spring_rows;
    let nodes = program.slots.nodes.len();
    let parameters = (layout.angles - layout.parameter_values) / words::<ParameterValues>(1);
    let widest_sheet = program.sheets.iter().map(|sheet| sheet.settings.strands as usize).max();
    Parts {
        rows: block.take(row_quads::<RowState>(rows)),
        physbones: block.take(row_quads::<PhysBoneState>(physbone_rows)),
        rests: block.take(row_quads::<RowRest>(rows)),
        calms: block.take(row_quads::<RowCalm>(program.calm_rows())),
        centers: block.take(quads::<ModelTransform>(program.centers.len())),
        previous_cores: block.take(quads::<PreviousCore>(program.colliders.len())),
        parameter_values: block.take(quads::<ParameterValues>(parameters)),
        angles: block.take(layout.previous_cores - layout.angles),
        rotations: block.take(LANES * rows),
        stretches: block.take(LANES * physbone_rows),
        late_rotations: block.take((layout.output_words - layout.output_late) / 4),
        pose: block.take(quads::<LocalTransform>(nodes)),
        input: block.take(quads::<LocalTransform>(nodes - program.slots.range(Region::Chains).len())),
        before: block.take(quads::<LocalTransform>(program.slots.range(Region::Kinematic).len())),
        turns: block.take(if parameters > 0 { LANES * physbone_rows } else { 0 }),
        strands: block.take(STRAND_QUADS * widest_sheet.unwrap_or(0)),
        spill: block.take(spill_quads(rig, counts)),
    }
}

fn spill_quads(rig: &Rig, counts: &RigCounts) -> usize {
    // An edit may make any collider global. A walk shares no more matrices than it has outputs.
    let parts = rig.hand_colliders().len() + rig.description().colliders.len().min(MAX_GLOBAL_COLLIDERS);
    let of_hands = quads::<Affine>(parts) + quads::<HandState>(parts);
    let shared = of_hands.max(counts.shared_end.max(counts.shared_skin_end) as usize);
    (shared + LARGEST_SHARED as usize).saturating_sub(SHARED_QUADS as usize)
}

fn annex_parts(rig: &Rig, counts: &RigCounts) -> (AnnexParts, usize) {
    let program = rig.program();
    let rows = program.rows.len();
    let chains = quads::<LocalTransform>(program.slots.range(Region::Chains).len());
    let pose = quads::<LocalTransform>(program.slots.nodes.len());
    let mut annex = Cursor::default();
    let holds = annex.take(row_quads::<RowHold>(rows));
    let chains_before = annex.take(chains);
    let chains_input = annex.take(chains);
    let mut outside_passes = Cursor(annex.0);
    let parts = AnnexParts {
        holds,
        chains_before,
        chains_input,
        rigid_nodes: annex.take(quads::<RigidNode>(program.involved.len())),
        flexible_geometries: annex.take(row_quads::<RowGeometry>(rows)),
        goals: annex.take(row_quads::<RowGoal>(rows).max(row_quads::<RowLead>(rows))),
        limbs: annex.take(quads::<GrabLimb>(LANES * counts.longest_chain as usize)),
        whole_pose: outside_passes.take(pose),
        late_pose: outside_passes.take(pose),
    };
    (parts, annex.0.max(outside_passes.0).max(LINE_QUADS))
}
