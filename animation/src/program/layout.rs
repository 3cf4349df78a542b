//! The records of a pose program. The CPU reads them as they are, and the GPU solver lays them out lane by lane.

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};

/// The lanes of a row.
pub const POSE_LANES: usize = 8;
/// Sections start on a multiple of this many words.
pub(super) const SECTION_WORDS: usize = 16;
/// The words of a node's transform.
pub const NODE_WORDS: u32 = 10;
/// Where a rotation starts in a node's transform. The translation is first.
pub const ROTATION_WORD: u32 = 3;
/// Where a scale starts in a node's transform.
pub const SCALE_WORD: u32 = 7;

/// A run of records in a program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Section {
    /// Its first word.
    pub start: u32,
    /// How many records it has.
    pub count: u32,
}

impl Section {
    /// The records.
    #[inline(always)]
    pub fn of<T: CheckedBitPattern>(self, program: &[u32]) -> &[T] {
        bytemuck::checked::cast_slice(&program[self.start as usize..][..self.count as usize * (size_of::<T>() / 4)])
    }
}

/// The record at the start of `program`.
#[inline(always)]
pub fn header<T: Pod>(program: &[u32]) -> &T {
    &Section { start: 0, count: 1 }.of(program)[0]
}

/// The start of a layer program.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LayerHeader {
    /// [`ChannelRow`]s. No two write the same word.
    pub rows: Section,
}

/// Eight rotations, or eight vectors, and all the layers that write them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ChannelRow {
    /// Where each lane's value starts in a pose. Idle lanes repeat the last one in use.
    pub values: [u32; POSE_LANES],
    /// A bit for each lane in use.
    pub lanes: u32,
    /// 4 for rotations, 3 for translations and scales.
    pub width: u32,
    /// The [`LayerKeys`] of its layers, in the order in which they apply.
    pub layers: Section,
}

/// What one layer does to one row.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LayerKeys {
    /// The control that is the layer's time. The next is its weight.
    pub time_control: u32,
    /// The control that is its playable's weight.
    pub playable_control: u32,
    /// A bit for each lane that it writes.
    pub lanes: u32,
    /// 1 if its points are changes from the start of its clip, to be added.
    pub additive: u32,
    /// Key times as f32, from 0. Two that are equal make a jump.
    pub times: Section,
    /// Spans between keys in a second, on average: a first guess at the span that holds a time.
    pub key_rate: f32,
    /// Points in each span. With 1 it is a line or an arc. With 3 it is the cubic through points at its thirds.
    pub degree: u32,
    /// The first point. Each is `width` fields of eight lanes, and neighbouring spans share one.
    pub points: u32,
}

/// The start of a modifier program.
///
/// Constraints or chains that share a node share a lane, in order, so lanes never wait for each other.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ModifierHeader {
    /// The words of a pose at which the rotations start that twist turns, as u32.
    pub restored: Section,
    /// [`ConstraintRow`]s that run before the chains.
    pub early: Section,
    /// [`TwistRow`]s.
    pub twists: Section,
    /// [`ConstraintRow`]s that run after the chains.
    pub late: Section,
}

/// What the constraints of a row do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, CheckedBitPattern, NoUninit, Zeroable)]
#[repr(u32)]
pub enum ConstraintRowKind {
    /// Copies the source's rotation from rest.
    Rotation,
    /// Copies the part of that rotation which is about one axis.
    Roll,
    /// Points an axis at the source.
    Aim,
}

/// Up to eight constraints of one kind.
#[derive(Clone, Copy, CheckedBitPattern, NoUninit, Zeroable)]
#[repr(C)]
pub struct ConstraintRow {
    /// Where each node's transform starts in a pose.
    pub nodes: [u32; POSE_LANES],
    /// Where each source's transform starts in a pose.
    pub sources: [u32; POSE_LANES],
    /// From 0, at rest, to 1.
    pub weights: [f32; POSE_LANES],
    /// The node's rest rotation.
    pub rest: [[f32; POSE_LANES]; 4],
    /// The inverse of the source's rest rotation.
    pub inverse_source_rest: [[f32; POSE_LANES]; 4],
    /// The roll or aim axis, in the node's own space.
    pub axis: [[f32; POSE_LANES]; 3],
    pub kind: ConstraintRowKind,
    /// A bit for each lane in use.
    pub lanes: u32,
    /// For an aim: [`RouteNode`]s from the source up to the common ancestor.
    pub up: Section,
    /// For an aim: [`RouteNode`]s from there down to the node's parent.
    pub down: Section,
}

/// One node on each lane's way from its source.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct RouteNode {
    /// Where each node's transform starts in a pose.
    pub nodes: [u32; POSE_LANES],
    /// A bit for each lane whose way is this long.
    pub lanes: u32,
}

/// Up to eight twist chains.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TwistRow {
    /// The inverse of the rotation that counts as no twist.
    pub inverse_twist_from: [[f32; POSE_LANES]; 4],
    /// Turns the last bone's offset into the reference bone's own space.
    pub end_rotation: [[f32; POSE_LANES]; 4],
    /// Which of the avatar's stored angles is each lane's.
    pub states: [u32; POSE_LANES],
    /// A bit for each lane in use.
    pub lanes: u32,
    /// A bit for each lane whose amounts come from lengths.
    pub weighted: u32,
    /// A bit for each lane that follows a twist past 180°.
    pub following: u32,
    /// [`TwistBone`]s. Shorter chains start later, so the last holds every reference bone.
    pub bones: Section,
}

/// One bone of each chain of a [`TwistRow`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TwistBone {
    /// Where each bone's rotation starts in a pose.
    pub rotations: [u32; POSE_LANES],
    /// Where the translation starts, in a pose, that lies along each bone.
    pub offsets: [u32; POSE_LANES],
    /// The offset along the bone, for lanes that do not read it from the pose.
    pub fixed_offset: [[f32; POSE_LANES]; 3],
    /// The share of the twist taken so far, less 1 for the reference bone. A weighted chain adds its lengths to it.
    pub amounts: [f32; POSE_LANES],
    /// What the length of the bone before adds to a weighted chain's running sum.
    pub own_weights: [f32; POSE_LANES],
    /// What this bone's length adds to it.
    pub next_weights: [f32; POSE_LANES],
    /// A bit for each lane whose chain has begun.
    pub lanes: u32,
    /// A bit for each lane that reads its offset from the pose.
    pub reads_pose: u32,
}
