//! Stacks an animator's layers: what each writes once it is matched or retargeted, and masked.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tassel_model::animator::{Animator, Layer, Playable};
use tassel_model::clip::Clip;
use tassel_model::description::Description;
use tassel_model::error::Result;
use tassel_model::exhaustive::{self, Blend, Exhaustive};
use tassel_model::message::fold;
use tassel_model::skeleton::{Skeleton, list_names};

use super::budget::Budget;
use super::channel::{Channel, Target};
use super::check::{Tracks, check_weights, checked_tracks, place_of};
use super::controls::Controls;
use super::losses::lost_motion;
use super::mask::BoundMask;
use super::matching::match_tracks;
use super::plant::{Planting, plant_feet};
use super::reposed::bind_reposed;
use super::retarget::{Humanoid, retarget};
use super::t_pose::TPose;

/// An [`Animator`] resolved against one skeleton.
#[derive(Debug)]
pub struct Binding {
    /// In the order in which they apply.
    pub(crate) layers: Vec<BoundLayer>,
    controls: Controls,
    durations: Vec<f32>,
    warnings: Vec<String>,
    budget: Budget,
    /// The layers whose clip is of the avatar's own skeleton in another rest pose.
    reposed_layers: Vec<usize>,
}

#[derive(Debug)]
pub(crate) struct BoundLayer {
    /// Its index in the animator's list.
    pub index: usize,
    pub playable: Playable,
    pub additive: bool,
    /// The layer's clip, and after its tracks those that planting made.
    pub clip: Arc<Clip>,
    pub channels: BTreeMap<Target, Channel>,
}

impl BoundLayer {
    fn animated(&self) -> impl Iterator<Item = Target> + '_ {
        self.channels.iter().filter(|(_, channel)| channel.is_animated()).map(|(&target, _)| target)
    }

    fn has_motion(&self) -> bool {
        self.animated().next().is_some()
    }
}

impl Binding {
    /// Matches, retargets and masks every layer's clip.
    pub fn new(description: &Description, animator: &Animator) -> Result<Self> {
        check_weights(animator)?;
        let skeleton = Skeleton::new(description, "avatar")?;
        let mut binding = Self {
            layers: Vec::new(),
            controls: Controls::new(animator),
            durations: animator.layers.iter().map(|layer| layer.clip.duration()).collect(),
            warnings: Vec::new(),
            budget: Budget::default(),
            reposed_layers: Vec::new(),
        };
        let t_pose = TPose::of_avatar(&skeleton);
        for &playable in Playable::ALL {
            binding.bind_playable(&skeleton, t_pose.as_ref(), animator, playable)?;
        }
        binding.warnings = fold(binding.warnings);
        Ok(binding)
    }

    /// The controls that an avatar starts with.
    pub fn controls(&self) -> &Controls {
        &self.controls
    }

    /// The channels of all of its layers.
    pub fn channel_count(&self) -> usize {
        self.layers.iter().map(|layer| layer.channels.len()).sum()
    }

    /// The length of each layer's clip, in seconds.
    pub fn durations(&self) -> &[f32] {
        &self.durations
    }

    /// What the author should know.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The nodes that any layer writes, in rising order.
    pub fn nodes(&self) -> Vec<usize> {
        let targets = self.layers.iter().flat_map(|layer| layer.channels.keys());
        targets.map(|target| target.node).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// [`nodes`](Self::nodes), were every clip from another rest pose retargeted. Version 1 snapshots know an animation
    /// by these. The arguments are those that it was made from.
    pub fn nodes_if_retargeted(&self, description: &Description, animator: &Animator) -> Vec<usize> {
        if self.reposed_layers.is_empty() {
            return self.nodes();
        }
        let mut animator = animator.clone();
        self.reposed_layers.iter().for_each(|&layer| animator.layers[layer].retarget = Some(true));
        Self::new(description, &animator).map_or_else(|_| self.nodes(), |retargeted| retargeted.nodes())
    }

    fn bind_playable(
        &mut self,
        skeleton: &Skeleton,
        t_pose: Option<&TPose>,
        animator: &Animator,
        playable: Playable,
    ) -> Result<()> {
        let mut shared_mask = None;
        let members = animator.layers.iter().enumerate().filter(|(_, layer)| layer.playable == playable);
        for (rank, (index, layer)) in members.enumerate() {
            let place = place_of(index, &layer.clip);
            let own_mask = layer.mask.as_ref().map(|mask| BoundMask::new(skeleton, mask, &mut self.budget, &place));
            let mut own_mask = own_mask.transpose()?;
            if let Some(mask) = own_mask.as_ref().filter(|mask| !mask.unknown_paths.is_empty()) {
                let paths = list_names(mask.unknown_paths.iter().map(String::as_str));
                self.warnings.push(format!("{place}: its mask disables {paths}, which the avatar lacks"));
            }
            if rank == 0 {
                shared_mask = take_shared_mask(skeleton, playable, &mut own_mask);
            }
            let masks = || own_mask.iter().chain(&shared_mask);
            let allows = |target, channel: &Channel| masks().all(|mask| mask.allows(target, channel));
            let mut bound = self.bind_layer(skeleton, t_pose, index, layer, &allows)?;
            self.budget.spend_on_channels(&bound.clip, bound.channels.values(), &place)?;
            let had_motion = bound.has_motion();
            bound.channels.retain(|&target, channel| allows(target, channel));
            if had_motion && !bound.has_motion() {
                self.warnings.push(format!("{place}: masks block everything that it animates"));
            }
            if layer.mask.is_none() && !bound.additive && layer.weight * animator.playable_weight(playable) == 1.0 {
                self.warn_of_wiped_layers(&bound, shared_mask.is_some());
            }
            self.layers.push(bound);
        }
        Ok(())
    }

    /// Everything that a layer would write without a mask: what its clip animates, and what it puts back to rest.
    fn bind_layer(
        &mut self,
        skeleton: &Skeleton,
        t_pose: Option<&TPose>,
        index: usize,
        layer: &Layer,
        allows: &dyn Fn(Target, &Channel) -> bool,
    ) -> Result<BoundLayer> {
        let place = place_of(index, &layer.clip);
        let source = Skeleton::new(&layer.clip.skeleton, &place)?;
        let tracks = checked_tracks(&layer.clip, &source, &place)?;
        let is_own = skeleton.nodes.starts_with(source.nodes);
        let t_pose = t_pose.filter(|_| layer.retarget.unwrap_or(!is_own));
        let t_poses = t_pose.and_then(|t_pose| Some((t_pose, TPose::of_source(&source, &layer.clip)?)));
        let bones: BTreeSet<usize> = skeleton.description.humanoid.iter().map(|(_, node)| node).collect();

        let additive = is_additive(layer);
        let mut clip = layer.clip.clone();
        let mut channels;
        let resets: Vec<Target>;
        if let Some((t_pose, source_t_pose)) = t_poses {
            let source = Humanoid { skeleton: &source, t_pose: &source_t_pose };
            let avatar = Humanoid { skeleton, t_pose };
            channels = self.bind_humanoid(source, avatar, index, layer, &tracks);
            if layer.plant_feet && !self.reposed_layers.contains(&index) {
                let planting = Planting { source, avatar, tracks: &tracks, allows, additive, place: &place };
                plant_feet(&planting, &mut clip, &mut channels, &mut self.budget, &mut self.warnings)?;
            }
            // A humanoid clip poses the whole body, so it resets whatever else earlier layers did to its bones.
            let written = self.layers.iter().flat_map(|earlier| earlier.channels.keys().copied());
            resets = written.filter(|target| bones.contains(&target.node)).collect();
        } else {
            channels = match_tracks(&source, skeleton, &tracks, &place, &mut self.warnings)?;
            if layer.plant_feet && layer.playable == Playable::Base && (bones.is_empty() || !is_own) {
                self.warnings.push(format!("{place}: its feet are not planted, since it is not retargeted"));
            }
            // Without Write Defaults, it resets the other nodes that earlier playables wrote.
            let own: BTreeSet<usize> = channels.keys().map(|target| target.node).collect();
            let is_spared = |node| own.contains(&node) || bones.contains(&node) || Some(node) == skeleton.top();
            let earlier =
                self.layers.iter().filter(|earlier| !layer.write_defaults && earlier.playable < layer.playable);
            let written = earlier.flat_map(|earlier| earlier.channels.keys().copied());
            resets = written.filter(|target| !is_spared(target.node)).collect();
        }
        for target in resets {
            channels.entry(target).or_insert_with(|| Channel::rest(skeleton, target));
        }
        if additive {
            channels.retain(|_, channel| channel.is_animated());
        }
        Ok(BoundLayer { index, playable: layer.playable, additive, clip, channels })
    }

    /// Plays a humanoid's clip as it is if its skeleton is the avatar's in another rest pose, and else retargets it.
    fn bind_humanoid(
        &mut self,
        source: Humanoid,
        avatar: Humanoid,
        index: usize,
        layer: &Layer,
        tracks: &Tracks,
    ) -> BTreeMap<Target, Channel> {
        let place = place_of(index, &layer.clip);
        let reposed = if layer.retarget.is_none() { bind_reposed(source, avatar, &layer.clip, tracks) } else { None };
        self.reposed_layers.extend(reposed.is_some().then_some(index));
        let channels = reposed.unwrap_or_else(|| {
            self.warnings.extend(source.t_pose.doubt().map(|doubt| format!("{place}: {doubt}")));
            retarget(source, avatar, tracks)
        });
        if !tracks.is_empty() && !channels.values().any(Channel::is_animated) {
            self.warnings.push(format!("{place}: it is another humanoid's clip, but animates no humanoid bone"));
        } else {
            let losses = lost_motion(source.skeleton, &layer.clip, tracks, &channels);
            self.warnings.extend(losses.into_iter().map(|loss| format!("{place}: {loss}")));
        }
        channels
    }

    fn warn_of_wiped_layers(&mut self, layer: &BoundLayer, has_shared_mask: bool) {
        let resets = |target| layer.channels.get(&target).is_some_and(|channel| !channel.is_animated());
        for earlier in self.layers.iter().filter(|earlier| earlier.has_motion()) {
            let effect = if !has_shared_mask && earlier.animated().all(|target| layer.channels.contains_key(&target)) {
                "wipes out"
            } else if earlier.animated().any(resets) && (!has_shared_mask || layer.playable == Playable::Fx) {
                "wipes out part of"
            } else {
                continue;
            };
            let wiper = place_of(layer.index, &layer.clip);
            let wiped = place_of(earlier.index, &earlier.clip);
            self.warnings.push(format!("{wiper}: it has no mask, so it {effect} {wiped}"));
        }
    }
}

/// The mask that applies to all of a playable's layers, given its first layer's.
fn take_shared_mask(skeleton: &Skeleton, playable: Playable, first: &mut Option<BoundMask>) -> Option<BoundMask> {
    use exhaustive::Playable::*;
    match playable.exhaustive() {
        Base | Additive | Action | Sitting => None,
        Gesture => first.take(),
        Fx => first.take().or_else(|| Some(BoundMask::of_parts(skeleton, &[], vec![false; skeleton.nodes.len()]))),
    }
}

fn is_additive(layer: &Layer) -> bool {
    use exhaustive::Playable::*;
    match (layer.blend.exhaustive(), layer.playable.exhaustive()) {
        (Blend::Additive, _) | (Blend::Override, Additive) => true,
        (Blend::Override, Base | Gesture | Action | Sitting | Fx) => false,
    }
}
