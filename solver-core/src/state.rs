//! An avatar's one range of state, and its motion: the same state in joint order, free of any layout.

use bytemuck::{Pod, cast_slice_mut};

use crate::description::Description;
use crate::layout::*;
use crate::math::Rotation;
use crate::pose::Stage;
use crate::rig::{Program, Reading};
use crate::{Rig, Transform};

/// Where each part of an avatar's state starts, in words. Rows come first.
#[derive(Clone, Copy, Debug)]
pub struct StateLayout {
    pub bones: usize,
    pub sleep: usize,
    pub carries: usize,
    pub measures: usize,
    pub angles: usize,
    pub traces: usize,
    pub traces_end: usize,
    /// Last, as only an avatar that is falling asleep touches it.
    pub rests: usize,
    pub words: usize,
    /// The output has a quaternion for each place, a stretch for each place of a PhysBone, and then a quaternion for
    /// each constraint that runs after the chains.
    pub output_stretches: usize,
    pub output_late: usize,
    pub output_words: usize,
}

/// The parts of an avatar's state.
pub struct State<'a> {
    pub rows: &'a mut [RowState],
    pub bones: &'a mut [BoneState],
    pub sleep: &'a mut Sleep,
    pub carries: &'a mut [Frame],
    pub measures: &'a mut [Measures],
    /// Each twist chain's last angle.
    pub angles: &'a mut [f32],
    pub traces: &'a mut [Trace],
    pub rests: &'a mut [RowRest],
}

/// The words in `count` items.
pub const fn words<T>(count: usize) -> usize {
    count * size_of::<T>() / 4
}

impl StateLayout {
    pub(crate) fn new(description: &Description, program: &Program, stage: Option<&Stage>) -> Self {
        let (rows, bone_rows) = (program.rows.len(), program.rows.len() - program.spring_rows);
        let parameters = description.physbones.iter().filter(|bone| !bone.parameter.is_empty()).count();
        let bones = words::<RowState>(rows);
        let sleep = bones + words::<BoneState>(bone_rows);
        let carries = sleep + words::<Sleep>(1);
        let measures = carries + words::<Frame>(program.carries.len());
        let angles = measures + words::<Measures>(parameters);
        let traces = angles + description.twists.len();
        let traces_end = traces + words::<Trace>(program.colliders.len());
        let rests = traces_end.next_multiple_of(LANES);
        let (output_stretches, output_late) = (4 * rows * LANES, (4 * rows + bone_rows) * LANES);
        let output_words = output_late + 4 * stage.map_or(0, |stage| stage.program.late_writes.len());
        Self {
            bones,
            sleep,
            carries,
            measures,
            angles,
            traces,
            traces_end,
            output_stretches,
            output_late,
            rests,
            words: rests + words::<RowRest>(rows),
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
        let (memory, rests) = memory[..self.words / LANES].split_at_mut(self.rests / LANES);
        let remaining = &mut cast_slice_mut(memory);
        State {
            rows: take(remaining, self.bones),
            bones: take(remaining, self.sleep - self.bones),
            sleep: &mut take(remaining, self.carries - self.sleep)[0],
            carries: take(remaining, self.measures - self.carries),
            measures: take(remaining, self.angles - self.measures),
            angles: take(remaining, self.traces - self.angles),
            traces: take(remaining, self.traces_end - self.traces),
            rests: cast_slice_mut(rests),
        }
    }
}

/// One joint's state; see [`RowState`] and [`BoneState`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointMotion {
    pub node: usize,
    pub tail: [f32; 3],
    pub velocity: [f32; 3],
    pub rotation: [f32; 4],
    pub previous_rotation: [f32; 4],
    pub rested_rotation: [f32; 4],
    pub bone: [f32; 3],
    pub stretch: f32,
    pub previous_stretch: f32,
    pub slack: f32,
}

/// All that a solver keeps for an avatar.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Motion {
    /// In the order of the rig's joints.
    pub joints: Vec<JointMotion>,
    /// Where centres and immobile parents were, in order of reading.
    pub carries: Vec<(Reading, Frame)>,
    /// Where colliders were, in order of collider and reading. Empty unless a chain is continuous.
    pub traces: Vec<((usize, Reading), Trace)>,
    pub measures: Vec<Measures>,
    pub twist_angles: Vec<f32>,
    pub sleep: Sleep,
    pub hands: Vec<HandState>,
    /// The last frame's pose under the chains, by node.
    pub pose: Vec<Transform>,
}

impl Motion {
    /// An avatar that has not started: every joint has its rest rotation.
    pub fn at_rest(rig: &Rig, pose: Vec<Transform>) -> Self {
        let joint = |joint: &crate::rig::Joint| {
            let rest = &rig.description().nodes[joint.node].rest;
            let rotation = (Rotation(rest.rotation).normalized() * Rotation::flip_of(rest.scale)).0;
            JointMotion {
                node: joint.node,
                tail: [0.0; 3],
                velocity: [0.0; 3],
                rotation,
                previous_rotation: rotation,
                rested_rotation: rotation,
                bone: [0.0; 3],
                stretch: 1.0,
                previous_stretch: 1.0,
                slack: 0.0,
            }
        };
        let layout = rig.state_layout();
        Self {
            joints: rig.anatomy().joints.list.iter().map(joint).collect(),
            measures: vec![Measures::default(); (layout.angles - layout.measures) / words::<Measures>(1)],
            twist_angles: vec![0.0; layout.traces - layout.angles],
            hands: vec![HandState::default(); rig.hand_colliders().len()],
            pose,
            ..Self::default()
        }
    }

    /// Reads an avatar's range of state.
    pub fn read(rig: &Rig, memory: &mut [Lanes], traced: bool, hands: &[HandState], pose: Vec<Transform>) -> Self {
        let (program, state) = (rig.program(), rig.state_layout().split(memory));
        let mut motion = Self::at_rest(rig, pose);
        for joint in &mut motion.joints {
            let (row, lane) = row_and_lane(program.place_of_node[joint.node]);
            joint.tail = read_lane(&state.rows[row].tail, lane);
            joint.velocity = read_lane(&state.rows[row].velocity, lane);
            joint.rotation = read_lane(&state.rows[row].rotation, lane);
            joint.previous_rotation = read_lane(&state.rows[row].previous_rotation, lane);
            joint.rested_rotation = read_lane(&state.rests[row].rotation, lane);
            if let Some(bones) = row.checked_sub(program.spring_rows).map(|row| &state.bones[row]) {
                joint.bone = read_lane(&bones.bone, lane);
                joint.stretch = bones.stretch.0[lane];
                joint.previous_stretch = bones.previous_stretch.0[lane];
                joint.slack = bones.slack.0[lane];
            }
        }
        motion.carries = program.carry_readings.iter().copied().zip(state.carries.iter().copied()).collect();
        motion.carries.sort_by_key(|item| item.0);
        if traced {
            motion.traces = trace_keys(program).zip(state.traces.iter().copied()).collect();
            motion.traces.sort_by_key(|item| item.0);
        }
        motion.measures = state.measures.to_vec();
        motion.twist_angles = state.angles.to_vec();
        motion.sleep = *state.sleep;
        motion.hands = hands.to_vec();
        motion
    }

    /// Fills an avatar's range of state, which must be zeroed. The motion must fit the rig.
    pub fn write(&self, rig: &Rig, memory: &mut [Lanes]) {
        let (program, state) = (rig.program(), rig.state_layout().split(memory));
        for (row, shape) in state.rows.iter_mut().zip(&program.shapes) {
            (row.rotation, row.previous_rotation) = (shape.rotation, shape.rotation);
        }
        for bones in state.bones.iter_mut() {
            (bones.stretch, bones.previous_stretch) = (Lanes([1.0; LANES]), Lanes([1.0; LANES]));
        }
        for joint in &self.joints {
            let (row, lane) = row_and_lane(program.place_of_node[joint.node]);
            write_lane(&mut state.rows[row].tail, lane, joint.tail);
            write_lane(&mut state.rows[row].velocity, lane, joint.velocity);
            write_lane(&mut state.rows[row].rotation, lane, joint.rotation);
            write_lane(&mut state.rows[row].previous_rotation, lane, joint.previous_rotation);
            write_lane(&mut state.rests[row].rotation, lane, joint.rested_rotation);
            if let Some(bones) = row.checked_sub(program.spring_rows).map(|row| &mut state.bones[row]) {
                write_lane(&mut bones.bone, lane, joint.bone);
                bones.stretch.0[lane] = joint.stretch;
                bones.previous_stretch.0[lane] = joint.previous_stretch;
                bones.slack.0[lane] = joint.slack;
            }
        }
        for (frame, reading) in state.carries.iter_mut().zip(&program.carry_readings) {
            *frame = lookup(&self.carries, reading).unwrap_or(Frame::ORIGIN);
        }
        for (trace, key) in state.traces.iter_mut().zip(trace_keys(program)) {
            *trace = lookup(&self.traces, &key).unwrap_or_default();
        }
        state.measures.copy_from_slice(&self.measures);
        state.angles.copy_from_slice(&self.twist_angles);
        *state.sleep = self.sleep;
    }

    /// Whether it has the joints, parameters, hands and nodes of `rig`, and all that it shows is finite.
    /// Tails need not be: an absurd pose can overflow them, and a tick mends them.
    pub fn fits(&self, rig: &Rig) -> bool {
        let blank = Self::at_rest(rig, Vec::new());
        let unit = |rotation: [f32; 4]| (Rotation(rotation).dot(Rotation(rotation)) - 1.0).abs() < 0.1;
        self.joints.iter().map(|joint| joint.node).eq(blank.joints.iter().map(|joint| joint.node))
            && self.joints.iter().all(|joint| unit(joint.rotation) && unit(joint.previous_rotation))
            && self.joints.iter().all(|joint| joint.stretch.is_finite() && joint.previous_stretch.is_finite())
            && (self.measures.len(), self.hands.len()) == (blank.measures.len(), blank.hands.len())
            && self.twist_angles.len() == blank.twist_angles.len()
            && self.twist_angles.iter().all(|angle| angle.is_finite())
            && self.pose.len() == rig.description().nodes.len()
            && self.pose.iter().all(crate::avatar::is_usable)
    }
}

impl Measures {
    /// The angle of the chord, where 1 is 180°.
    pub fn angle(&self) -> f32 {
        libm::asinf((0.5 * self.chord_squared.sqrt()).min(1.0)) * std::f32::consts::FRAC_2_PI
    }
}

impl Frame {
    /// The avatar's own frame.
    pub const ORIGIN: Self = Self { position: [0.0; 3], scale: 1.0, rotation: Rotation::IDENTITY.0, stretch: 1.0 };
}

fn trace_keys(program: &Program) -> impl Iterator<Item = (usize, Reading)> + '_ {
    program.colliders.iter().map(|operation| operation.collider as usize).zip(program.collider_readings.iter().copied())
}

fn lookup<K: Ord, V: Copy>(sorted: &[(K, V)], key: &K) -> Option<V> {
    sorted.binary_search_by(|item| item.0.cmp(key)).ok().map(|found| sorted[found].1)
}
