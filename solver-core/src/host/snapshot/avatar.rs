//! One avatar's sections.

use bytemuck::bytes_of;
use tassel_model::animator::Playable;
use tassel_model::codec::{Sections, put_value, refuse};
use tassel_model::error::Result;
use tassel_model::placement::PlacementExt;
use tassel_model::transform::Transform;

use super::catalog::Catalog;
use crate::host::avatar::{
    Avatar, Change, Grab, History, Holder, Input, MAX_WARM_UP, Playback, Requests, TickSchedule, is_usable,
};
use crate::host::motion::Motion;
use crate::host::space::AvatarSpace;
use crate::host::trajectory::Trajectory;
use crate::layout::{HandState, PLAN_DISTURBED};
use crate::rig::tuning::MAX_STRIDE;
use crate::rig::{Animation, AnimationExt, Edits, Rig, RigExt};

/// The nodes that differ from some other pose.
type Changes = Vec<(usize, Transform)>;
/// An animation's hash, its layers' times and weights, and its playables' weights.
type Playing = Option<(u64, (Vec<(f32, f32)>, Vec<f32>))>;

fn changes(pose: &[Transform], from: &[Transform]) -> Changes {
    pose.iter().copied().enumerate().filter(|(node, local)| bytes_of(local) != bytes_of(&from[*node])).collect()
}

fn changed(from: &[Transform], changes: Changes) -> Result<Vec<Transform>> {
    let mut pose = from.to_vec();
    for (node, local) in changes {
        *pose.get_mut(node).ok_or_else(|| refuse(format!("it poses node {node}, which the rig lacks")))? = local;
    }
    Ok(pose)
}

pub fn put_avatar(bytes: &mut Vec<u8>, avatar: &Avatar, motion: &Motion) {
    let slots = &avatar.rig.program().slots;
    let [rest, accepted, written] =
        [&slots.rest[..], &avatar.input.accepted, &avatar.input.written].map(|pose| slots.by_node(pose));
    let playing: Playing = avatar.playback.as_ref().map(|Playback { animation, controls }| {
        let layers = (0..controls.layers()).map(|layer| controls.layer(layer)).collect();
        (animation.hash(), (layers, Playable::ALL.iter().map(|&playable| controls.playable_weight(playable)).collect()))
    });
    put_value(bytes, b"RIG ", &avatar.rig.hash());
    put_value(bytes, b"OPTS", &avatar.options);
    put_value(bytes, b"ASKS", &avatar.requests);
    put_value(bytes, b"PAST", &(avatar.history, avatar.flags & PLAN_DISTURBED != 0));
    put_value(bytes, b"CADE", &avatar.schedule);
    put_value(bytes, b"PATH", &avatar.trajectory);
    put_value(
        bytes,
        b"POSE",
        &[changes(&accepted, &rest), changes(&written, &accepted), changes(&motion.pose, &accepted)],
    );
    put_value(bytes, b"PLAY", &playing);
    put_value(bytes, b"EDIT", &avatar.edits);
    put_value(bytes, b"GRAB", &avatar.grabs);
    put_value(bytes, b"MOVE", motion);
}

/// Refuses whatever a step could trip over, except for grabs by hands that are not there.
pub fn take_avatar(sections: &Sections, catalog: &mut Catalog, first_frame: u64) -> Result<(Avatar, Motion)> {
    let hash = sections.value(b"RIG ")?;
    let rig = catalog
        .rig(hash)
        .ok_or_else(|| refuse(format!("it was made for another rig, with the hash {hash:016x}")))?
        .clone();
    let slots = &rig.program().slots;
    let [accepted, written, animated]: [Changes; 3] = sections.value(b"POSE")?;
    let accepted = changed(&slots.by_node(&slots.rest), accepted)?;
    let mut motion = Motion { pose: changed(&accepted, animated)?, ..sections.value(b"MOVE")? };
    let (mut history, disturbed): (History, bool) = sections.value(b"PAST")?;
    if motion.hands.len() != rig.hand_colliders().len() {
        // Hands come from the bone map, which is not part of a rig's hash.
        motion.hands = vec![HandState::default(); rig.hand_colliders().len()];
        history.published_hands = false;
    }
    let edits: Edits = sections.value(b"EDIT")?;
    let schedule: TickSchedule = sections.value(b"CADE")?;
    let trajectory: Trajectory = sections.value(b"PATH")?;
    let mut requests: Requests = sections.value(b"ASKS")?;
    let grabs: Vec<Grab> = sections.value(b"GRAB")?;
    edits.check(&rig).map_err(refuse)?;
    for (sound, part) in [
        (motion.fits(&rig) && accepted.iter().all(is_usable), "motion"),
        (is_sound_schedule(&schedule) && requests.warm_up <= MAX_WARM_UP, "timing"),
        (is_sound_trajectory(&trajectory), "placement"),
        (grabs.iter().all(|grab| is_sound_grab(grab, &rig, &edits)), "grab"),
    ] {
        sound.then_some(()).ok_or_else(|| refuse(format!("an avatar's {part} is impossible")))?;
    }
    requests.note(Change::Restored);
    let tuning = catalog.tuning(&rig, &edits, schedule.longest_stride());
    let avatar = Avatar {
        flags: if disturbed { PLAN_DISTURBED } else { 0 },
        requests,
        input: Input::new(slots, slots.by_slot(&accepted), slots.by_slot(&changed(&accepted, written)?)),
        playback: take_playback(sections.value(b"PLAY")?, &rig, catalog)?,
        history,
        schedule,
        grabs,
        trajectory,
        edits,
        ..Avatar::new(rig.clone(), tuning, trajectory.placement, sections.value(b"OPTS")?, first_frame)
    };
    Ok((avatar, motion))
}

fn take_playback(playing: Playing, rig: &Rig, catalog: &Catalog) -> Result<Option<Playback>> {
    let Some((hash, (layers, playables))) = playing else { return Ok(None) };
    let fits = |animation: &&Animation| {
        let own = &animation.compiled().rig;
        own.hash() == rig.hash() && own.program().slots.nodes == rig.program().slots.nodes
    };
    let animation = catalog.animation(hash).filter(fits);
    let mut playback = Playback::new(
        animation.ok_or_else(|| refuse(format!("it plays another animation, with the hash {hash:016x}")))?,
    );
    for (layer, (time, weight)) in layers.into_iter().enumerate() {
        playback.controls.set_time(layer, time).and(playback.controls.set_weight(layer, weight)).map_err(refuse)?;
    }
    for (&playable, weight) in Playable::ALL.iter().zip(playables) {
        playback.controls.set_playable_weight(playable, weight).map_err(refuse)?;
    }
    Ok(Some(playback))
}

fn is_sound_schedule(schedule: &TickSchedule) -> bool {
    [schedule.detail.stride, schedule.stride, schedule.last_stride]
        .iter()
        .all(|stride| (1..=MAX_STRIDE).contains(stride))
        && schedule.elapsed < MAX_STRIDE
        && (schedule.velocity_seconds == 0.0 || (1e-6..1e3).contains(&schedule.velocity_seconds))
        && (0.0..=1.0).contains(&schedule.collider_fade)
        && (0.0..=2.0).contains(&schedule.alpha)
}

fn is_sound_trajectory(trajectory: &Trajectory) -> bool {
    let is_sound = |space: &AvatarSpace| {
        let mut transforms = space.carrier.iter().chain([&space.local]);
        transforms
            .all(|rigid| rigid.position.abs().cmplt(glam::DVec3::splat(1e17)).all() && rigid.rotation.is_normalized())
            && (0.0..=1e15).contains(&space.size)
            && space.mirror.abs() == glam::DVec3::ONE
    };
    trajectory.carrier.iter().chain([&trajectory.placement]).all(|placement| placement.check().is_ok())
        && [trajectory.before, trajectory.now, trajectory.last_tick].iter().all(is_sound)
}

fn is_sound_grab(grab: &Grab, rig: &Rig, edits: &Edits) -> bool {
    let is_joint = rig.anatomy().joints.of_node.get(grab.node).is_some_and(Option::is_some);
    let finite = match grab.holder {
        Holder::Point { wanted, now, before } => wanted.is_finite() && now.is_finite() && before.is_finite(),
        Holder::Hand { .. } => true,
    };
    let held = is_joint && rig.physbone_of(grab.node) == Some(grab.physbone) && !edits.posed.contains(&grab.physbone);
    held && finite && grab.offset.is_finite() && (0.0..=1.0).contains(&grab.fraction)
}
