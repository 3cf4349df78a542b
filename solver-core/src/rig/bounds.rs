//! Balls that hold an avatar's chains and hands, whatever its layers, modifiers and chains make of an input pose.
//!
//! Both are centred on the *root*: the deepest node that does not swing and has all chains and hands below it. Below
//! it, no point is farther away than the path of bones to it is long, however they turn. So lengths add up and scales
//! multiply along each path, and the longest path gives the radius. Above it, the pose places the centre, and all that
//! layers and modifiers may change of that pose widens the balls.

use glam::{DVec3, DVec4, Vec3};
use tassel_animation::bind::distance;
use tassel_model::build;
use tassel_model::clip::Property;
use tassel_model::transform::Transform;

use super::anatomy::{Anatomy, Joint};
use super::bone_sizes::{BoneSizes, widen};
use super::descendants::{Attached, BOUNDLESS, Descendant, Descendants, Path, largest_axis};
use super::hands::Hands;
use super::leeway::Leeway;
use super::modifiers::Modifiers;
use super::program::Program;
use super::rest_lengths::{Likeness, RestLengths, Tolerance};
use super::slots::Slots;
use crate::layout::{NONE, RowSettings};

/// What an engine's rounding may do to a node's offset, in metres, and to its scale, as a share of that.
const ROUNDING: f32 = 2e-5;

/// Two balls with one centre, in the avatar's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    pub center: DVec3,
    /// The radius that holds every bone at its longest, with its own radius.
    pub chains: f64,
    /// The radius that holds every palm, finger and global collider.
    pub hands: f64,
    /// How far the input pose has carried the whole body from where it rests.
    pub travel: DVec3,
}

impl Bounds {
    /// These, widened until they hold `other` too.
    pub fn around(&self, other: &Self) -> Self {
        let apart = self.center.distance(other.center);
        Self { chains: self.chains.max(other.chains + apart), hands: self.hands.max(other.hands + apart), ..*self }
    }
}

/// The nodes that an avatar's bounds depend on.
#[derive(Clone, Debug, Default)]
pub struct BoundsWalk {
    /// The root, its parent, and so on to the top. Empty if the bounds are centred on the avatar's origin.
    above: Vec<Ancestor>,
    /// Those that matter only when the chains are not at rest come last.
    below: Descendants,
    /// How many of `below` matter with the chains at rest.
    always: usize,
    /// The slots whose translations carry the whole body, children first. Empty without hands.
    trunk: Vec<u32>,
    /// Of the nodes that matter with the chains at rest, but for the hips and those above them.
    rest_lengths: RestLengths,
    /// What is left of `below` when those have their rest lengths, and when they are off by rounding.
    folded: [Descendants; 2],
    /// For each node: 0 for the root, one more than its entry in `below`, or `NONE` if it has none.
    path_of: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Ancestor {
    slot: u32,
    /// Whether a constraint or a twist turns it, which it may do in any way.
    is_modified: bool,
}

/// A pose, as far as the host knows it.
pub struct KnownPose<'a> {
    pub slots: &'a Slots,
    pub input: &'a [Transform],
    /// By slot, or empty without an animation.
    pub leeways: &'a [Leeway],
    pub chains_at_rest: bool,
}

impl BoundsWalk {
    /// Without `settings`, bones have no radius and do not stretch.
    pub(super) fn new(
        anatomy: &Anatomy,
        program: &Program,
        hands: &Hands,
        settings: &[RowSettings],
        modifiers: Option<&Modifiers>,
    ) -> Self {
        let tree = &anatomy.tree;
        let slots = &program.slots;
        let sizes = BoneSizes { anatomy, program, settings };
        let mut attached = vec![Attached::default(); tree.order.len()];
        let mut for_hands = vec![false; tree.order.len()];
        for (node, part) in hands.nodes.iter().copied().zip(&hands.parts) {
            let farthest = Vec3::from(part.start).length().max(Vec3::from(part.end).length());
            widen(&mut attached[node].hands, farthest + part.radius);
            tree.mark_upwards(node, &mut for_hands);
        }
        for (node, reach) in anatomy.joints.list.iter().flat_map(|joint| sizes.reaches_of(joint)) {
            widen(&mut attached[node].chains, reach);
        }
        let mut matters = for_hands.clone();
        for &node in tree.order.iter().rev() {
            let Some(reach) = attached[node].chains else { continue };
            tree.mark_upwards(node, &mut matters);
            if let Some((parent, reach)) = sizes.reach_from_parent(node, reach) {
                widen(&mut attached[parent].chains, reach);
            }
        }

        let root = root(anatomy, hands);
        let nodes = root.map_or(&tree.order[..], |root| &tree.subtree(root)[1..]).iter().filter(|&&node| matters[node]);
        let (always, others): (Vec<usize>, Vec<usize>) =
            nodes.partition(|&&node| for_hands[node] || !sizes.is_in_chains(node));
        let mut path_of = vec![NONE; tree.order.len()];
        root.into_iter().for_each(|root| path_of[root] = 0);
        let mut below = Vec::with_capacity(always.len() + others.len());
        for &node in always.iter().chain(&others) {
            let (stretch, thickness) = sizes.of_parent(node);
            let parent = tree.parents[node].map_or(0, |parent| path_of[parent]);
            below.push(Descendant { slot: slots.of_node[node], parent, stretch, thickness, attached: attached[node] });
            path_of[node] = below.len() as u32;
        }

        let mut is_modified = vec![false; tree.order.len()];
        modifiers.iter().flat_map(|all| &all.program.writes).for_each(|&slot| is_modified[slot as usize] = true);
        let above = root.into_iter().flat_map(|root| tree.upwards(root)).map(|node| slots.of_node[node]);
        // A chain whose root is a top node has no parent to be attached to.
        let is_top_level = |&node: &usize| tree.parents[node].is_none() && attached[node].chains.is_some();
        let mut walk = Self {
            above: above.map(|slot| Ancestor { slot, is_modified: is_modified[slot as usize] }).collect(),
            always: if others.iter().any(is_top_level) { below.len() } else { always.len() },
            below: Descendants { at_root: root.map_or(Attached::default(), |root| attached[root]), nodes: below },
            trunk: trunk(anatomy, hands).map(|node| slots.of_node[node]).collect(),
            path_of,
            ..Self::default()
        };
        let fixed = walk.below.nodes[..walk.always].iter().filter(|node| !carries_body(anatomy, slots, node));
        walk.rest_lengths = RestLengths::new(fixed.map(|node| tolerance_of(anatomy, slots, node)).collect());
        walk.fold_rest(anatomy, slots);
        walk
    }

    /// Follows a change of the radii or the stretch of one chain's `joints`. Of the other chains it measures again only
    /// those that hang from it and those that it hangs from.
    pub(super) fn resize_chain(&mut self, sizes: &BoneSizes, joints: &[Joint]) {
        let Anatomy { tree, joints: all_joints, .. } = sizes.anatomy;
        let common = |top, node| tree.upwards(top).find(|&above| tree.contains(above, node)).unwrap_or(top);
        let Some(top) = joints.iter().map(|joint| joint.node).reduce(common) else { return };
        let below = tree.subtree(top);
        let above =
            || tree.upwards(top).take_while(|&node| sizes.is_in_chains(node)).filter_map(|node| tree.parents[node]);
        let affected = || below.iter().copied().chain(above());

        for node in affected() {
            self.chains_at(node).into_iter().for_each(|reach| *reach = None);
            if let Some(entry) = self.entry_of(node) {
                (entry.stretch, entry.thickness) = sizes.of_parent(node);
            }
        }
        for joint in affected().filter_map(|node| all_joints.of_node[node]) {
            sizes.reaches_of(&all_joints.list[joint]).for_each(|reach| self.widen_chains(reach));
        }
        for node in below[1..].iter().rev().copied().chain(above().flat_map(|node| tree.children(node))) {
            let Some(&mut Some(reach)) = self.chains_at(node) else { continue };
            sizes.reach_from_parent(node, reach).into_iter().for_each(|reach| self.widen_chains(reach));
        }
        self.fold_rest(sizes.anatomy, &sizes.program.slots);
    }

    fn entry_of(&mut self, node: usize) -> Option<&mut Descendant> {
        self.below.nodes.get_mut(self.path_of[node].checked_sub(1)? as usize)
    }

    /// How far chains reach from a node, if bounds depend on it.
    fn chains_at(&mut self, node: usize) -> Option<&mut Option<f64>> {
        if self.path_of[node] == 0 {
            return Some(&mut self.below.at_root.chains);
        }
        self.entry_of(node).map(|entry| &mut entry.attached.chains)
    }

    fn widen_chains(&mut self, (node, to): (usize, f32)) {
        self.chains_at(node).into_iter().for_each(|reach| widen(reach, to));
    }

    /// Most poses only turn the bones below the hips, which changes no reach. So that is worked out here, once.
    fn fold_rest(&mut self, anatomy: &Anatomy, slots: &Slots) {
        let at_rest = |node: &Descendant| slots.rest[node.slot as usize];
        let largest = |node: &Descendant| {
            let Tolerance { translation, scale, .. } = tolerance_of(anatomy, slots, node);
            let mut local = at_rest(node);
            // Twice the tolerance covers the rounding of the test too.
            local.translation = local.translation.map(|number| number.abs() + 2.0 * translation);
            local.scale = local.scale.map(|number| number.abs() + 2.0 * scale);
            local
        };
        let moves = |node: &Descendant| carries_body(anatomy, slots, node);
        self.folded = [self.below.fold(self.always, at_rest, moves), self.below.fold(self.always, largest, moves)];
    }

    /// `paths` is scratch memory.
    #[inline(always)]
    pub fn bounds(&self, pose: &KnownPose, paths: &mut Vec<Path>) -> Bounds {
        // Room for the longest walk now spares a later frame an allocation.
        paths.resize(paths.len().max(self.below.nodes.len() + 1), Path::EMPTY);
        let is_plain = pose.chains_at_rest && pose.leeways.is_empty();
        let likeness = if is_plain { self.rest_lengths.compare(pose.slots, pose.input) } else { Likeness::Different };
        let (below, count) = match likeness {
            Likeness::Same => (&self.folded[0], self.folded[0].nodes.len()),
            Likeness::WithinTolerance => (&self.folded[1], self.folded[1].nodes.len()),
            Likeness::Different => {
                (&self.below, if pose.chains_at_rest { self.always } else { self.below.nodes.len() })
            }
        };
        self.around_root(pose, below.reach(count, pose.input, pose.leeways, paths))
    }

    fn around_root(&self, pose: &KnownPose, (chains, hands): (f64, f64)) -> Bounds {
        let (center, Path { length: slack, growth }) = self.place_root(pose);
        if !center.abs().cmplt(DVec3::splat(BOUNDLESS)).all() {
            return Bounds { center: DVec3::ZERO, chains: BOUNDLESS, hands: BOUNDLESS, travel: DVec3::ZERO };
        }
        let radius = |reach: f64| (reach * growth + slack).min(BOUNDLESS);
        Bounds { center, chains: radius(chains), hands: radius(hands), travel: self.travel(pose.slots, pose.input) }
    }

    /// As in [`Bounds`].
    #[inline]
    pub fn travel(&self, slots: &Slots, input: &[Transform]) -> DVec3 {
        let travel = self.trunk.iter().fold(DVec3::ZERO, |below, &slot| {
            let local = &input[slot as usize];
            let own = Vec3::from(local.translation) - Vec3::from(slots.rest[slot as usize].translation);
            own.as_dvec3() + if below == DVec3::ZERO { below } else { local.affine().transform_vector3(below) }
        });
        if travel.abs().cmplt(DVec3::splat(BOUNDLESS)).all() { travel } else { DVec3::ZERO }
    }

    /// A point of the avatar's space, and the path from there to the root.
    #[inline]
    fn place_root(&self, pose: &KnownPose) -> (DVec3, Path) {
        let mut center = DVec3::ZERO;
        let mut path = Path::EMPTY;
        for ancestor in &self.above {
            let slot = ancestor.slot as usize;
            let (translation, rotation, scale) = pose.input[slot].parts();
            let mut largest_scale = scale.abs().max_element();
            let mut slack = 0.0;
            // How far a turn may move a point, as a share of its distance from the node.
            let mut swing = if ancestor.is_modified { 2.0 } else { 0.0 };
            if let Some(leeway) = pose.leeways.get(slot) {
                let rest = pose.slots.rest[slot].parts();
                let apart =
                    |property, input: DVec3, rest: DVec3| distance(property, input.extend(0.0), rest.extend(0.0));
                largest_scale = leeway.scale.largest(largest_scale as f32);
                slack += leeway.scale.change(|| apart(Property::Scale, scale, rest.2)) * center.length();
                slack += leeway.translation.change(|| apart(Property::Translation, translation, rest.0));
                // A turn by θ moves a unit quaternion by 2 sin(θ/4), and a point by at most 2 sin(θ/2).
                let turn = || distance(Property::Rotation, DVec4::from(rotation), DVec4::from(rest.1));
                swing += 2.0 * leeway.rotation.change(turn);
            }
            let mut arm = rotation * (scale * center);
            if swing > 0.0 {
                slack += swing.min(1.0) * arm.length();
            }
            if swing >= 1.0 {
                // The ball around the node itself is then the smaller one.
                arm = DVec3::ZERO;
            }
            center = translation + arm;
            path.length = (path.length * largest_scale + slack).min(BOUNDLESS);
            path.growth = (path.growth * largest_scale).min(BOUNDLESS);
        }
        (center, path)
    }
}

/// Whether it is the hips or lies above them.
fn carries_body(anatomy: &Anatomy, slots: &Slots, node: &Descendant) -> bool {
    anatomy.hips.is_some_and(|hips| anatomy.tree.contains(slots.nodes[node.slot as usize] as usize, hips))
}

fn tolerance_of(anatomy: &Anatomy, slots: &Slots, node: &Descendant) -> Tolerance {
    let slot = node.slot as usize;
    let parent = anatomy.tree.parents[slots.nodes[slot] as usize];
    let metre = 1.0 / parent.map_or(1.0, |parent| anatomy.tree.rest_size(parent)) as f32;
    let [translation, scale] = [metre, largest_axis(&slots.rest[slot])].map(|unit| ROUNDING * unit.clamp(1e-20, 1e20));
    Tolerance { slot, translation, scale }
}

/// `None` stands for the avatar's origin.
fn root(anatomy: &Anatomy, hands: &Hands) -> Option<usize> {
    let Anatomy { tree, joints, .. } = anatomy;
    let mut members = joints.list.iter().map(|joint| joint.node).chain(hands.nodes.iter().copied());
    let first = members.next()?;
    let common =
        members.try_fold(first, |common, node| tree.upwards(common).find(|&above| tree.contains(above, node)))?;
    tree.upwards(common).find(|&node| joints.drivers[node].is_none())
}

/// Where engines put root motion: the hips and all above them, or without hips the top node above the hands.
fn trunk(anatomy: &Anatomy, hands: &Hands) -> impl Iterator<Item = usize> {
    let lowest = hands.nodes.first().and_then(|&hand| anatomy.hips.or_else(|| anatomy.tree.upwards(hand).last()));
    lowest.into_iter().flat_map(|node| anatomy.tree.upwards(node))
}

/// The farthest from the avatar's origin that turning its arms can take `hands`.
pub(super) fn reach_of_hands(anatomy: &Anatomy, program: &Program, hands: &Hands) -> f64 {
    if hands.parts.is_empty() {
        return 0.0;
    }
    build::assert_full();
    let slots = &program.slots;
    let rest = KnownPose { slots, input: &slots.rest, leeways: &[], chains_at_rest: true };
    let bounds = BoundsWalk::new(anatomy, program, hands, &[], None).bounds(&rest, &mut Vec::new());
    bounds.center.length() + bounds.hands
}
