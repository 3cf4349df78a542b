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
    counts: Counts,
}

/// How many items each part has. With these, cutting the state apart needs no division.
#[derive(Clone, Copy, Debug)]
struct Counts {
    rows: u32,
    bones: u32,
    calms: u32,
    centers: u32,
    parameter_values: u32,
    angles: u32,
    previous_cores: u32,
}

/// The parts of an avatar's state.
pub struct State<'a> {
    pub rows: &'a mut [RowState],
    pub bones: &'a mut [PhysBoneState],
    /// One for each row if the rig has a sheet, and otherwise none.
    pub calms: &'a mut [RowCalm],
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
        let calms = program.calm_rows();
        let sleep = bones + words::<PhysBoneState>(physbone_rows) + words::<RowCalm>(calms);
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
            counts: Counts {
                rows: rows as u32,
                bones: physbone_rows as u32,
                calms: calms as u32,
                centers: program.centers.len() as u32,
                parameter_values: parameters as u32,
                angles: description.twists.len() as u32,
                previous_cores: program.colliders.len() as u32,
            },
        }
    }

    #[inline(always)]
    pub fn split<'a>(&self, memory: &'a mut [Lanes]) -> State<'a> {
        #[inline(always)]
        fn take<'a, A: Pod, T: Pod>(remaining: &mut &'a mut [A], count: u32) -> &'a mut [T] {
            let (taken, left) =
                std::mem::take(remaining).split_at_mut(count as usize * (size_of::<T>() / size_of::<A>()));
            *remaining = left;
            cast_slice_mut(taken)
        }
        let counts = self.counts;
        let (mut first, mut last) = memory.split_at_mut(self.rests / LANES);
        let rows = take(&mut first, counts.rows);
        let bones = take(&mut first, counts.bones);
        let calms = take(&mut first, counts.calms);
        let words: &mut &mut [f32] = &mut cast_slice_mut(first);
        State {
            rows,
            bones,
            calms,
            sleep: &mut take(words, 1)[0],
            centers: take(words, counts.centers),
            parameter_values: take(words, counts.parameter_values),
            angles: take(words, counts.angles),
            previous_cores: take(words, counts.previous_cores),
            rests: take(&mut last, counts.rows),
            holds: take(&mut last, counts.rows),
        }
    }
}
