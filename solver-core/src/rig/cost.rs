//! What a rig costs in memory and in time.

use tassel_model::description::Description;
use tassel_model::transform::Transform;

use super::anatomy::Anatomy;
use super::hands::Hands;
use super::modifiers::Modifiers;
use super::program::Program;
use super::sheet_tables::SheetOp;
use super::skin::{AffinePair, SkinProgram};
use super::state_layout::StateLayout;
use crate::layout::{Cell, HandState, HandTrail};
use crate::math::Affine;

// What each part takes at most, in ordinary joints: its instructions on the CPU over those of a joint of the dancer,
// which are about 200 with eight lanes.
const ROW_WORK: f64 = 5.5;
/// A test that is culled, as most of an ordinary rig's are, and one that finds a contact with a whole bone.
const CULLED_TEST_WORK: f64 = 0.3;
const CONTACT_WORK: f64 = 5.0;
/// Placing a node or a collider in a tick.
const OPERATION_WORK: f64 = 0.35;
/// What a flexible avatar's tick adds for a row, for a node or a collider that it places, for a node on the way to a
/// tail, and for taking in an involved node.
const FLEXIBLE_ROW_WORK: f64 = 5.0;
const FLEXIBLE_OPERATION_WORK: f64 = 0.8;
const FLEXIBLE_AIM_WORK: f64 = 0.8;
const FLEXIBLE_NODE_WORK: f64 = 0.15;
/// A constraint that waits for the one before it, a node between an aim and its source, or a bone of a twist chain.
const MODIFIER_WORK: f64 = 2.0;
/// A node that hands hang from, with its share of publishing them.
const WALK_WORK: f64 = 0.6;
/// Searching for others' hands and keeping them at a distance, which only an avatar that ticks does.
const HAND_SEARCH_WORK: f64 = 18.0;
/// The matrices of a row of nodes for skinning, and a skinning matrix from one of those.
const SKIN_ROW_WORK: f64 = 1.5;
const MATRIX_WORK: f64 = 0.15;
/// What a row of PhysBones takes beyond a row of springs.
const PHYSBONE_ROW_WORK: f64 = 9.0;
/// What a row of a sheet takes beyond a plain one, and each inside collider that is near it.
const SHEET_ROW_WORK: f64 = 10.0;
const HINGE_WORK: f64 = 2.7;
/// Sampling and blending a channel of a layer.
const CHANNEL_WORK: f64 = 0.3;
/// Smoothing a joint in a frame, and handing it to the engine.
const OUTPUT_WORK: f64 = 0.15;
/// The host's share of any avatar's tick, of its frame with the taking of its pose, and of a sleeper's frame.
const HOST_TICK_WORK: f64 = 6.0;
const HOST_FRAME_WORK: f64 = 13.0;
const SLEEPER_WORK: f64 = 1.0;

/// Past so many tests for each row a rig is not ordinary, and every further test is taken to find a contact.
const ORDINARY_TESTS: usize = 24;
/// Every avatar costs about this much before its first joint, so a budget of joints takes it as given.
const OVERHEAD: f64 = 32.0;
/// The same for the work of a frame that any skeleton has.
const FRAME_OVERHEAD: f64 = 320.0;
/// An avatar's entries in the tables of its world.
const TABLE_BYTES: usize = 2048;
/// Its trail, and its proxy's copy of that.
const TRAIL_BYTES: usize = 3072;
/// Eight parts on two frames, and their bounds.
const PART_ROW_BYTES: usize = 8 * size_of::<HandState>() + 64;

/// What a rig holds and what each avatar that wears it costs, for refusing one that is too heavy.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigCost {
    /// All nodes.
    pub nodes: usize,
    /// Unbranched runs of joints.
    pub chains: usize,
    /// Bones that swing; a tail is not one.
    pub joints: usize,
    /// All colliders, disabled ones too.
    pub colliders: usize,
    /// Rows of sixteen joints in a tick.
    pub rows: usize,
    /// Tests of a row against a collider in a tick.
    pub collider_tests: usize,
    /// Skinning matrices in a frame: one for each skin joint, or for each node where there is no skin.
    pub skin_matrices: usize,
    /// Node constraints.
    pub constraints: usize,
    /// The bones of all twist chains.
    pub twist_bones: usize,
    /// How far from its origin its arms can take a hand or a global collider, in metres at rest. What lies beyond
    /// `Settings::max_hand_reach` touches no other avatar.
    pub hand_reach: f32,
    /// An estimate of a frame with one tick and with skinning, in ordinary joints, less what any small skeleton takes.
    /// It is `joints`, unless rows, colliders, nodes, skins or modifiers are out of proportion, scales are uneven, or
    /// it has sheets.
    pub work: usize,
    /// The most that an avatar takes on the CPU: its state, outputs, poses, hands and both sets of skinning matrices.
    pub bytes_per_avatar: usize,
}

// `hand_reach` is never NaN.
impl Eq for RigCost {}

/// A rig's time, in ordinary joints, by what it grows with.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    joints: f64,
    tick: f64,
    /// One iteration over the colliders.
    collisions: f64,
    frame: f64,
    skinning: f64,
    /// What a tick adds for PhysBones, and for an avatar that is flexible although its rig is not.
    physbones: f64,
    flattening: f64,
    /// The part of `frame` that places hands.
    hands: f64,
}

/// How an avatar is run, as far as its cost depends on that.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    /// Over the colliders, in a tick.
    pub iterations: u32,
    pub is_flexible: bool,
    pub places_hands: bool,
    pub skins: bool,
    /// Of all of its layers.
    pub channels: usize,
}

impl Work {
    fn new(
        cost: &RigCost,
        program: &Program,
        modifiers: Option<&Modifiers>,
        hands: &Hands,
        skin: &SkinProgram,
    ) -> Self {
        let skin_rows = skin.body.rows.len() + skin.chains.rows.len();
        let operations = program.nodes.len() + program.colliders.len() + program.centers.len();
        let is_flexible =
            program.slots.is_irregular() || modifiers.is_some_and(|modifiers| modifiers.departure.is_flexible());
        let flattening = flattening_work(program);
        let (always, sometimes) = if is_flexible { (flattening, 0.0) } else { (0.0, flattening) };
        let culled = cost.collider_tests.min(ORDINARY_TESTS * cost.rows);
        let constraints = modifiers.iter().flat_map(|modifiers| &modifiers.constraints.list);
        let constrained = constraints.map(|each| (1 + each.up.len() + each.down.len()) * (1 + usize::from(each.late)));
        let modified = constrained.sum::<usize>() + cost.twist_bones;
        let of_sheet =
            |sheet: &SheetOp| (SHEET_ROW_WORK + HINGE_WORK * sheet.colliders.len() as f64) * sheet.grid.len() as f64;
        let sheets: f64 = program.sheets.iter().map(of_sheet).sum();
        Self {
            joints: cost.joints as f64,
            tick: ROW_WORK * cost.rows as f64 + OPERATION_WORK * operations as f64 + always + sheets,
            collisions: CULLED_TEST_WORK * culled as f64 + CONTACT_WORK * (cost.collider_tests - culled) as f64,
            frame: MODIFIER_WORK * modified as f64 + WALK_WORK * hands.walk.walk.len() as f64,
            skinning: SKIN_ROW_WORK * skin_rows as f64 + MATRIX_WORK * cost.skin_matrices as f64,
            physbones: PHYSBONE_ROW_WORK * (cost.rows - program.spring_rows) as f64,
            flattening: sometimes,
            hands: WALK_WORK * hands.walk.walk.len() as f64,
        }
    }

    /// With so many `iterations` over the colliders.
    pub fn of_tick(&self, iterations: u32) -> f64 {
        self.joints.max(self.tick + self.collisions * f64::from(iterations) - OVERHEAD)
    }

    /// What a frame takes beside its ticks, with or without skinning.
    pub fn of_frame(&self, skins: bool) -> f64 {
        (self.frame + if skins { self.skinning } else { 0.0 } - FRAME_OVERHEAD).max(0.0)
    }

    /// All of a tick, with nothing taken as given.
    pub fn of_whole_tick(&self, usage: Usage) -> f64 {
        let flattening = if usage.is_flexible { self.flattening } else { 0.0 };
        let search = if usage.places_hands { HAND_SEARCH_WORK } else { 0.0 };
        HOST_TICK_WORK
            + search
            + self.tick
            + self.physbones
            + flattening
            + self.collisions * f64::from(usage.iterations)
    }

    /// All of a frame beside its ticks, for an avatar that is awake or paused.
    pub fn of_whole_frame(&self, usage: Usage) -> f64 {
        let posing = self.frame + CHANNEL_WORK * usage.channels as f64;
        let spared = if usage.places_hands { 0.0 } else { self.hands };
        HOST_FRAME_WORK + OUTPUT_WORK * self.joints + posing - spared + if usage.skins { self.skinning } else { 0.0 }
    }

    /// A frame of any avatar that sleeps.
    pub const OF_SLEEPER: f64 = SLEEPER_WORK;
}

fn flattening_work(program: &Program) -> f64 {
    let parent = |&node: &u32| Some(program.involved[node as usize].parent);
    let way_to_tail = |cell: &Cell| {
        let way =
            |&aim: &u32| std::iter::successors(Some(aim), parent).take_while(|&node| node != cell.involved).count();
        // A tail that is one child takes no walk.
        program.aims[cell.aims.range()].iter().map(way).sum::<usize>().saturating_sub(1)
    };
    FLEXIBLE_ROW_WORK * program.rows.len() as f64
        + FLEXIBLE_OPERATION_WORK * (program.nodes.len() + program.colliders.len()) as f64
        + FLEXIBLE_AIM_WORK * program.cells.iter().map(way_to_tail).sum::<usize>() as f64
        + FLEXIBLE_NODE_WORK * program.involved.len() as f64
}

/// The parts of a compiled rig that its cost is counted from.
pub(super) struct Parts<'a> {
    pub description: &'a Description,
    pub anatomy: &'a Anatomy,
    pub program: &'a Program,
    pub modifiers: Option<&'a Modifiers>,
    pub state: &'a StateLayout,
    pub skin: &'a SkinProgram,
    pub hands: &'a Hands,
    pub hand_reach: f64,
}

pub(super) fn count(parts: Parts) -> (RigCost, Work) {
    let Parts { description, anatomy, program, modifiers, state, skin, hands, hand_reach } = parts;
    // The written, the accepted, the animated and the late pose, and the part of the animated one that ticks start from.
    let transforms = 4 * description.nodes.len() + program.involved.len();
    let mut cost = RigCost {
        nodes: description.nodes.len(),
        chains: anatomy.joints.runs(),
        joints: anatomy.joints.list.len(),
        colliders: description.colliders.len(),
        rows: program.rows.len(),
        collider_tests: program.rows.iter().map(|row| row.tests.range().len()).sum(),
        skin_matrices: program.skin.len(),
        constraints: description.constraints.len(),
        twist_bones: modifiers.iter().flat_map(|all| &all.twists.chains).map(|chain| chain.bones.len()).sum(),
        hand_reach: (hand_reach as f32).min(f32::MAX),
        work: 0,
        bytes_per_avatar: TABLE_BYTES
            + TRAIL_BYTES
            + 4 * (state.words + state.output_words + description.springs.len() + description.physbones.len())
            + transforms * size_of::<Transform>()
            + hands.rows.rows.len() * PART_ROW_BYTES
            + hands.parts.len() * size_of::<HandTrail>()
            + skin.held.matrices.len() * size_of::<AffinePair>()
            + 2 * program.skin.len() * size_of::<Affine>(),
    };
    let work = Work::new(&cost, program, modifiers, hands, skin);
    cost.work = (work.of_tick(1) + work.of_frame(true)).ceil() as usize;
    (cost, work)
}
