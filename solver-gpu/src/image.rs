//! An avatar's motion as the quads of its [pieces](crate::pieces), and back.

use bytemuck::cast_slice;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::motion::Motion;
use tassel_core::layout::{HandState, HandTrail, LANES, Lanes};
use tassel_core::rig::{Region, RigExt};
use tassel_model::transform::Transform;

use crate::blocks::{BlockLayout, HAND_BOUNDS_QUADS, PART_QUADS};
use crate::layout::*;
use crate::pieces::PIECES;

/// Whether the motion has what only an annex can hold: a grab's goals, or a last pose of the chains of its own.
pub fn needs_annex(avatar: &Avatar, motion: &Motion) -> bool {
    let slots = &avatar.rig.program().slots;
    let is_held = motion.joints.iter().any(|joint| {
        let stretches = [joint.goal_stretch, joint.previous_goal_stretch];
        joint
            .goal_rotation
            .iter()
            .chain(&joint.previous_goal_rotation)
            .chain(&stretches)
            .any(|number| number.to_bits() != 0)
    });
    let has_moved = |slot: usize| {
        bytemuck::bytes_of(&motion.pose[slots.nodes[slot] as usize]) != bytemuck::bytes_of(&avatar.input.accepted[slot])
    };
    is_held || slots.range(Region::Chains).any(has_moved)
}

fn pose_quads(pose: &[Transform]) -> Vec<Quad> {
    quads_of_records(&pose.iter().map(LocalTransform::from).collect::<Vec<_>>())
}

fn read_pose(source: &[Quad], pose: &mut [Transform]) {
    let mut locals = vec![LocalTransform::default(); pose.len()];
    read_records(source, &mut locals);
    pose.iter_mut().zip(locals).for_each(|(node, local)| *node = local.into());
}

fn assembled<const N: usize>(quads: usize, parts: [(u32, Vec<Quad>); N]) -> Vec<Quad> {
    let mut image = vec![Quad::default(); quads];
    parts.into_iter().for_each(|(start, part)| image[start as usize..][..part.len()].copy_from_slice(&part));
    image
}

/// The lasting part of its block, whose header is left blank, and of its annex if it `uses_annex`.
pub fn state_images(avatar: &Avatar, motion: &Motion, blocks: &BlockLayout, uses_annex: bool) -> [Vec<Quad>; 2] {
    let BlockLayout { parts, annex, .. } = blocks;
    let slots = &avatar.rig.program().slots;
    let layout = avatar.rig.state_layout();
    let mut memory = vec![Lanes::default(); layout.words / LANES];
    motion.write(&avatar.rig, &mut memory);
    let state = layout.split(&mut memory);
    let last = slots.by_slot(&motion.pose);
    let input = &avatar.input.accepted;
    let chains = slots.range(Region::Chains);
    let progress = Progress { sleep: *state.sleep, ..Progress::default() };
    let block = [
        (quads::<AvatarHeader>(1) as u32, quads_of_records(&[progress])),
        (parts.rows, quads_of_rows(state.rows)),
        (parts.physbones, quads_of_rows(state.bones)),
        (parts.rests, quads_of_rows(state.rests)),
        (parts.calms, quads_of_rows(state.calms)),
        (parts.centers, quads_of_records(state.centers)),
        (parts.previous_cores, quads_of_records(state.previous_cores)),
        (parts.parameter_values, quads_of_records(state.parameter_values)),
        (parts.angles, quads_of_records(state.angles)),
        (parts.pose, pose_quads(if avatar.computes_pose() { &last } else { input })),
        (parts.input, pose_quads(&[&input[..chains.start], &input[chains.end..]].concat())),
        (parts.before, pose_quads(&last[slots.range(Region::Kinematic)])),
    ];
    let annex = uses_annex.then(|| {
        let parts = [
            (annex.holds, quads_of_rows(state.holds)),
            (annex.chains_before, pose_quads(&last[chains.clone()])),
            (annex.chains_input, pose_quads(&input[chains])),
        ];
        assembled(blocks.annex_lasting(), parts)
    });
    [assembled(blocks.lasting(), block), annex.unwrap_or_default()]
}

/// Its range of the hands buffer. What the motion lacks is left zero.
pub fn hands_image(avatar: &Avatar, motion: &Motion) -> Vec<Quad> {
    let mut image = vec![Quad::default(); HAND_BOUNDS_QUADS];
    for part in 0..avatar.tuning.hands.parts.len() {
        push_record(&mut image, &motion.hands.get(part).copied().unwrap_or_default());
        image.extend(quads_of_records(&motion.hand_trails.get(part).copied().unwrap_or_default().cores));
    }
    image
}

pub fn motion_of(avatar: &Avatar, blocks: &BlockLayout, [block, annex, hands, skin]: [&[Quad]; PIECES]) -> Motion {
    let parts = &blocks.parts;
    let in_block = |start: u32| &block[start as usize - quads::<AvatarHeader>(1)..];
    // Without an annex this is empty, and nothing is read from it.
    let in_annex = |start: u32| annex.get(start as usize..).unwrap_or_default();
    let slots = &avatar.rig.program().slots;
    let layout = avatar.rig.state_layout();
    let mut memory = vec![Lanes::default(); layout.words / LANES];
    let state = layout.split(&mut memory);
    let mut progress = [Progress::default()];
    read_records(block, &mut progress);
    *state.sleep = progress[0].sleep;
    read_rows(in_block(parts.rows), state.rows);
    read_rows(in_block(parts.physbones), state.bones);
    read_rows(in_block(parts.rests), state.rests);
    read_rows(in_block(parts.calms), state.calms);
    read_rows(in_annex(blocks.annex.holds), state.holds);
    read_records(in_block(parts.centers), state.centers);
    read_records(in_block(parts.previous_cores), state.previous_cores);
    read_records(in_block(parts.parameter_values), state.parameter_values);
    read_records(in_block(parts.angles), state.angles);

    let mut pose = avatar.input.accepted.to_vec();
    let shown = if avatar.computes_pose() { 0..pose.len() } else { slots.range(Region::Chains) };
    read_pose(&in_block(parts.pose)[quads::<LocalTransform>(shown.start)..], &mut pose[shown]);
    read_pose(in_block(parts.before), &mut pose[slots.range(Region::Kinematic)]);
    if !annex.is_empty() {
        read_pose(in_annex(blocks.annex.chains_before), &mut pose[slots.range(Region::Chains)]);
    }
    let motion = Motion::read(&avatar.rig, &mut memory, avatar.tuning.keeps_cores(), slots.by_node(&pose));
    let (hands, trails): (_, Vec<_>) =
        hands.get(HAND_BOUNDS_QUADS..).unwrap_or_default().chunks(PART_QUADS).map(part_of).unzip();
    let hand_trails = if avatar.has_hand_trail() { trails } else { Vec::new() };
    Motion { hands, hand_trails, skin: cast_slice(skin).to_vec(), ..motion }
}

fn part_of(image: &[Quad]) -> (HandState, HandTrail) {
    let mut state = [HandState::default()];
    let mut trail = HandTrail::default();
    read_records(image, &mut state);
    read_records(&image[quads::<HandState>(1)..], &mut trail.cores);
    (state[0], trail)
}
