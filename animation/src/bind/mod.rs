//! Decides, once, which values each layer writes on one skeleton. The reference plays the result as it is, and the
//! compiler bakes it.

mod channel;
mod check;
mod controls;
mod extent;
mod gate;
mod matching;
mod neutral;
mod retarget;
mod stance;
mod tether;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) use channel::{Channel, Source, Target, read_property};
pub(crate) use check::check_weight;
pub use controls::Controls;
use gate::Gate;
pub(crate) use stance::{LIMBS, Stance};
use tassel_model::animator::{Animator, Blend, Layer, Playable};
use tassel_model::clip::Clip;
use tassel_model::description::Description;
use tassel_model::error::Result;
use tassel_model::mask::Mask;
use tassel_model::skeleton::{Skeleton, list_names};

/// An [`Animator`] resolved against one skeleton.
#[derive(Debug)]
pub struct Binding {
    /// In the order in which they apply.
    pub(crate) layers: Vec<BoundLayer>,
    controls: Controls,
    durations: Vec<f32>,
    warnings: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct BoundLayer {
    /// Its place in the animator's list.
    pub index: usize,
    pub playable: Playable,
    pub additive: bool,
    pub clip: Arc<Clip>,
    pub channels: BTreeMap<Target, Channel>,
}

impl BoundLayer {
    fn animated(&self) -> impl Iterator<Item = Target> + '_ {
        self.channels.iter().filter(|(_, channel)| !channel.tracks().is_empty()).map(|(&target, _)| target)
    }
}

impl Binding {
    /// Matches, retargets and masks every layer's clip.
    pub fn new(description: &Description, animator: &Animator) -> Result<Self> {
        check::check_weights(animator)?;
        let skeleton = Skeleton::new(description, "avatar")?;
        let mut binding = Self {
            layers: Vec::new(),
            controls: Controls::new(animator),
            durations: animator.layers.iter().map(|layer| layer.clip.duration()).collect(),
            warnings: Vec::new(),
        };
        let stance = Stance::new(&skeleton);
        for &playable in Playable::ALL {
            let mut shared_gate = None;
            let members = animator.layers.iter().enumerate().filter(|(_, layer)| layer.playable == playable);
            for (rank, (index, layer)) in members.enumerate() {
                let place = place_of(index, &layer.clip);
                let mut gate = layer.mask.as_ref().map(|mask| Gate::new(&skeleton, mask));
                if let Some(unknown) = gate.as_ref().map(|gate| &gate.unknown_paths).filter(|paths| !paths.is_empty()) {
                    let paths = list_names(unknown.iter().map(String::as_str));
                    binding.warnings.push(format!("{place}: its mask disables {paths}, which the avatar lacks"));
                }
                if rank == 0 && matches!(playable, Playable::Gesture | Playable::Fx) {
                    let default = || (playable == Playable::Fx).then(|| Gate::new(&skeleton, &Mask::new([])));
                    shared_gate = gate.take().or_else(default);
                }
                let mut bound = binding.bind_layer(&skeleton, stance.as_ref(), index, layer)?;
                let had_motion = bound.animated().next().is_some();
                bound.channels.retain(|&target, channel| {
                    gate.iter().chain(&shared_gate).all(|gate| gate.allows(target, channel))
                });
                if had_motion && bound.animated().next().is_none() {
                    binding.warnings.push(format!("{place}: masks block everything that it animates"));
                }
                if layer.mask.is_none() && !bound.additive && layer.weight * animator.playable_weight(playable) == 1.0 {
                    binding.warn_of_wiped_layers(&bound, shared_gate.is_some());
                }
                binding.layers.push(bound);
            }
        }
        Ok(binding)
    }

    /// The controls that an avatar starts with.
    pub fn controls(&self) -> &Controls {
        &self.controls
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

    /// Everything that a layer would write without a mask.
    fn bind_layer(
        &mut self,
        skeleton: &Skeleton,
        stance: Option<&Stance>,
        index: usize,
        layer: &Layer,
    ) -> Result<BoundLayer> {
        let (clip, place) = (&layer.clip, place_of(index, &layer.clip));
        let source = Skeleton::new(&clip.skeleton, &place)?;
        let tracks = check::checked_tracks(clip, &source, &place)?;
        let is_own = skeleton.nodes.starts_with(source.nodes);
        let stances = stance.filter(|_| layer.retarget.unwrap_or(!is_own)).zip(Stance::new(&source));
        let bones: BTreeSet<usize> = skeleton.description.humanoid.iter().map(|(_, node)| node).collect();
        let earlier =
            self.layers.iter().flat_map(|earlier| earlier.channels.keys().map(|&target| (earlier.playable, target)));

        let (mut channels, resets): (_, Vec<Target>) = if let Some((stance, source_stance)) = stances {
            let channels = retarget::retarget((&source, &source_stance), (skeleton, stance), &tracks);
            if !tracks.is_empty() && channels.values().all(|channel| channel.tracks().is_empty()) {
                self.warnings.push(format!("{place}: it is another humanoid's clip, but animates no humanoid bone"));
            }
            (channels, earlier.map(|(_, target)| target).filter(|target| bones.contains(&target.node)).collect())
        } else {
            let channels = matching::match_tracks(&source, skeleton, &tracks, &place, &mut self.warnings)?;
            let own: BTreeSet<usize> = channels.keys().map(|target| target.node).collect();
            let is_spared = |node| own.contains(&node) || bones.contains(&node) || Some(node) == skeleton.top();
            let resets = earlier.filter(|&(playable, target)| {
                !layer.write_defaults && playable < layer.playable && !is_spared(target.node)
            });
            (channels, resets.map(|(_, target)| target).collect())
        };
        for target in resets {
            channels.entry(target).or_insert_with(|| Channel::rest(skeleton, target));
        }
        let additive = layer.blend == Blend::Additive || layer.playable == Playable::Additive;
        if additive {
            channels.retain(|_, channel| !channel.tracks().is_empty());
        }
        Ok(BoundLayer { index, playable: layer.playable, additive, clip: clip.clone(), channels })
    }

    fn warn_of_wiped_layers(&mut self, layer: &BoundLayer, has_shared_mask: bool) {
        let resets = |target| layer.channels.get(&target).is_some_and(|channel| channel.tracks().is_empty());
        for earlier in self.layers.iter().filter(|earlier| earlier.animated().next().is_some()) {
            let effect = if !has_shared_mask && earlier.animated().all(|target| layer.channels.contains_key(&target)) {
                "wipes out"
            } else if earlier.animated().any(resets) && (!has_shared_mask || layer.playable == Playable::Fx) {
                "wipes out part of"
            } else {
                continue;
            };
            let (wiper, wiped) = (place_of(layer.index, &layer.clip), place_of(earlier.index, &earlier.clip));
            self.warnings.push(format!("{wiper}: it has no mask, so it {effect} {wiped}"));
        }
    }
}

pub(crate) fn place_of(layer: usize, clip: &Clip) -> String {
    format!("layer {layer} {:?}", clip.name)
}

impl Channel {
    fn rest(skeleton: &Skeleton, target: Target) -> Self {
        Self::new(Source::Constant(read_property(&skeleton.nodes[target.node].rest, target.property)))
    }
}
