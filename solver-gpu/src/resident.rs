//! What an avatar holds on its page, and what packing its job needs to know of that.

use tassel_core::host::avatar::Avatar;
use tassel_core::layout::{NONE, words};
use tassel_core::math::Affine;
use tassel_core::rig::{AnimationExt, Region, RigExt};
use tassel_model::transform::Transform;

use crate::arena::Block;
use crate::constants::Lease;
use crate::layout::{AnnexParts, AvatarHeader, JOB_SWEEPS, Quad, Status, quads, quads_of_records};
use crate::list::List;
use crate::loop_bounds::LoopBounds;
use crate::tables::moved_to;

pub struct Resident {
    pub page: usize,
    pub lease: Lease,
    pub state: Block,
    /// It keeps an annex through a restore that has no use for it, since its page has no room set aside for another.
    pub annex: Option<Block>,
    pub uses_annex: bool,
    pub skin: Option<Block>,
    pub hands: Option<Block>,
    pub computes_pose: bool,
    /// The words of its output, without and with its bones.
    pub output_words: [usize; 2],
}

/// All that a steady frame reads and writes for an avatar, close together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seat {
    pub page: u16,
    /// The least that a job with passes needs.
    pub list: List,
    pub uses_annex: bool,
    pub always_needs_annex: bool,
    /// Its jobs' flags.
    pub flags: u32,
    pub header: u32,
    /// Where its output starts.
    pub output: u32,
    pub loops: LoopBounds,
    /// The one that the device has kept. It starts as zero, which no tick has.
    pub orientation: Quad,
}

impl Resident {
    /// It has nothing but its `state` yet.
    pub fn new(avatar: &Avatar, page: usize, lease: Lease, state: Block) -> Self {
        let layout = avatar.rig.state_layout();
        let computes_pose = avatar.computes_pose();
        let status = words::<Status>(1) + layout.angles - layout.parameter_values;
        let animated = if computes_pose { words::<Transform>(avatar.input.accepted.len()) } else { 0 };
        let output_words = [status, status + layout.output_words + animated];
        Self {
            page,
            lease,
            state,
            annex: None,
            uses_annex: false,
            skin: None,
            hands: None,
            computes_pose,
            output_words,
        }
    }

    pub fn used_annex(&self) -> Option<Block> {
        self.annex.filter(|_| self.uses_annex)
    }

    pub fn first_matrix(&self) -> u32 {
        self.skin.map_or(0, |skin| skin.start / quads::<Affine>(1) as u32)
    }

    pub fn annex_parts(&self) -> AnnexParts {
        let none = moved_to(AnnexParts::default(), NONE);
        self.used_annex().map_or(none, |annex| moved_to(self.lease.blocks().annex, annex.start))
    }

    pub fn header(&self, index: usize, avatar: &Avatar) -> Vec<Quad> {
        let Lease { rig, tuning, layers } = &self.lease;
        let (compiled, blocks) = &rig.kept;
        quads_of_records(&[AvatarHeader {
            index: index as u32,
            layers: layers.as_ref().map_or(NONE, |layers| layers.block.start),
            control_quads: avatar
                .playback
                .as_ref()
                .map_or(0, |playback| playback.controls.words().len().div_ceil(4) as u32),
            computes_pose: self.computes_pose.into(),
            source: avatar.device_pose.map_or(NONE, |pose| pose.first),
            skin: self.first_matrix(),
            skin_sets: avatar.skin_sets() as u32,
            hands: self.hands.map_or(0, |hands| hands.start),
            parts: moved_to(blocks.parts, self.state.start),
            annex: self.annex_parts(),
            _unused: [0; 3],
            rig: moved_to(compiled.tables, rig.block.start),
            rig_counts: compiled.counts,
            tuning: moved_to(tuning.kept.tables, tuning.block.start),
            tuning_counts: tuning.kept.counts,
        }])
    }

    pub fn seat(&self, avatar: &Avatar) -> Seat {
        let mut seat = Seat {
            page: self.page as u16,
            uses_annex: self.uses_annex,
            always_needs_annex: always_needs_annex(avatar),
            header: self.state.start,
            loops: self.lease.loops(),
            ..Seat::default()
        };
        seat.follow_tuning(avatar);
        seat
    }
}

impl Seat {
    /// Takes in what a patch can change.
    pub fn follow_tuning(&mut self, avatar: &Avatar) {
        let program = avatar.rig.program();
        let sweeps = avatar.tuning.keeps_cores();
        self.list = match program.spring_rows < program.rows.len() || sweeps || avatar.tuning.has_tapers() {
            _ if !program.sheets.is_empty() => List::Sheets,
            true => List::Extras,
            false => List::Plain,
        };
        self.flags = if sweeps { JOB_SWEEPS } else { 0 };
    }
}

/// Whether layers or modifiers write its chains, whose input must then be kept apart, or run after them.
fn always_needs_annex(avatar: &Avatar) -> bool {
    let chains = avatar.rig.program().slots.range(Region::Chains);
    let modifies = avatar.tuning.modifiers.as_ref().is_some_and(|modifiers| {
        let program = &modifiers.program;
        !program.late_writes.is_empty() || program.writes.iter().any(|&slot| chains.contains(&(slot as usize)))
    });
    modifies || avatar.playback.as_ref().is_some_and(|playback| playback.animation.compiled().plays_chains)
}
