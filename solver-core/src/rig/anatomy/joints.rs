//! Which nodes swing, for which chain, and what they aim at.

use glam::{DVec3, Vec3};
use tassel_model::build;
use tassel_model::check::node_name;
use tassel_model::description::Description;
use tassel_model::error::{Result, invalid};
use tassel_model::exhaustive::{Exhaustive, MultiChild};
use tassel_model::sort::sort_by_key;

use super::alternates::Alternates;
use super::chain::Chain;
use super::coverage::Coverage;
use super::tree::Tree;
use crate::math::SHORTEST_BONE;

/// The most joint–collider pairs in a rig.
const MAX_PAIRS: usize = 4_000_000;

/// A bone that swings.
#[derive(Clone, Debug)]
pub struct Joint {
    pub node: usize,
    pub chain: Chain,
    /// Its index in a spring's joints, or its depth in a PhysBone.
    pub index: usize,
    /// The descendants whose mean it aims at.
    pub aims: Vec<usize>,
    /// Where it aims in its own space, if it has no such descendants.
    pub endpoint: [f32; 3],
}

impl Joint {
    /// From head to tail in the avatar's space, at rest.
    pub fn rest_bone(&self, tree: &Tree) -> DVec3 {
        let own = &tree.rest[self.node];
        let sum: DVec3 = self.aims.iter().map(|&aim| tree.rest[aim].translation - own.translation).sum();
        sum / self.aims.len().max(1) as f64 + own.transform_vector3(Vec3::from(self.endpoint).as_dvec3())
    }

    /// Its tail in its node's own space, at rest.
    pub fn local_tail(&self, tree: &Tree) -> [f32; 3] {
        let local = tree.rest[self.node].matrix3.inverse() * self.rest_bone(tree);
        if local.is_finite() { local.as_vec3().to_array() } else { self.endpoint }
    }
}

/// All joints of a description.
#[derive(Debug)]
pub struct Joints {
    /// Chain by chain, parents first.
    pub list: Vec<Joint>,
    /// Each node's entry in `list`.
    pub of_node: Vec<Option<usize>>,
    /// For each node, the nearest joint among itself and its ancestors.
    pub drivers: Vec<Option<usize>>,
    /// For each PhysBone, the bones on its longest path.
    pub longest_paths: Vec<usize>,
    /// For each PhysBone, the nodes that it covers.
    pub(crate) covered: Vec<usize>,
    /// For each PhysBone, the covered nodes that aim at something, whether or not it swings them.
    pub(crate) aiming: Vec<usize>,
    pub(crate) alternates: Alternates,
}

impl Joints {
    pub(super) fn find(description: &Description, tree: &Tree, warnings: &mut Vec<String>) -> Result<Self> {
        let nodes = description.nodes.len();
        let physbones = description.physbones.len();
        let chains = chains_by_right(description);
        let joints = Self {
            list: Vec::new(),
            of_node: vec![None; nodes],
            drivers: vec![None; nodes],
            longest_paths: vec![0; physbones],
            covered: vec![0; physbones],
            aiming: vec![0; physbones],
            alternates: Alternates::find(description, &chains),
        };
        let mut finder = Finder { description, tree, warnings, owners: vec![None; nodes], joints, warned: [None; 3] };
        let mut coverage = Coverage::new(description, tree);
        for chain in chains {
            match chain {
                Chain::Spring(index) => finder.add_spring(index, &coverage)?,
                Chain::PhysBone(index) => finder.add_physbone(index, &mut coverage),
            }
        }
        let mut joints = finder.joints;
        sort_by_key(&mut joints.list, |joint| joint.chain);
        for (position, joint) in joints.list.iter().enumerate() {
            joints.of_node[joint.node] = Some(position);
        }
        for &node in &tree.order {
            joints.drivers[node] = joints.of_node[node].or_else(|| joints.drivers[tree.parents[node]?]);
        }
        let pairs: usize = joints.list.iter().map(|joint| joint.chain.colliders(description).len()).sum();
        if pairs > MAX_PAIRS {
            let cause = format!("{pairs} pairs of a joint and a collider are more than the limit of {MAX_PAIRS}");
            return Err(invalid("description", cause));
        }
        Ok(joints)
    }

    /// The chains that have a joint, in order.
    pub(crate) fn chains(&self) -> impl Iterator<Item = Chain> + '_ {
        self.list.chunk_by(|a, b| a.chain == b.chain).map(|joints| joints[0].chain)
    }

    /// The chain that swings `node`, or else its nearest ancestor that swings.
    pub(crate) fn chain_moving(&self, node: usize) -> Option<Chain> {
        self.drivers[node].map(|joint| self.list[joint].chain)
    }

    /// How many unbranched runs of joints there are. Each ends at a joint that no other continues.
    pub(crate) fn runs(&self) -> usize {
        let continues = |position: usize| {
            let joint = &self.list[position];
            let next = match (joint.chain, &joint.aims[..]) {
                (Chain::Spring(_), _) => self.list.get(position + 1),
                (Chain::PhysBone(_), &[aim]) => self.of_node[aim].map(|next| &self.list[next]),
                (Chain::PhysBone(_), _) => None,
            };
            next.is_some_and(|next| next.chain == joint.chain)
        };
        (0..self.list.len()).filter(|&position| !continues(position)).count()
    }
}

/// The chains that an upload keeps, in the order in which they claim their bones: the enabled ones first.
fn chains_by_right(description: &Description) -> Vec<Chain> {
    let springs = (0..description.springs.len()).map(Chain::Spring);
    let physbones = (0..description.physbones.len()).filter(|&index| !description.physbones[index].editor_only);
    let mut chains: Vec<Chain> = springs.chain(physbones.map(Chain::PhysBone)).collect();
    sort_by_key(&mut chains, |chain| !chain.is_enabled(description));
    chains
}

/// What may be amiss with a joint. Each is reported once for a chain.
#[derive(Clone, Copy)]
enum Warning {
    Shared,
    Short,
    Humanoid,
}

struct Finder<'a> {
    description: &'a Description,
    tree: &'a Tree,
    warnings: &'a mut Vec<String>,
    /// For each node, the first chain that claimed it.
    owners: Vec<Option<Chain>>,
    joints: Joints,
    /// For each kind of [`Warning`], the last chain that got one.
    warned: [Option<Chain>; 3],
}

impl Finder<'_> {
    fn add_spring(&mut self, index: usize, coverage: &Coverage) -> Result<()> {
        let description = self.description;
        let chain = Chain::Spring(index);
        let spring = &description.springs[index];
        let name = || chain.name(description);
        if spring.joints.len() + usize::from(spring.end.is_some()) < 2 {
            self.warnings.push(format!("{} cannot swing: it needs a joint and a tail", name()));
        }
        if spring.joints.iter().any(|joint| !(0.0..=1.0).contains(&joint.drag)) {
            self.warnings.push(format!("{} has a dragForce outside 0–1, which is clamped", name()));
        }
        for (index, joint) in spring.joints.iter().enumerate() {
            let node = joint.node;
            let (aims, endpoint) = match (spring.joints.get(index + 1), spring.end) {
                (Some(next), _) if next.node == node || !self.tree.contains(node, next.node) => {
                    let below = node_name(description, next.node);
                    let above = node_name(description, node);
                    let cause = format!("{below} does not descend from the joint before, {above}");
                    return Err(invalid(format!("{}, joint {}", name(), index + 1), cause));
                }
                (Some(next), _) => (vec![next.node], [0.0; 3]),
                (None, Some(end)) => (Vec::new(), end),
                (None, None) => break,
            };
            let is_stripped = coverage.is_stripped(aims.first().copied().unwrap_or(node));
            if !is_stripped && self.claim(node, chain) {
                self.add(Joint { node, chain, index, aims, endpoint });
            }
        }
        Ok(())
    }

    fn add_physbone(&mut self, physbone: usize, coverage: &mut Coverage) {
        build::assert_full();
        let Self { description, tree, .. } = *self;
        let chain = Chain::PhysBone(physbone);
        let bone = &description.physbones[physbone];
        if coverage.is_stripped(bone.root) {
            let root = node_name(description, bone.root);
            return self
                .warnings
                .push(format!("{} cannot swing: its root, {root}, is editor only", chain.name(description)));
        }
        if let Some(Chain::PhysBone(keeper)) = self.joints.alternates.keeper_of(chain) {
            let Joints { longest_paths, covered, aiming, .. } = &mut self.joints;
            [longest_paths, covered, aiming].into_iter().for_each(|counts| counts[physbone] = counts[keeper]);
            if self.joints.longest_paths[physbone] > 0 {
                self.claim(bone.root, chain);
                return;
            }
        }
        let mut longest = 0;
        let mut covered = 0;
        let mut aiming = 0;
        coverage.walk(bone, |node, children| {
            covered += 1;
            if children.is_empty() && bone.endpoint == [0.0; 3] {
                return;
            }
            let index = tree.depths[node] - tree.depths[bone.root];
            longest = longest.max(index + 1);
            let is_own = self.claim(node, chain);
            let aims = match bone.multi_child.exhaustive() {
                MultiChild::Ignore if children.len() > 1 => return,
                MultiChild::First => &children[..children.len().min(1)],
                MultiChild::Ignore | MultiChild::Average => children,
            };
            aiming += 1;
            if !is_own {
                return;
            }
            if let Some(human) = description.humanoid.bone_of(node) {
                self.warn(Warning::Humanoid, chain, node, &format!("is the humanoid bone {}", human.name()));
            }
            let endpoint = if aims.is_empty() { bone.endpoint } else { [0.0; 3] };
            self.add(Joint { node, chain, index, aims: aims.to_vec(), endpoint });
        });
        if longest == 0 {
            let name = chain.name(description);
            self.warnings.push(format!("{name} cannot swing: its root has no child and no endpoint"));
        }
        self.joints.longest_paths[physbone] = longest;
        self.joints.covered[physbone] = covered;
        self.joints.aiming[physbone] = aiming;
    }

    /// Gives `node` to `chain` unless another has it, and says whether `chain` has it now.
    fn claim(&mut self, node: usize, chain: Chain) -> bool {
        let owner = *self.owners[node].get_or_insert(chain);
        if owner != chain && self.warned[Warning::Shared as usize] != Some(chain) {
            let first = owner.name(self.description);
            self.warn(Warning::Shared, chain, node, &format!("is also in {first}, which keeps it"));
        }
        owner == chain
    }

    fn add(&mut self, joint: Joint) {
        if joint.rest_bone(self.tree).length() < f64::from(SHORTEST_BONE) {
            return self.warn(
                Warning::Short,
                joint.chain,
                joint.node,
                "is under 1e-6 m long, so it follows its parent",
            );
        }
        self.joints.list.push(joint);
    }

    fn warn(&mut self, warning: Warning, chain: Chain, node: usize, what: &str) {
        if self.warned[warning as usize].replace(chain) != Some(chain) {
            let chain = chain.name(self.description);
            let node = node_name(self.description, node);
            self.warnings.push(format!("{chain}: {node} {what}"));
        }
    }
}
