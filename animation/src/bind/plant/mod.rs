//! Keeps a retargeted clip's feet on the floor, where its source's are.
//!
//! Copied rotations put the feet of other legs in other places. So both skeletons are played (`poser`) at close times
//! (`times`). The source's foot gives the avatar's a height and a tilt (`foot`), and a place that holds still while it
//! is down (`footprints`). The hips come down where a leg is too short (`reach`), and the legs bend to fit (`ik`). The
//! result is new tracks, which play like any others.
//!
//! All of it is in a space in which the skeleton stands on +Y and faces +Z.

mod foot;
mod footprints;
mod ik;
mod leg;
mod poser;
mod reach;
mod times;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, DVec4};
use tassel_model::clip::{Clip, Interpolation, Property, Track};
use tassel_model::description::HumanBone::Hips;
use tassel_model::error::Result;

use super::budget::Budget;
use super::channel::{Channel, Source, Target};
use super::check::Tracks;
use super::detached::add_detached_bones;
use super::retarget::Humanoid;
use foot::Step;
use leg::Leg;
use poser::Poser;
use times::Moment;

/// What one sample costs besides posing, in reads. It also bounds the memory that samples take.
const SAMPLE_COST: usize = 192;

type Channels = BTreeMap<Target, Channel>;

/// A retargeted layer that asks for planted feet.
pub(super) struct Planting<'a> {
    pub source: Humanoid<'a>,
    pub avatar: Humanoid<'a>,
    pub tracks: &'a Tracks,
    /// Whether the layer's masks let it write a channel.
    pub allows: &'a dyn Fn(Target, &Channel) -> bool,
    pub additive: bool,
    pub place: &'a str,
}

/// Replaces the channels of the legs, and of the hips' translation, with tracks that it adds to `clip`.
pub(super) fn plant_feet(
    planting: &Planting,
    clip: &mut Arc<Clip>,
    channels: &mut Channels,
    budget: &mut Budget,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let Planting { source, avatar, place, .. } = *planting;
    let mut decline = |cause: &str| {
        warnings.push(format!("{place}: its feet are not planted, since {cause}"));
        Ok(())
    };
    let (hips, legs) = match plantable(planting, channels) {
        Ok((_, legs)) if legs.is_empty() => return Ok(()),
        Ok(found) => found,
        Err(cause) => return decline(cause),
    };
    let own_tracks = |target| planting.tracks.get(&target).map(|&track| Channel::new(Source::Track(track)));
    let theirs = Poser::new(source, legs.iter().flat_map(|leg| leg.theirs.nodes()), own_tracks);
    let own_nodes = legs.iter().flat_map(|leg| leg.own.nodes()).chain([hips]);
    let own = Poser::new(avatar, own_nodes, |target| channels.get(&target).cloned());

    let keys = times::Keys::new(clip, theirs.channels().chain(own.channels()));
    budget.spend_on_planting(keys.moments().count(), theirs.cost() + 2 * own.cost() + SAMPLE_COST, place)?;
    let moments: Vec<Moment> = keys.moments().collect();
    let mut steps = vec![Vec::new(); legs.len()];
    for &moment in &moments {
        let (theirs, own) = (theirs.pose(clip, moment), own.pose(clip, moment));
        legs.iter().zip(&mut steps).for_each(|(leg, steps)| steps.push(Step::new(leg, &theirs, &own)));
    }
    let keys = solve(&legs, &mut steps, &moments, hips, &own, clip);
    if !keys.values().flatten().all(|value| value.as_vec4().is_finite()) {
        return decline("a leg, or a node above it, has no size at some time");
    }

    let tracks = &mut Arc::make_mut(clip).tracks;
    for (target, values) in keys {
        channels.insert(target, Channel::new(Source::Track(tracks.len())));
        let times = moments.iter().map(|moment| moment.time).collect();
        let values = values.iter().map(|value| value.as_vec4().into()).collect();
        tracks.push(Track::new(target.node, target.property, Interpolation::Linear, times, values));
    }
    // Detached bones hold copies of the channels that they follow.
    channels.retain(|_, channel| channel.detached_bone().is_none());
    add_detached_bones(avatar.skeleton, avatar.t_pose, channels);
    Ok(())
}

/// The avatar's hips and the legs that the layer moves, or why those cannot be planted.
fn plantable(planting: &Planting, channels: &Channels) -> std::result::Result<(usize, Vec<Leg>), &'static str> {
    let channel = |node, property| channels.get_key_value(&Target { node, property });
    let allows = |node, property| channel(node, property).is_none_or(|(&to, channel)| (planting.allows)(to, channel));
    let mut legs = Leg::both(planting.source, planting.avatar);
    let hips = planting.avatar.skeleton.description.humanoid.get(Hips).filter(|_| !legs.is_empty());
    let hips = hips.ok_or("the two skeletons share no whole leg")?;

    // A layer that is kept to the upper body, or that moves nothing else, has no feet to plant.
    legs.retain(|leg| leg.own.joints.iter().any(|&node| allows(node, Property::Rotation)));
    let joints = || legs.iter().flat_map(|leg| leg.own.joints).map(|node| (node, Property::Rotation));
    let needed = || joints().chain([(hips, Property::Translation), (hips, Property::Rotation)]);
    let moves = needed().any(|(node, property)| channel(node, property).is_some_and(|(_, own)| own.is_animated()));
    if legs.is_empty() || !moves {
        Ok((hips, Vec::new()))
    } else if planting.additive {
        Err("it adds to a pose that is not known until it plays")
    } else if !needed().all(|(node, property)| allows(node, property)) {
        Err("its mask leaves the hips, or part of a leg, to other layers")
    } else {
        Ok((hips, legs))
    }
}

/// The value at each moment of the hips' translation and of each leg joint's rotation.
fn solve(
    legs: &[Leg],
    steps: &mut [Vec<Step>],
    moments: &[Moment],
    hips: usize,
    poser: &Poser,
    clip: &Clip,
) -> BTreeMap<Target, Vec<DVec4>> {
    let is_loop = legs.iter().zip(&*steps).all(|(leg, steps)| steps[0].is_like(&steps[steps.len() - 1], leg));
    steps.iter_mut().for_each(|steps| footprints::hold(steps, moments, is_loop));
    let drops = reach::hip_drops(legs, steps, moments, is_loop);
    // A bird's knee bends the other way.
    let bends: Vec<f64> = steps.iter().map(|steps| steps.iter().map(|step| step.bend).sum::<f64>()).collect();

    let mut keys = BTreeMap::<Target, Vec<DVec4>>::new();
    for (index, (&moment, drop)) in moments.iter().zip(drops).enumerate() {
        let pose = poser.pose(clip, moment);
        let lowered = pose[hips].translation - pose[hips].parent.inverse() * DVec3::Y * drop;
        keys.entry(Target { node: hips, property: Property::Translation }).or_default().push(lowered.extend(0.0));
        for ((leg, steps), bend) in legs.iter().zip(&*steps).zip(&bends) {
            let is_reversed = *bend < -0.2 * moments.len() as f64;
            let rotations = ik::bend(leg, &pose, &steps[index], drop, is_reversed);
            for (node, rotation) in leg.own.joints.into_iter().zip(rotations) {
                keys.entry(Target { node, property: Property::Rotation }).or_default().push(rotation.into());
            }
        }
    }
    keys
}
