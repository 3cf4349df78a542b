//! Compiles settings into rows of constants.

mod colliders;
mod forces;
mod lane;
mod limits;
mod outputs;
mod patch;
mod physbones;
mod rates;
mod springs;

use std::sync::Arc;

use lane::LaneWriter;
pub use patch::Patch;
pub use physbones::{MAX_STRETCH, MIN_STRETCH, RINGING_KEEP, STRAIN_KEEP, guarded_stiffness, most_swing_keep};

use tassel_model::build;
use tassel_model::description::{PhysBone, Spring};

use super::anatomy::{Chain, Joint};
use super::bounds::BoundsWalk;
use super::compiled::{Rig, RigExt};
use super::edits::Edits;
use super::hands::Hands;
use super::modifiers::Modifiers;
use super::weights::Weights;
use crate::layout::*;

/// The longest tick of a level of detail, in the world's ticks.
pub const MAX_STRIDE: u32 = TRAIL_TICKS;

/// The tables of [`crate::layout`] that depend on settings and the tick length.
///
/// An edit [patches](Self::patch) them in place, so whatever is added here must be brought up to date there too.
#[derive(Clone, Debug, Default)]
pub struct Tuning {
    pub masks: Vec<RowMasks>,
    pub settings: Vec<RowSettings>,
    /// All rows for a stride of 1, then all for 2, up to `strides`.
    pub rates: Vec<RowRates>,
    pub strides: u32,
    /// The world's tick, in sixtieths of a second.
    pub tick_length: f64,
    /// One for each collider operation.
    pub colliders: Vec<ColliderSettings>,
    /// The same at rest, in rows.
    pub shape_rows: Vec<ShapeRow>,
    /// For each involved node, 1 if its input rotation is ignored.
    pub ignores_rotation: Vec<u32>,
    pub parameters: Vec<ParameterOp>,
    /// What the spans of `parameters` point into.
    pub parameter_cells: Vec<u32>,
    /// The PhysBone of each parameter operation.
    pub parameter_owners: Vec<usize>,
    /// In the order of the tree.
    pub driven: Vec<Driven>,
    /// Whether any of those is stretched.
    pub stretches: bool,
    pub modifiers: Option<Arc<Modifiers>>,
    /// The union of all rows' masks.
    pub any: RowMasks,
    /// For each chain that has joints, the entry of the [`Weights`] that blends them; `NONE` for a disabled spring.
    pub weight_entries: Vec<u32>,
    /// How many of those are `NONE`.
    pub disabled_springs: u32,
    pub hands: Hands,
    /// For each global collider and then each row, the lanes that it pushes without their listing it.
    pub global_lanes: Vec<u32>,
    pub bounds: Arc<BoundsWalk>,
    /// Whether it is an edited avatar's own. If not, it is that of all who wear the rig as it is.
    pub is_private: bool,
    /// Its address tells tunings apart. A back end that keeps it does not stand in the way of a patch.
    pub identity: Arc<()>,
}

impl Tuning {
    /// `tick_length` is in sixtieths of a second.
    pub fn new(rig: &Rig, edits: &Edits, tick_length: f64, strides: u32) -> Self {
        Self::after(None, rig, edits, tick_length, strides)
    }

    /// Like [`Self::new`], and shares what has not changed with an `earlier` tuning of the same rig.
    pub fn after(earlier: Option<&Self>, rig: &Rig, edits: &Edits, tick_length: f64, strides: u32) -> Self {
        let program = rig.program();
        let rows = program.rows.len();
        // A lane without a joint must not stretch.
        let idle = RowSettings { stretch_range: [Lanes([1.0; LANES]); 2], ..RowSettings::default() };
        let mut tuning = Self {
            masks: vec![RowMasks::default(); rows],
            settings: vec![idle; rows],
            rates: vec![RowRates::default(); rows * strides as usize],
            strides,
            tick_length,
            ignores_rotation: vec![0; program.involved.len()],
            modifiers: edits.modifiers(rig),
            is_private: !edits.is_empty(),
            ..Self::default()
        };
        let rest_downs = physbones::rest_downs(program);
        for joint in &rig.anatomy().joints.list {
            tuning.write_joint(rig, Acting::of(rig, edits, joint.chain), joint);
            if joint.chain.physbone().is_some() {
                build::assert_full();
                let cell = program.cell_of_node[joint.node];
                let (row, lane) = row_and_lane(cell);
                let down = rest_downs[program.cells[cell as usize].involved as usize];
                write_lane(&mut tuning.settings[row].rest_down, lane, down.into());
            }
        }
        for (masks, row) in tuning.masks.iter().zip(&program.rows) {
            debug_assert_eq!(masks.swings & masks.holds, 0, "a joint either swings or holds");
            debug_assert_eq!((masks.swings | masks.holds) & !row.lanes, 0, "an empty lane does neither");
            add_masks(&mut tuning.any, masks);
        }
        tuning.weight_entries = rig.chain_cells().chains().map(|chain| weight_entry(rig, edits, chain)).collect();
        tuning.disabled_springs = tuning.weight_entries.iter().filter(|&&entry| entry == NONE).count() as u32;
        let settings_of = |operation| colliders::collider_settings(rig, edits, operation);
        tuning.colliders = program.colliders.iter().map(settings_of).collect();
        tuning.shape_rows = colliders::shape_rows(&tuning.colliders);
        tuning.parameter_owners = outputs::parameter_owners(rig.description());
        tuning.parameters = outputs::parameters(rig, &tuning.parameter_owners, &mut tuning.parameter_cells);
        tuning.driven = outputs::driven(rig, &tuning.settings, tuning.modifiers.as_deref());
        tuning.stretches = tuning.driven.iter().any(|driven| driven.stretched_by != NONE);
        let description = rig.description();
        let anatomy = rig.anatomy();
        let colliders = (0..description.colliders.len()).map(|index| edits.collider(rig, index));
        tuning.hands = Hands::new(anatomy, program, colliders);
        tuning.global_lanes = tuning.hands.global_lanes(description, anatomy, program, &tuning.masks);
        tuning.bounds = match earlier.filter(|earlier| build::FULL && earlier.has_bounds_of(&tuning)) {
            Some(earlier) => earlier.bounds.clone(),
            // Only the broad phase reads them.
            None if !build::FULL => Arc::default(),
            None => {
                BoundsWalk::new(anatomy, program, &tuning.hands, &tuning.settings, tuning.modifiers.as_deref()).into()
            }
        };
        tuning
    }

    /// Whether all that bounds are made from is the same in the two.
    fn has_bounds_of(&self, other: &Self) -> bool {
        let sizes = |row: &RowSettings| [row.radius, row.head_radius, row.stretch_range[1]];
        self.settings.iter().map(sizes).eq(other.settings.iter().map(sizes))
            && (&self.hands.nodes, &self.hands.parts) == (&other.hands.nodes, &other.hands.parts)
            && self.modifiers.as_ref().map(Arc::as_ptr) == other.modifiers.as_ref().map(Arc::as_ptr)
    }

    /// The rates of all rows for a tick of `stride`.
    #[inline(always)]
    pub fn rates_for(&self, stride: u32) -> &[RowRates] {
        &self.rates[(stride as usize - 1) * self.masks.len()..][..self.masks.len()]
    }

    /// Whether ticks need to know where the rig's colliders were on the last: for sweeps, or for sheets.
    #[inline(always)]
    pub fn keeps_cores(&self) -> bool {
        self.any.continuous | self.any.in_sheet != 0
    }

    /// Whether any collider that its chains list is a tapered capsule.
    pub fn has_tapers(&self) -> bool {
        self.shape_rows.iter().any(|row| row.tags.kinds.contains(&ShapeKind::TaperedCapsule))
    }

    /// The least and most stretch of a cell.
    pub fn stretch_range(&self, cell: u32) -> [f32; 2] {
        let (row, lane) = row_and_lane(cell);
        read_lane(&self.settings[row].stretch_range, lane)
    }

    /// Its lane must be blank.
    fn write_joint(&mut self, rig: &Rig, acting: Acting, joint: &Joint) {
        let program = rig.program();
        let cell = program.cell_of_node[joint.node];
        let (row, lane) = row_and_lane(cell);
        let mut writer = LaneWriter {
            lane,
            axis: program.rest_axis(cell),
            masks: &mut self.masks[row],
            settings: &mut self.settings[row],
            rates: self.rates[row..].iter_mut().step_by(program.rows.len()),
            tick_length: self.tick_length,
        };
        writer.masks.in_sheet |= writer.bit(rig.anatomy().sheets.of_node[joint.node].is_some());
        match acting {
            Acting::Spring(spring) => springs::write(&mut writer, spring, joint.index),
            Acting::PhysBone { physbone, is_posed } => {
                build::assert_full();
                let index = joint.chain.index();
                let positions = physbones::CurvePositions::new(joint.index, rig.anatomy().joints.longest_paths[index]);
                physbones::write(&mut writer, physbone, positions, is_posed);
                let involved = program.cells[cell as usize].involved as usize;
                self.ignores_rotation[involved] = (!physbone.is_animated).into();
            }
        }
    }
}

/// The settings that move a chain's joints.
#[derive(Clone, Copy)]
enum Acting<'a> {
    Spring(&'a Spring),
    PhysBone { physbone: &'a PhysBone, is_posed: bool },
}

impl<'a> Acting<'a> {
    fn of(rig: &'a Rig, edits: &'a Edits, chain: Chain) -> Self {
        match chain {
            Chain::Spring(index) => Self::Spring(edits.spring(rig, index)),
            Chain::PhysBone(index) => {
                Self::PhysBone { physbone: edits.physbone(rig, index), is_posed: edits.posed.contains(&index) }
            }
        }
    }
}

fn weight_entry(rig: &Rig, edits: &Edits, chain: Chain) -> u32 {
    match edits.acting_for(rig, chain) {
        Chain::Spring(index) if !edits.own_spring(rig, index).options.enabled => NONE,
        acting => Weights::entry(rig, acting) as u32,
    }
}

/// Masks are combined word by word, so that a new one cannot be forgotten.
type MaskWords = [u32; size_of::<RowMasks>() / 4];

#[inline]
fn add_masks(union: &mut RowMasks, masks: &RowMasks) {
    let union: &mut MaskWords = bytemuck::cast_mut(union);
    for (union, mask) in union.iter_mut().zip(bytemuck::cast_ref::<_, MaskWords>(masks)) {
        *union |= mask;
    }
}
