//! One avatar's sections.

use bytemuck::bytes_of;
use tassel_model::animator::Playable;
use tassel_model::check;
use tassel_model::codec::{Sections, Version, Writer, refuse};
use tassel_model::error::Result;
use tassel_model::identity::ContentHash;
use tassel_model::placement::PlacementExt;
use tassel_model::transform::Transform;

use super::catalog::{Catalog, Name};
use super::edits::StoredEdits;
use super::upgrade::{upgrade_edits, upgrade_grabs, upgrade_motion};
use crate::host::avatar::{
    Avatar, Change, Grab, History, Holder, Input, MAX_WARM_UP, Playback, Requests, TickSchedule, is_usable,
};
use crate::host::motion::Motion;
use crate::host::options::{AvatarOptions, Skinning, check_options};
use crate::host::presence::Presence;
use crate::host::space::AvatarSpace;
use crate::host::trajectory::Trajectory;
use crate::layout::{HandState, PLAN_DISTURBED};
use crate::rig::tuning::MAX_STRIDE;
use crate::rig::{Animation, AnimationExt, Bounds, Rig, RigExt};

/// The nodes that differ from some other pose.
type Changes = Vec<(usize, Transform)>;
/// The content hashes of a rig, and of an animation.
type Contents = (ContentHash, Option<ContentHash>);
/// An animation's loose hash, its layers' times and weights, and its playables' weights.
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

pub fn put_avatar(writer: &mut Writer, avatar: &Avatar, motion: &Motion) {
    let slots = &avatar.rig.program().slots;
    let [rest, accepted, written] =
        [&slots.rest[..], &avatar.input.accepted, &avatar.input.written].map(|pose| slots.by_node(pose));
    let playing: Playing = avatar.playback.as_ref().map(|Playback { animation, controls }| {
        let layers = (0..controls.layers()).map(|layer| controls.layer(layer)).collect();
        (
            animation.loose_hash(),
            (layers, Playable::ALL.iter().map(|&playable| controls.playable_weight(playable)).collect()),
        )
    });
    writer.put_value(b"RIG ", &avatar.rig.hash());
    let animation = avatar.playback.as_ref().map(|playback| playback.animation.content_hash());
    writer.put_value(b"HASH", &(avatar.rig.content_hash(), animation));
    writer.put_value(b"OPTS", &avatar.options);
    writer.put_value(b"ASKS", &avatar.requests);
    writer.put_value(b"PAST", &(avatar.history, avatar.flags & PLAN_DISTURBED != 0));
    writer.put_value(b"CADE", &avatar.schedule);
    writer.put_value(b"PATH", &avatar.trajectory);
    if avatar.history.present {
        writer.put_value(b"NEAR", &avatar.presence);
    }
    writer.put_value(
        b"POSE",
        &[changes(&accepted, &rest), changes(&written, &accepted), changes(&motion.pose, &accepted)],
    );
    writer.put_value(b"PLAY", &playing);
    let edits = avatar.edits.with_weights(&avatar.rig, &avatar.weights);
    writer.put_value(b"EDIT", &StoredEdits::of(edits, avatar.weights.avatar));
    writer.put_value(b"GRAB", &avatar.grabs);
    if !avatar.released.is_empty() {
        writer.put_value(b"GONE", &avatar.released);
    }
    writer.put_value(b"MOVE", motion);
}

/// Refuses whatever a step could trip over, except for grabs by hands that are not there. `present` is the avatar that
/// it is to replace.
pub fn take_avatar(
    sections: &Sections,
    catalog: &mut Catalog,
    present: Option<&Avatar>,
    first_frame: u64,
) -> Result<(Avatar, Motion)> {
    let is_first_version = sections.version == Version::One;
    let contents: Option<Contents> = if is_first_version { None } else { Some(sections.value(b"HASH")?) };
    let rig = catalog.rig(Name { loose: sections.value(b"RIG ")?, content: contents.map(|(rig, _)| rig) }, present)?;
    let playback = take_playback(sections.value(b"PLAY")?, |loose| {
        let content = contents.map(|(_, animation)| animation.ok_or_else(|| refuse("its animation has no hash")));
        catalog.animation(Name { loose, content: content.transpose()? }, &rig, present)
    })?;
    let slots = &rig.program().slots;
    let [accepted, written, animated]: [Changes; 3] = sections.value(b"POSE")?;
    let accepted = changed(&slots.by_node(&slots.rest), accepted)?;
    let mut motion = Motion { pose: changed(&accepted, animated)?, ..sections.value(b"MOVE")? };
    let (mut history, disturbed): (History, bool) = sections.value(b"PAST")?;
    let presence: Presence = if history.present { sections.value(b"NEAR")? } else { Presence::default() };
    let (mut edits, weight) = sections.value::<StoredEdits>(b"EDIT")?.split();
    let schedule: TickSchedule = sections.value(b"CADE")?;
    let trajectory: Trajectory = sections.value(b"PATH")?;
    let mut requests: Requests = sections.value(b"ASKS")?;
    let mut grabs: Vec<Grab> = sections.value(b"GRAB")?;
    let released: Vec<Grab> =
        if sections.all(b"GONE").next().is_some() { sections.value(b"GONE")? } else { Vec::new() };
    if is_first_version {
        upgrade_edits(&mut edits, &rig);
        upgrade_grabs(&mut grabs, &mut edits, &rig);
        upgrade_motion(&mut motion, &mut requests, &rig);
    }
    edits.check(&rig).map_err(refuse)?;
    check::weight(weight).map_err(refuse)?;
    let mut weights = edits.take_weights(&rig);
    weights.avatar = weight;
    for (sound, part) in [
        (motion.fits(&rig) && accepted.iter().all(is_usable), "motion"),
        (is_sound_schedule(&schedule) && requests.warm_up <= MAX_WARM_UP, "timing"),
        (is_sound_trajectory(&trajectory) && is_sound_presence(&presence), "placement"),
        (grabs.iter().chain(&released).all(|grab| is_sound_grab(grab, &rig)), "grab"),
        (grabs.iter().filter_map(|grab| grab.chain().physbone()).all(|held| !edits.posed.contains(&held)), "grab"),
    ] {
        sound.then_some(()).ok_or_else(|| refuse(format!("an avatar's {part} is impossible")))?;
    }
    let options: AvatarOptions = sections.value(b"OPTS")?;
    check_options(&options).map_err(refuse)?;
    let is_finite = motion.skin.as_flattened().as_flattened().iter().all(|number| number.is_finite());
    if !(is_finite && options.skinning == Skinning::WithPrevious && motion.skin.len() == rig.program().skin.len()) {
        motion.skin.clear();
    }
    requests.note(Change::Restored { with_skin: !motion.skin.is_empty() });
    let tuning = catalog.tuning(&rig, &edits, schedule.longest_stride());
    fit_hands(&mut motion, &mut history, tuning.hands.parts.len());
    let avatar = Avatar {
        flags: if disturbed { PLAN_DISTURBED } else { 0 },
        requests,
        input: Input::new(slots, slots.by_slot(&accepted), slots.by_slot(&changed(&accepted, written)?)),
        playback,
        history,
        schedule,
        grabs,
        released,
        trajectory,
        presence,
        edits: edits.into(),
        weights,
        ..Avatar::new(rig.clone(), tuning, trajectory.placement, options, first_frame)
    };
    Ok((avatar, motion))
}

/// Has the next frame publish afresh what a snapshot lacks of an avatar's `parts`. The bone map and which colliders are
/// global are not in a rig's loose hash, so version 1 may have been written with fewer.
fn fit_hands(motion: &mut Motion, history: &mut History, parts: usize) {
    history.published_hands &= motion.hands.len() == parts;
    history.hand_trail &= motion.hand_trails.len() == parts;
    motion.hands.resize(parts, HandState::default());
    if !history.hand_trail {
        motion.hand_trails.clear();
    }
}

fn take_playback(playing: Playing, find: impl FnOnce(u64) -> Result<Animation>) -> Result<Option<Playback>> {
    let Some((hash, (layers, playables))) = playing else { return Ok(None) };
    let mut playback = Playback::new(&find(hash)?);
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

fn is_sound_space(space: &AvatarSpace) -> bool {
    let mut transforms = space.carrier.iter().chain([&space.local]);
    transforms.all(|rigid| rigid.position.abs().cmplt(glam::DVec3::splat(1e17)).all() && rigid.rotation.is_normalized())
        && (0.0..=1e15).contains(&space.size)
        && space.mirror.abs() == glam::DVec3::ONE
}

fn is_sound_presence(Presence { before, now, trail }: &Presence) -> bool {
    let is_sound = |bounds: &Bounds| {
        [bounds.center, bounds.travel].iter().all(|point| point.abs().cmplt(glam::DVec3::splat(1e17)).all())
            && [bounds.chains, bounds.hands].iter().all(|radius| (0.0..1e17).contains(radius))
    };
    is_sound(before) && is_sound(now) && trail.is_sound(|place| is_sound_space(&place.space) && is_sound(&place.bounds))
}

fn is_sound_trajectory(trajectory: &Trajectory) -> bool {
    trajectory.carrier.iter().chain([&trajectory.placement]).all(|placement| placement.check().is_ok())
        && [trajectory.before, trajectory.now, trajectory.last_tick].iter().all(is_sound_space)
}

fn is_sound_grab(grab: &Grab, rig: &Rig) -> bool {
    let joints = &rig.anatomy().joints;
    let joint = joints.of_node.get(grab.node).copied().flatten();
    let finite = match grab.holder {
        Holder::Point { wanted, now, before } => wanted.is_finite() && now.is_finite() && before.is_finite(),
        Holder::Hand { .. } => true,
    };
    joint.is_some_and(|joint| joints.list[joint].chain == grab.chain())
        && finite
        && grab.offset.is_finite()
        && [grab.fraction, grab.lead].iter().all(|share| (0.0..=1.0).contains(share))
}
