//! An avatar's one range of state, and where its parts lie.

use bytemuck::{Pod, cast_slice_mut};
use tassel_model::description::Description;

use super::modifiers::Modifiers;
use super::program::Program;
use crate::layout::*;

/// Where each part of an avatar's state starts, in words. Rows come first.
#[derive(Clone, Copy, Debug)]
pub struct StateLayout {
    pub bones: usize,
    pub sleep: usize,
    pub centers: usize,
    pub parameter_values: usize,
    pub angles: usize,
    pub previous_cores: usize,
    pub previous_cores_end: usize,
    /// These two come last, as only an avatar that is falling asleep or is held uses them.
    pub rests: usize,
    pub holds: usize,
    pub words: usize,
    /// The output has a quaternion for each cell, a stretch for each cell of a PhysBone, and then a quaternion for
    /// each constraint that runs after the chains.
    pub output_stretches: usize,
    pub output_late: usize,
    pub output_words: usize,
}

/// The parts of an avatar's state.
pub struct State<'a> {
    pub rows: &'a mut [RowState],
    pub bones: &'a mut [PhysBoneState],
    pub sleep: &'a mut Sleep,
    pub centers: &'a mut [ModelTransform],
    pub parameter_values: &'a mut [ParameterValues],
    /// Each twist chain's last angle.
    pub angles: &'a mut [f32],
    pub previous_cores: &'a mut [PreviousCore],
    pub rests: &'a mut [RowRest],
    pub holds: &'a mut [RowHold],
}

impl StateLayout {
    pub(super) fn new(description: &Description, program: &Program, modifiers: Option<&Modifiers>) -> Self {
        let rows = program.rows.len();
        let physbone_rows = rows - program.spring_rows;
        let parameters = description.physbones.iter().filter(|bone| bone.has_parameters()).count();
        let bones = words::<RowState>(rows);
        let sleep = bones + words::<PhysBoneState>(physbone_rows);
        let centers = sleep + words::<Sleep>(1);
        let parameter_values = centers + words::<ModelTransform>(program.centers.len());
        let angles = parameter_values + words::<ParameterValues>(parameters);
        let previous_cores = angles + description.twists.len();
        let previous_cores_end = previous_cores + words::<PreviousCore>(program.colliders.len());
        let rests = previous_cores_end.next_multiple_of(LANES);
        let holds = rests + words::<RowRest>(rows);
        let output_stretches = 4 * rows * LANES;
        let output_late = output_stretches + physbone_rows * LANES;
        let output_words = output_late + 4 * modifiers.map_or(0, |modifiers| modifiers.program.late_writes.len());
        Self {
            bones,
            sleep,
            centers,
            parameter_values,
            angles,
            previous_cores,
            previous_cores_end,
            output_stretches,
            output_late,
            rests,
            holds,
            words: holds + words::<RowHold>(rows),
            output_words,
        }
    }

    #[inline(always)]
    pub fn split<'a>(&self, memory: &'a mut [Lanes]) -> State<'a> {
        #[inline(always)]
        fn take<'a, T: Pod>(remaining: &mut &'a mut [f32], words: usize) -> &'a mut [T] {
            let (taken, left) = std::mem::take(remaining).split_at_mut(words);
            *remaining = left;
            cast_slice_mut(taken)
        }
        let (memory, holds) = memory[..self.words / LANES].split_at_mut(self.holds / LANES);
        let (memory, rests) = memory.split_at_mut(self.rests / LANES);
        let remaining = &mut cast_slice_mut(memory);
        State {
            rows: take(remaining, self.bones),
            bones: take(remaining, self.sleep - self.bones),
            sleep: &mut take(remaining, self.centers - self.sleep)[0],
            centers: take(remaining, self.parameter_values - self.centers),
            parameter_values: take(remaining, self.angles - self.parameter_values),
            angles: take(remaining, self.previous_cores - self.angles),
            previous_cores: take(remaining, self.previous_cores_end - self.previous_cores),
            rests: cast_slice_mut(rests),
            holds: cast_slice_mut(holds),
        }
    }
}
