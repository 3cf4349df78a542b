//! Which chain, collider or twist of a new outfit continues which of the old one, and so takes over its edits.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use tassel_model::build;
use tassel_model::carry_over::CarryOver;
use tassel_model::description::{Collider, Description, Spring};

use crate::rig::{Chain, Edit, Edits, Rig};
use crate::shapes::pack_shape;

/// The edits that an avatar of the `old` rig has in the `new` one. `sources` gives the old node of each new one.
pub fn carry_edits(old: &Rig, edits: &Edits, new: &Rig, sources: &[Option<usize>]) -> Edits {
    let mut carrier = Carrier { old, edits, new, sources, carried: Edits::default() };
    if !edits.is_empty() {
        carrier.carry_chains();
        carrier.carry_colliders();
        if build::FULL {
            carrier.carry_twists();
        }
    }
    carrier.carried
}

struct Carrier<'a> {
    old: &'a Rig,
    edits: &'a Edits,
    new: &'a Rig,
    sources: &'a [Option<usize>],
    carried: Edits,
}

impl Carrier<'_> {
    /// An edit that the new rig refuses ends.
    fn keep(&mut self, edit: Edit) {
        _ = self.carried.try_apply(self.new, edit);
    }

    /// A chain continues one that starts at the same node.
    fn carry_chains(&mut self) {
        let old = chain_starts(self.old.description(), Some);
        let new = chain_starts(self.new.description(), |node| self.sources[node]);
        let mut pairing = Pairing::new(&old, &new);
        pairing.pair_by(|start| Some((start.node?, start.chain.with_index(0), start.name)));
        pairing.pair_by(|start| Some((start.node?, start.chain.with_index(0))));
        pairing.pair_by(|start| start.node);
        for (from, to) in pairing.pairs {
            self.carry_chain(old[from].chain, new[to].chain);
        }
    }

    /// From one kind to the other, only the options that both have carry over.
    fn carry_chain(&mut self, from: Chain, to: Chain) {
        let Self { old, edits, new, .. } = *self;
        let original_options = from.options(old.description());
        match to {
            Chain::Spring(index) => {
                let mut spring = new.description().springs[index].clone();
                spring.options.carry_over(original_options, edits.options(old, from));
                if let Chain::Spring(from) = from {
                    self.carry_joints(&mut spring, &old.description().springs[from], edits.own_spring(old, from));
                }
                self.keep(Edit::Spring(index, &spring));
            }
            Chain::PhysBone(index) => {
                build::assert_full();
                let mut physbone = new.description().physbones[index].clone();
                physbone.options.carry_over(original_options, edits.options(old, from));
                if let Chain::PhysBone(from) = from {
                    physbone.carry_over(&old.description().physbones[from], edits.own_physbone(old, from));
                }
                self.keep(Edit::PhysBone(index, &physbone));
            }
        }
    }

    fn carry_joints(&self, spring: &mut Spring, original: &Spring, edited: &Spring) {
        spring.name.carry_over(&original.name, &edited.name);
        spring.allow_collision.carry_over(&original.allow_collision, &edited.allow_collision);
        spring.allow_grabbing.carry_over(&original.allow_grabbing, &edited.allow_grabbing);
        let positions: HashMap<usize, usize> = original.joints.iter().map(|joint| joint.node).zip(0..).collect();
        for joint in &mut spring.joints {
            if let Some(&position) = self.sources[joint.node].and_then(|node| positions.get(&node)) {
                joint.carry_over(&original.joints[position], &edited.joints[position]);
            }
        }
    }

    /// A collider continues one with the same name on the same node. Of several, one with the same shape comes first.
    fn carry_colliders(&mut self) {
        let [originals, targets] = [self.old, self.new].map(|rig| &rig.description().colliders);
        let old: Vec<_> = originals.iter().map(|collider| (Some(collider.node), collider)).collect();
        let new: Vec<_> = targets.iter().map(|collider| (self.sources[collider.node], collider)).collect();
        let mut pairing = Pairing::new(&old, &new);
        pairing.pair_by(|&(node, collider)| Some((node?, &collider.name, shape_bits(collider))));
        pairing.pair_by(|&(node, collider)| Some((node?, &collider.name)));
        for (from, to) in pairing.pairs {
            let mut collider = targets[to].clone();
            collider.carry_over(&originals[from], self.edits.collider(self.old, from));
            self.keep(Edit::Collider(to, &collider));
        }
    }

    /// A twist continues one between the same nodes. An edit may have moved its ends, to nodes that must stay too.
    fn carry_twists(&mut self) {
        let Self { edits, sources, .. } = *self;
        let [originals, targets] = [self.old, self.new].map(|rig| &rig.description().twists);
        let old: Vec<_> = originals.iter().map(|twist| Some((twist.root, twist.end))).collect();
        let new: Vec<_> = targets.iter().map(|twist| sources[twist.root].zip(sources[twist.end])).collect();
        let mut pairing = Pairing::new(&old, &new);
        pairing.pair_by(|&ends| ends);
        let in_new_rig = |node: usize| sources.iter().position(|&source| source == Some(node));
        for (from, to) in pairing.pairs {
            let Some(edited) = edits.twists.get(&from) else { continue };
            let Some((root, end)) = in_new_rig(edited.root).zip(in_new_rig(edited.end)) else { continue };
            let mut twist = targets[to].clone();
            twist.root = root;
            twist.end = end;
            twist.carry_over(&originals[from], edited);
            self.keep(Edit::Twist(to, &twist));
        }
    }
}

fn shape_bits(collider: &Collider) -> Vec<u32> {
    bytemuck::cast_slice(&[pack_shape(&collider.shape)]).to_vec()
}

struct ChainStart<'a> {
    chain: Chain,
    name: &'a str,
    /// Its first node, in the old rig.
    node: Option<usize>,
}

fn chain_starts(description: &Description, in_old_rig: impl Fn(usize) -> Option<usize>) -> Vec<ChainStart<'_>> {
    let springs = description.springs.iter().zip(0..).map(|(spring, index)| ChainStart {
        chain: Chain::Spring(index),
        name: &spring.name,
        node: spring.joints.first().and_then(|joint| in_old_rig(joint.node)),
    });
    let physbones = description.physbones.iter().zip(0..).map(|(physbone, index)| ChainStart {
        chain: Chain::PhysBone(index),
        name: &physbone.name,
        node: in_old_rig(physbone.root),
    });
    springs.chain(physbones).collect()
}

/// Pairs old items with new ones, in rounds whose keys ask less and less.
struct Pairing<'a, T> {
    /// The items that have no partner yet.
    old: Vec<Option<&'a T>>,
    new: Vec<Option<&'a T>>,
    pairs: Vec<(usize, usize)>,
}

impl<'a, T> Pairing<'a, T> {
    fn new(old: &'a [T], new: &'a [T]) -> Self {
        Self { old: old.iter().map(Some).collect(), new: new.iter().map(Some).collect(), pairs: Vec::new() }
    }

    /// Items that have the same key are paired in their order.
    fn pair_by<K: Eq + Hash>(&mut self, key_of: impl Fn(&'a T) -> Option<K>) {
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (from, item) in self.old.iter().enumerate() {
            if let Some(key) = item.and_then(&key_of) {
                waiting.entry(key).or_default().push_back(from);
            }
        }
        for (to, item) in self.new.iter_mut().enumerate() {
            if let Some(from) = item.and_then(&key_of).and_then(|key| waiting.get_mut(&key)?.pop_front()) {
                self.pairs.push((from, to));
                self.old[from] = None;
                *item = None;
            }
        }
    }
}
