//! An animator, compiled for one rig.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use tassel_animation::bind::{Binding, Extent};
use tassel_animation::program::LayerProgram;
use tassel_model::animator::Animator;
use tassel_model::build;
use tassel_model::clip::Property;
use tassel_model::error::Result;
use tassel_model::identity::ContentHash;

use super::compiled::{Rig, RigExt};
use super::departure::Departure;
use super::leeway::Leeway;
use super::noise::TURN;
use super::slots::{Region, Slots};

/// An [`Animator`] with its clips matched, retargeted, masked and baked for one rig. It is immutable and cheap to
/// clone, and any number of that rig's avatars can play it.
#[derive(Clone, Debug)]
pub struct Animation(Arc<Compiled>);

#[derive(Debug)]
pub struct Compiled {
    pub rig: Rig,
    pub binding: Binding,
    pub program: LayerProgram,
    /// How it animates chains, and whether it scales what is above them unevenly.
    pub departure: Departure,
    /// Whether it writes to chains at all, if only the pose that they have at rest.
    pub plays_chains: bool,
    /// How far it can take each slot from the input pose.
    pub leeways: Vec<Leeway>,
    animator: Animator,
    loose_hash: OnceLock<u64>,
    content_hash: OnceLock<ContentHash>,
}

impl Animation {
    /// Compiles `animator` for `rig`.
    ///
    /// # Errors
    /// A weight out of range, a damaged clip, or a clip that matches none of the rig's nodes.
    pub fn compile(rig: &Rig, animator: &Animator) -> Result<Self> {
        build::require_full("layers", true)?;
        let description = rig.description();
        let slots = &rig.program().slots;
        let binding = Binding::new(description, animator)?;
        let program = LayerProgram::compile(&binding, &slots.of_node)?;

        let mut departure = Departure::default();
        let mut leeways = vec![Leeway::default(); slots.nodes.len()];
        for extent in binding.extents(description) {
            let slot = slots.of_node[extent.node] as usize;
            leeways[slot].include(&extent);
            departure = departure.union(departure_of(&extent, slots));
        }
        Ok(Self(Arc::new(Compiled {
            rig: rig.clone(),
            plays_chains: program.slots().iter().any(|&slot| slots.region(slot as usize) == Region::Chains),
            binding,
            program,
            departure,
            leeways,
            animator: animator.clone(),
            loose_hash: OnceLock::new(),
            content_hash: OnceLock::new(),
        })))
    }

    /// The length of each layer's clip, in seconds.
    pub fn durations(&self) -> &[f32] {
        self.0.binding.durations()
    }

    /// What its author should know, such as a layer that wipes out an earlier one.
    pub fn warnings(&self) -> &[String] {
        self.0.binding.warnings()
    }
}

/// A channel that holds a chain at rest, but for rounding in its file, departs from nothing.
fn departure_of(extent: &Extent, slots: &Slots) -> Departure {
    let slot = slots.of_node[extent.node] as usize;
    let moved = extent.property == Property::Translation;
    let scaled = extent.property == Property::Scale;
    let tolerance = match &slots.tolerances[slot] {
        tolerance if moved => tolerance.translation[0],
        tolerance if scaled => Vec3::from(tolerance.scale).max_element(),
        _ => TURN,
    };
    match slots.region(slot) {
        Region::Kinematic => Departure { uneven: scaled && !extent.even, ..Departure::default() },
        // Blends of scales may be negative wherever one of them is not even.
        Region::Chains if extent.change > tolerance.into() => {
            Departure { animated: true, moved, scaled, mirrored: scaled && !extent.even, uneven: false }
        }
        Region::Hands | Region::Chains | Region::Other => Departure::default(),
    }
}

/// What the host and the back ends read of an [`Animation`], and users do not.
pub trait AnimationExt {
    fn compiled(&self) -> &Compiled;
    /// The same for all clones, and unique while one lives.
    fn identity(&self) -> usize;
    /// Whether an avatar that wears `rig` can play it.
    fn fits(&self, rig: &Rig) -> bool;
    /// Identifies it in snapshots.
    fn content_hash(&self) -> ContentHash;
    /// All that a version 1 snapshot knows of it: its rig's loose hash, its clips' lengths and its nodes.
    fn loose_hash(&self) -> u64;
}

impl AnimationExt for Animation {
    #[inline(always)]
    fn compiled(&self) -> &Compiled {
        &self.0
    }

    fn identity(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    fn fits(&self, rig: &Rig) -> bool {
        let own = &self.0.rig;
        own.identity() == rig.identity() || own.description() == rig.description()
    }

    fn content_hash(&self) -> ContentHash {
        *self.0.content_hash.get_or_init(|| ContentHash::of_animator(&self.0.animator, self.0.rig.content_hash()))
    }

    fn loose_hash(&self) -> u64 {
        *self.0.loose_hash.get_or_init(|| {
            let lengths = self.durations().iter().map(|seconds| seconds.to_bits());
            let nodes = self.0.binding.nodes_if_retargeted(self.0.rig.description(), &self.0.animator);
            let nodes = nodes.into_iter().map(|node| node as u32);
            let bytes: Vec<u8> = lengths.chain(nodes).flat_map(u32::to_le_bytes).collect();
            xxhash_rust::xxh64::xxh64(&bytes, self.0.rig.hash())
        })
    }
}

#[cfg(test)]
mod tests {
    use tassel_model::animator::{Layer, Playable};
    use tassel_model::clip::{Clip, Interpolation, Track};
    use tassel_model::description::{Description, HumanBone};
    use tassel_model::transform::Transform;

    use super::*;

    #[test]
    fn the_loose_hash_is_the_same_whether_or_not_a_clip_from_another_rest_is_retargeted() {
        let mut avatar = Description::default();
        for (bone, parent, height) in [(HumanBone::Hips, None, 1.0), (HumanBone::LeftFoot, Some(0), -0.9)] {
            let node = avatar.add_node(bone.name(), parent, Transform::from_translation([0.0, height, 0.0]));
            avatar.humanoid.insert(bone, node);
        }
        let tail = avatar.add_node("tail", Some(0), Transform::IDENTITY);
        let keys = vec![[0.6, 0.0, 0.0, 0.8], [0.0, 0.0, 0.0, 1.0]];
        let mut source = avatar.clone();
        source.nodes[tail].rest.rotation = keys[0];
        let wag = Track::new(tail, Property::Rotation, Interpolation::Linear, vec![0.0, 1.0], keys);
        let layer = Layer::new(Playable::Base, Clip::new("wag", Arc::new(source), vec![wag]));

        let rig = Rig::compile(&avatar).unwrap();
        let [own, retargeted] = [None, Some(true)].map(|retarget| {
            let mut layer = layer.clone();
            layer.retarget = retarget;
            Animation::compile(&rig, &Animator::new([layer])).unwrap()
        });
        assert!(own.0.binding.nodes().contains(&tail) && !retargeted.0.binding.nodes().contains(&tail));
        assert_eq!(own.loose_hash(), retargeted.loose_hash());
    }
}
